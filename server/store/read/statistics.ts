import { sql } from 'kysely';
import type { Time } from '@/lib/model/time';
import { SEVERITIES } from '@/lib/model/verdict';
import type { RuleId, Severity } from '@/lib/model/verdict';
import { allOf } from './view';
import type { View } from './view';

export interface Statistics {
  /** Open ones. */
  findings: { source: string; rule: RuleId; severity: Severity; muted: boolean; count: number }[];
  /** By a source's key, on its collector's clock. */
  committedAt: Map<string, Time>;
}

export async function readStatistics(view: View): Promise<Statistics> {
  const { rows } = await sql<{
    source: string;
    rule: RuleId;
    severity: number;
    muted: number;
    count: number;
  }>`
    select source, rule, severity, case when mute_id is null then 0 else 1 end as muted,
      count(*) as count
    from findings join places on places.id = findings.place_id
    where ${allOf([sql`closed_at is null`, view.visiblePlace])}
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
