import type { ObjectKey } from '@/lib/model/kube';
import { rightToRead } from '@/lib/model/verdict';
import type { Right } from '@/lib/model/verdict';
import type { ResourceChange } from '@/server/engine/batch';
import { insertRows, isIn } from '../database/bulk';
import type { PlaceRow } from '../database/tables';
import { keyable } from '../database/text';
import type { Writing } from '../sources/locks';

type PlaceOf = (key: ObjectKey) => number;

const pathOf = (group: string, kind: string, namespace: string): string =>
  `${group}\0${kind}\0${namespace}`;

/**
 * Where the evidence in a change was read. People's rights are asked about for each known place, so
 * without one they could never be shown it. Events are asked about anyway.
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
  const wanted = new Map<string, Omit<PlaceRow, 'id'>>();
  for (const { group, kind, namespace } of keys) {
    const path = pathOf(group, kind, namespace);
    if (wanted.has(path)) continue;
    const names = { api_group: keyable(group), kind: keyable(kind), namespace: keyable(namespace) };
    wanted.set(path, { source, ...names });
  }

  const rowPath = (row: Omit<PlaceRow, 'id'>): string =>
    pathOf(row.api_group, row.kind, row.namespace);
  const ids = new Map((await findPlaces(tx, [...wanted.values()])).map((r) => [rowPath(r), r.id]));
  const missing = new Map([...wanted.values()].map((row) => [rowPath(row), row]));
  for (const path of ids.keys()) missing.delete(path);
  const rows = [...missing.values()];
  await insertRows(tx, 'places', rows);
  for (const row of await findPlaces(tx, rows)) ids.set(rowPath(row), row.id);

  const found = new Map([...wanted].map(([path, row]) => [path, ids.get(rowPath(row))]));
  return ({ group, kind, namespace }) => {
    const id = found.get(pathOf(group, kind, namespace));
    if (id === undefined) throw new Error(`No place was made for ${kind} in "${namespace}"`);
    return id;
  };
}

async function findPlaces(tx: Writing, wanted: Omit<PlaceRow, 'id'>[]): Promise<PlaceRow[]> {
  if (wanted.length === 0) return [];
  return tx.db
    .selectFrom('places')
    .selectAll()
    .where('source', '=', tx.source.key)
    .where(isIn(tx, 'kind', [...new Set(wanted.map((place) => place.kind))]))
    .where(isIn(tx, 'namespace', [...new Set(wanted.map((place) => place.namespace))]))
    .execute();
}
