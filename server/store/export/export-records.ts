import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Filter } from '@/lib/api/queries';
import type { ExportRecord } from '@/lib/export/format';
import { groupBy } from '@/lib/model/group-by';
import { redactAnswer } from '@/lib/redaction/redact-object';
import { openView } from '../access/view';
import type { View } from '../access/view';
import type { Database } from '../database/database';
import { resourceCondition } from '../resources/filter';
import { loadResources } from '../resources/rows';
import { leftOutOf } from '../scope';
import type { Scope } from '../scope';
import { exportResources } from './resource-records';
import { exportSource } from './source-records';

/** Each page is a transaction of its own, so that a slow reader holds nothing up. */
const RESOURCES_A_PAGE = 50;

interface Match {
  id: number;
  source: string;
  group: string;
  kind: string;
}

async function findMatches(view: View, filter: Filter): Promise<Match[]> {
  return view.db
    .selectFrom('resources')
    .innerJoin('places', 'places.id', 'resources.place_id')
    .select(['resources.id', 'places.source', 'places.api_group as group', 'places.kind'])
    .where(resourceCondition(view, filter, true))
    .orderBy('resources.id')
    .execute();
}

function* pagesOf(matches: Match[]): Generator<number[]> {
  for (let start = 0; start < matches.length; start += RESOURCES_A_PAGE) {
    yield matches.slice(start, start + RESOURCES_A_PAGE).map(({ id }) => id);
  }
}

/** Undefined where no resource matches. Deleted resources are history, and are included. */
export async function exportRecords(
  database: Database,
  scope: Scope,
  filter: Filter,
): Promise<AsyncIterable<ExportRecord> | undefined> {
  const read = <T>(work: (view: View) => Promise<T>): Promise<T> =>
    database.read(async (tx) => work(await openView(tx, scope)));
  const matches = await read((view) => findMatches(view, filter));
  const { source, cluster, ...narrowing } = filter;
  const isWhole = Object.values(narrowing).every((value) => value === undefined);

  async function* records(): AsyncGenerator<ExportRecord> {
    const totals = { resources: 0, restricted: 0 };
    for (const [key, own] of groupBy(matches, (match) => match.source)) {
      yield* redactAnswer(await read((view) => exportSource(view, key, isWhole ? undefined : own)));
      for (const ids of pagesOf(own)) {
        const page = await read(async (view) => {
          // A row's id may be used again, once its resource has been removed.
          const rows = (await loadResources(view, ids)).filter(
            (row) => row.source === key && view.covers({ ...row, group: row.api_group }),
          );
          return exportResources(view, rows);
        });
        for (const { resource, revisions, restricted } of page) {
          yield redactAnswer(resource);
          for (const revision of revisions) yield redactAnswer(revision);
          totals.resources += 1;
          totals.restricted += restricted;
        }
        await yieldToOthers();
      }
    }
    yield { type: 'end', ...totals, leftOut: leftOutOf(scope, cluster) };
  }
  return matches.length > 0 ? records() : undefined;
}
