import { sql } from 'kysely';
import type { FindingQuery } from '@/lib/api/queries';
import type { FindingList } from '@/lib/api/resource';
import type { GroupKind } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import { SEVERITIES } from '@/lib/model/verdict';
import type { ReportedState, RuleId, Severity } from '@/lib/model/verdict';
import type { View } from '../access/view';
import { allOf, countRows } from '../database/bulk';
import { cursorAt, isAfter, orderBy, orderColumns } from '../database/cursor';
import type { Order } from '../database/cursor';
import type { Condition } from '../database/database';
import type { FindingRow } from '../database/tables';
import { findingCondition, IS_MUTED, IS_OPEN } from '../resources/filter';
import { presentRecords } from '../resources/present';
import { decodeRank, GONE } from '../resources/rank';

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

/** How many there are in one kind and namespace of one source. */
interface PlaceCount extends GroupKind {
  source: string;
  namespace: string;
  count: number;
}

/** What the metrics are made of. */
export interface Statistics {
  /** Open ones. */
  findings: (PlaceCount & { rule: RuleId; severity: Severity; muted: boolean })[];
  /** Resources that exist. One state can have several rows, which add up. */
  places: (PlaceCount & { state: ReportedState })[];
  /** By a source's key, on its collector's clock. */
  committedAt: Map<string, Time>;
}

export async function readStatistics(view: View): Promise<Statistics> {
  const places = view.db
    .selectFrom('places')
    .select(['source', 'api_group as group', 'kind', 'namespace'])
    .where(allOf([view.visiblePlace]));
  const findings = await places
    .innerJoin('findings', 'findings.place_id', 'places.id')
    .select(['rule', 'severity', 'mute_id', sql<number>`count(*)`.as('count')])
    .where(IS_OPEN)
    .groupBy(['places.id', 'rule', 'severity', 'mute_id'])
    .execute();
  const totals = await places
    .innerJoin('totals', 'totals.place_id', 'places.id')
    .select(['rank', 'count'])
    .where('rank', '<', GONE)
    .where('count', '>', 0)
    .execute();
  const sources = [...view.sources.values()].filter(({ key }) => view.overlaps({ source: key }));
  return {
    findings: findings.map(({ severity, mute_id, ...row }) => ({
      ...row,
      severity: SEVERITIES[severity] ?? 'info',
      muted: mute_id !== null,
    })),
    places: totals.map(({ rank, ...row }) => ({ ...row, state: decodeRank(rank).state })),
    committedAt: new Map(sources.map(({ key, heartbeat_at }) => [key, heartbeat_at])),
  };
}
