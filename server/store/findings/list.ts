import { sql } from 'kysely';
import type { FindingQuery } from '@/lib/api/queries';
import type { FindingList } from '@/lib/api/resource';
import type { Time } from '@/lib/model/time';
import { SEVERITIES } from '@/lib/model/verdict';
import type { RuleId, Severity } from '@/lib/model/verdict';
import type { View } from '../access/view';
import { allOf, countRows } from '../database/bulk';
import { cursorAt, isAfter, orderBy, orderColumns } from '../database/cursor';
import type { Order } from '../database/cursor';
import type { Condition } from '../database/database';
import type { FindingRow } from '../database/tables';
import { findingCondition, IS_MUTED, IS_OPEN } from '../resources/filter';
import { presentRecords } from '../resources/present';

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

export async function listFindings(view: View, query: FindingQuery): Promise<FindingList> {
  const where = allOf([
    changedInRange(query),
    query.muted ? IS_MUTED : undefined,
    findingCondition(view, 'findings', query),
  ]);
  const total = await countRows(view, 'findings', where);
  const page = sql<FindingRow>`
    select *, ${orderColumns(LATEST_FIRST)} from findings
    where ${allOf([where, isAfter(LATEST_FIRST, query.cursor)])}
    order by ${orderBy(LATEST_FIRST)} limit ${query.limit + 1}`;
  const rows = total === 0 ? [] : (await page.execute(view.db)).rows;
  return {
    findings: await presentRecords(view, rows.slice(0, query.limit)),
    total,
    next: rows.length > query.limit ? cursorAt(LATEST_FIRST, rows[query.limit - 1]) : null,
  };
}

export interface Statistics {
  /** Open ones. */
  findings: { source: string; rule: RuleId; severity: Severity; muted: boolean; count: number }[];
  /** By a source's key, on its collector's clock. */
  committedAt: Map<string, Time>;
}

type CountRow = { source: string; rule: RuleId; severity: number; muted: number; count: number };

export async function readStatistics(view: View): Promise<Statistics> {
  const where = allOf([IS_OPEN, view.visiblePlace]);
  const { rows } = await sql<CountRow>`
    select source, rule, severity, case when mute_id is null then 0 else 1 end as muted,
      count(*) as count
    from findings join places on places.id = place_id where ${where}
    group by 1, 2, 3, 4`.execute(view.db);
  const sources = [...view.sources.values()].filter(({ key }) => view.overlaps({ source: key }));
  return {
    findings: rows.map((row) => ({
      ...row,
      severity: SEVERITIES[row.severity] ?? 'info',
      muted: row.muted === 1,
    })),
    committedAt: new Map(sources.map(({ key, heartbeat_at }) => [key, heartbeat_at])),
  };
}
