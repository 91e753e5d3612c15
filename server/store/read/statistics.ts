import { sql } from 'kysely';
import type { Time } from '@/lib/model/time';
import { SEVERITIES } from '@/lib/model/verdict';
import type { RuleId, Severity } from '@/lib/model/verdict';
import { isOpenToRead } from './open-findings';
import { allOf } from './view';
import type { View } from './view';

export interface Statistics {
  /** Open ones. */
  findings: { source: string; rule: RuleId; severity: Severity; muted: boolean; count: number }[];
  /** By a source's key, on its collector's clock. */
  committedAt: Map<string, Time>;
}

type CountRow = { source: string; rule: RuleId; severity: number; muted: number; count: number };

export async function readStatistics(view: View): Promise<Statistics> {
  const where = allOf([await isOpenToRead(view), view.inPlaces('place_id + 0')]);
  const rows = await view.cached(
    ['findings'],
    sql<CountRow>`
      select source, rule, severity, case when mute_id is null then 0 else 1 end as muted,
        count(*) as count
      from findings cross join places where places.id = place_id and ${where}
      group by 1, 2, 3, 4`,
  );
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
