import { sql } from 'kysely';
import type { Source } from '@/lib/api/overview';
import { formatTime } from '@/lib/model/time';
import { quote } from '@/lib/text/shell-words';
import type { Selection, WatchFlags } from '@/server/sources/source';
import { wholeOf } from '../access/view';
import type { View } from '../access/view';
import { allOf } from '../database/bulk';
import type { SourceRow } from '../database/tables';
import { fromJson } from '../database/text';
import { GONE } from '../resources/rank';
import { COLLECTOR_SILENT, isSilent, presentOf } from './liveness';

/** Without the collector's own flags, `doctor` would ask for every kind in every namespace. */
function doctorCommand({ context, flags, selection: chosen }: SourceRow): string | undefined {
  if (flags === null) return undefined;
  const { namespaces, selection, logs } = fromJson<WatchFlags>(flags);
  const { select, exclude } = chosen === null ? selection : fromJson<Selection>(chosen);
  const values = {
    context: [context],
    namespace: namespaces,
    select,
    exclude,
  };
  const words = Object.entries(values).flatMap(([flag, given]) =>
    given.flatMap((value) => (value ? `--${flag} ${quote(value)}` : [])),
  );
  return ['crosscheck doctor', ...words, ...(logs ? [] : ['--no-logs'])].join(' ');
}

export function presentSource(view: View, row: SourceRow, resources: number): Source {
  const { key, cluster, type, owner, upload_bytes: bytes } = row;
  const health = isSilent(row)
    ? {
        state: 'stale' as const,
        since: formatTime(row.present ?? row.since),
        why: COLLECTOR_SILENT,
      }
    : { state: row.state, since: formatTime(row.since), why: row.why };
  // These sentences name kinds and namespaces from all over the source.
  const sentences = (json: string): string[] => (view.covers(wholeOf(key)) ? fromJson(json) : []);
  return {
    key,
    cluster,
    type,
    ...health,
    now: formatTime(presentOf(row)),
    ready: row.ready === 1,
    unread: sentences(row.unread),
    warnings: sentences(row.warnings),
    resources,
    selection: row.selection === null ? null : fromJson<Selection>(row.selection),
    doctorCommand: view.covers(wholeOf(key)) ? doctorCommand(row) : undefined,
    upload: bytes === null ? null : { owner, shared: row.shared === 1, bytes },
  };
}

async function presentSources(
  view: View,
  isListed: (row: SourceRow) => boolean,
): Promise<Source[]> {
  const totals = await view.db
    .selectFrom('totals')
    .innerJoin('places', 'places.id', 'totals.place_id')
    .select(['source', sql<number>`sum(count)`.as('count')])
    .where('rank', '<', GONE)
    .where(allOf([view.visiblePlace]))
    .groupBy('source')
    .execute();
  const counts = new Map(totals.map(({ source, count }) => [source, count]));
  return [...view.sources.values()]
    .filter((row) => !row.retired && isListed(row))
    .map((row) => presentSource(view, row, counts.get(row.key) ?? 0));
}

export function listSources(view: View): Promise<Source[]> {
  return presentSources(view, (row) => view.overlaps({ source: row.key }) || view.mayEdit(row));
}

export function listUploads(view: View): Promise<Source[]> {
  return presentSources(view, (row) => {
    return row.upload_bytes !== null && (view.overlaps({ source: row.key }) || view.mayRemove(row));
  });
}

export async function listRetired(view: View): Promise<string[]> {
  return [...view.sources.values()]
    .filter((row) => row.retired && (view.overlaps({ source: row.key }) || view.mayEdit(row)))
    .map(({ cluster }) => cluster);
}
