import type { ObjectKey } from '@/lib/model/kube';
import { rightToRead } from '@/lib/model/verdict';
import type { Right } from '@/lib/model/verdict';
import type { ResourceChange } from '@/server/engine/batch';
import { insertRows, isIn } from '../database/bulk';
import type { PlaceRow } from '../database/tables';
import { keyable } from '../database/text';
import type { Writing } from '../sources/locks';

type PlaceOf = (key: ObjectKey) => number;

type NewPlace = Omit<PlaceRow, 'id'>;

const pathOf = (row: NewPlace): string => `${row.api_group}\0${row.kind}\0${row.namespace}`;

/**
 * Where the evidence in a change was read. A user's permissions are looked up for each known place,
 * so evidence from an unknown place could never be shown. Events are always looked up.
 */
export function placesOfEvidence({ verdict, activity }: ResourceChange): Right[] {
  const evidence = verdict?.findings.flatMap((finding) => finding.evidence) ?? [];
  const rights = [...evidence, ...activity].flatMap(({ needs }) => needs ?? []);
  const owned = verdict?.owned?.map(({ key }) => rightToRead(key)) ?? [];
  return [...rights, ...owned].filter(
    ({ source, kind }) => source === undefined && kind !== 'Event',
  );
}

/** Finds the places of these keys, and creates those that are new. */
export async function ensurePlaces(tx: Writing, keys: Omit<ObjectKey, 'name'>[]): Promise<PlaceOf> {
  const source = tx.source.key;
  const rowOf = ({ group, kind, namespace }: Omit<ObjectKey, 'name'>): NewPlace => {
    return {
      source,
      api_group: keyable(group),
      kind: keyable(kind),
      namespace: keyable(namespace),
    };
  };
  const wanted = [...new Map(keys.map(rowOf).map((row) => [pathOf(row), row])).values()];
  const ids = new Map((await findPlaces(tx, wanted)).map((row) => [pathOf(row), row.id]));
  const missing = wanted.filter((row) => !ids.has(pathOf(row)));
  await insertRows(tx, 'places', missing);
  for (const row of await findPlaces(tx, missing)) ids.set(pathOf(row), row.id);
  return (key) => {
    const id = ids.get(pathOf(rowOf(key)));
    if (id === undefined)
      throw new Error(`No place was made for ${key.kind} in "${key.namespace}"`);
    return id;
  };
}

async function findPlaces(tx: Writing, wanted: NewPlace[]): Promise<PlaceRow[]> {
  if (wanted.length === 0) return [];
  return tx.db
    .selectFrom('places')
    .selectAll()
    .where('source', '=', tx.source.key)
    .where(isIn(tx, 'kind', [...new Set(wanted.map((place) => place.kind))]))
    .where(isIn(tx, 'namespace', [...new Set(wanted.map((place) => place.namespace))]))
    .execute();
}
