import type { ObjectQuery } from '@/lib/api/queries';
import type { ApiRevision, ObjectAt } from '@/lib/api/resource';
import type { Json, JsonObject } from '@/lib/model/json';
import { formatTime } from '@/lib/model/time';
import type { View } from '../access/view';
import { withVisibleWriter } from '../access/withheld';
import type { RevisionRow } from '../database/tables';
import { fromJson } from '../database/text';
import type { PlacedResource } from '../resources/rows';
import { applyStoredPatch } from './patch';

export function presentRevision(
  row: Omit<RevisionRow, 'patch' | 'resource_id' | 'routine'>,
): ApiRevision {
  return {
    number: row.number,
    at: formatTime(row.at),
    generation: row.generation,
    writer: { name: row.writer ?? undefined, certainty: row.certainty },
    fields: fromJson<string[]>(row.fields),
    ...(row.merged_until !== null && {
      merged: { changes: row.merged_changes, until: formatTime(row.merged_until) },
    }),
  };
}

/** A time before every revision that is kept gets the earliest, whose own time says so. */
async function findRevision(
  { db }: View,
  id: number,
  { at, revision }: ObjectQuery,
): Promise<RevisionRow | undefined> {
  const all = db.selectFrom('revisions').selectAll().where('resource_id', '=', id).limit(1);
  if (revision !== undefined) {
    const isStorable = Math.abs(revision) < 2 ** 31;
    return isStorable ? all.where('number', '=', revision).executeTakeFirst() : undefined;
  }
  const until = at === undefined ? all : all.where('at', '<=', Date.parse(at));
  return (
    (await until.orderBy('number', 'desc').executeTakeFirst()) ??
    all.orderBy('number').executeTakeFirst()
  );
}

export async function objectAt(
  view: View,
  { id, source }: PlacedResource,
  query: ObjectQuery,
): Promise<ObjectAt | undefined> {
  const revision = await findRevision(view, id, query);
  const current = await view.db
    .selectFrom('bodies')
    .select('body')
    .where('resource_id', '=', id)
    .executeTakeFirst();
  if (!revision || !current) return undefined;
  const later = await view.db
    .selectFrom('revisions')
    .select('patch')
    .where('resource_id', '=', id)
    .where('number', '>', revision.number)
    .orderBy('number', 'desc')
    .execute();
  const object = later.reduce(
    (body, { patch }) => applyStoredPatch(body, patch),
    fromJson<Json>(current.body),
  );
  return {
    revision: withVisibleWriter(view, source, presentRevision(revision)),
    object: object as JsonObject,
    previous:
      revision.patch === null ? null : (applyStoredPatch(object, revision.patch) as JsonObject),
  };
}
