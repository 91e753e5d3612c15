import { sql } from 'kysely';
import type { FindingQuery } from '@/lib/api/queries';
import type { FindingList } from '@/lib/api/resource';
import type { Condition } from '../database/database';
import type { FindingRow } from '../database/tables';
import { cursorAt, isAfter, orderBy, orderColumns } from './cursor';
import type { Order } from './cursor';
import { IS_MUTED } from './filters';
import { presentRecords } from './present';
import { rowConditions } from './row-filters';
import { allOf } from './view';
import type { View } from './view';

const LATEST_FIRST: Order = {
  columns: [
    ['changed_at', 'number'],
    ['place_id', 'integer'],
    ['id', 'integer'],
  ],
  descending: true,
};

/** `changed_at` is when a finding closed or, until then, when it opened. */
function changedInRange({ from, to }: FindingQuery): Condition | undefined {
  const start = from ? Date.parse(from) : 0;
  const since = sql<boolean>`changed_at >= ${start}`;
  if (!to) return from ? since : undefined;
  const end = Date.parse(to);
  return sql`${since} and (changed_at <= ${end} or opened_at between ${start} and ${end})`;
}

export async function countFindings(view: View, where: Condition): Promise<number> {
  const counted = view.db.selectFrom('findings').select(sql<number>`count(*)`.as('total'));
  return (await counted.where(where).executeTakeFirstOrThrow()).total;
}

export async function listFindings(view: View, query: FindingQuery): Promise<FindingList> {
  const where = allOf([
    changedInRange(query),
    query.muted ? IS_MUTED : undefined,
    await rowConditions(view, 'findings', query),
  ]);
  const total = await countFindings(view, where);
  const page = sql<FindingRow>`
    select *, ${orderColumns(LATEST_FIRST)} from findings
    where ${allOf([where, isAfter(LATEST_FIRST, query.cursor)])}
    order by ${orderBy(LATEST_FIRST)} limit ${query.limit + 1}`;
  // Finding nothing would take another look at every finding.
  const rows = total === 0 ? [] : (await page.execute(view.db)).rows;
  return {
    findings: await presentRecords(view, rows.slice(0, query.limit)),
    total,
    next: rows.length > query.limit ? cursorAt(LATEST_FIRST, rows[query.limit - 1]) : null,
  };
}
