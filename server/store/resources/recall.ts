// After a restart, gives the engine back the resources that it had.
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { groupBy } from '@/lib/model/group-by';
import type { Span } from '@/lib/model/history';
import type { JsonObject } from '@/lib/model/json';
import type { RecalledResource } from '@/server/engine/batch';
import { isIn } from '../database/bulk';
import type { Database, Tx } from '../database/database';
import type { SpanRow } from '../database/tables';
import { fromJson } from '../database/text';
import { GONE } from './rank';
import { compareFindings, findingOfRow, keyOfRow, loadOpenFindings, selectResources } from './rows';
import type { StoredVerdict } from './rows';

const PAGE = 2000;

export function spanOfRow(row: SpanRow, serialBase: number): Span {
  const { kind, type, status, tone } = row;
  const span: Span = {
    serial: row.serial - serialBase,
    kind,
    type,
    status,
    tone,
    from: row.from_at,
    to: null,
  };
  if (row.reason !== null) span.reason = row.reason;
  if (row.message !== null) span.message = row.message;
  if (row.earlier_messages !== null) span.earlierMessages = fromJson(row.earlier_messages);
  if (row.generation !== null) span.generation = row.generation;
  if (row.writer !== null) span.writer = row.writer;
  return span;
}

async function recallPage(tx: Tx, ids: number[]): Promise<RecalledResource[]> {
  const rows = await selectResources(tx)
    .where(isIn(tx, 'resources.id', ids))
    .execute();
  const findings = await loadOpenFindings(tx, ids);
  const openSpans = await tx.db
    .selectFrom('spans')
    .selectAll()
    .where(isIn(tx, 'resource_id', ids))
    .where('to_at', 'is', null)
    .execute();
  const spans = groupBy(openSpans, (span) => span.resource_id);
  return rows.map((row) => ({
    id: row.public_id,
    key: keyOfRow(row),
    uid: row.uid ?? undefined,
    createdAt: row.created_at ?? undefined,
    resourceVersion: row.resource_version ?? undefined,
    changedAt: row.changed_at,
    openSpans: (spans.get(row.id) ?? []).map((span) => spanOfRow(span, row.serial_base)),
    lastSerial: row.last_serial - row.serial_base,
    verdict: {
      findings: (findings.get(row.id) ?? []).map(findingOfRow).sort(compareFindings),
      ...fromJson<StoredVerdict>(row.verdict),
    },
    memory: row.memory === null ? undefined : fromJson<JsonObject>(row.memory),
  }));
}

/** The row ids of a source's resources, in pages. */
export async function resourcePages(
  tx: Tx,
  source: string,
  which: 'live' | 'all',
  size = PAGE,
): Promise<number[][]> {
  const rows = await tx.db
    .selectFrom('resources')
    .select('id')
    .where('place_id', 'in', tx.db.selectFrom('places').select('id').where('source', '=', source))
    .$if(which === 'live', (query) => query.where('rank', '<', GONE))
    .execute();
  const ids = rows.map(({ id }) => id).sort((a, b) => a - b);
  const pages = Math.ceil(ids.length / size);
  return Array.from({ length: pages }, (_, page) => ids.slice(page * size, (page + 1) * size));
}

/** Only its writer changes a source's resources, so the pages need not share a transaction. */
export async function recall(database: Database, source: string): Promise<RecalledResource[]> {
  const recalled: RecalledResource[] = [];
  for (const ids of await database.read((tx) => resourcePages(tx, source, 'live'))) {
    recalled.push(...(await database.read((tx) => recallPage(tx, ids))));
    await yieldToOthers();
  }
  return recalled;
}
