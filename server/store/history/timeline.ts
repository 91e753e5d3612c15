import type { TimelineQuery } from '@/lib/api/queries';
import type { ApiLane, ApiSpan, Timeline } from '@/lib/api/resource';
import type { Span } from '@/lib/model/history';
import { formatTime } from '@/lib/model/time';
import type { View } from '../access/view';
import { withVisibleWriters } from '../access/withheld';
import { overlapsRange } from '../database/bulk';
import type { GapRow, SpanRow } from '../database/tables';
import { fromJson } from '../database/text';
import { presentRecords } from '../resources/present';
import { formatOptionalTime } from '../resources/rows';
import type { PlacedResource } from '../resources/rows';
import { COLLECTOR_SILENT, isSilent, presentOf } from '../sources/liveness';
import { presentRevision } from './objects';

/** Past these, the latest are given. An earlier range gives the rest. */
const LIMITS = { spans: 25_000, findings: 500, revisions: 2500, gaps: 1000 };

function presentSpan(row: SpanRow): ApiSpan {
  const { status, tone, reason, message, generation, writer } = row;
  const [from, to] = [formatTime(row.from_at), formatOptionalTime(row.to_at)];
  const span = { status, tone, reason, message, from, to, generation, writer };
  if (row.earlier_messages === null) return span;
  const earlier = fromJson<NonNullable<Span['earlierMessages']>>(row.earlier_messages);
  const earlierMessages = earlier.map((item) => ({ ...item, until: formatTime(item.until) }));
  return { ...span, earlierMessages };
}

async function lanesOf(
  view: View,
  id: number,
  range: TimelineQuery,
  limit: number,
): Promise<ApiLane[]> {
  const rows = await view.db
    .selectFrom('spans')
    .selectAll()
    .where('resource_id', '=', id)
    .where(overlapsRange('from_at', 'to_at', range))
    // A lane that never changes must not be crowded out by one that flaps.
    .orderBy((span) => span('to_at', 'is', null), 'desc')
    .orderBy('serial', 'desc')
    .limit(limit)
    .execute();
  const lanes = new Map<string, ApiLane>();
  for (const row of rows.sort((a, b) => a.serial - b.serial)) {
    const key = `${row.kind} ${row.type}`;
    const lane = lanes.get(key) ?? { kind: row.kind, type: row.type, spans: [] };
    lane.spans.push(presentSpan(row));
    lanes.set(key, lane);
  }
  return [...lanes.values()];
}

async function gapsOf(
  view: View,
  row: PlacedResource,
  range: TimelineQuery,
  limit: number,
): Promise<Timeline['gaps']> {
  const gaps: Pick<GapRow, 'from_at' | 'to_at' | 'why'>[] = await view.db
    .selectFrom('gaps')
    .select(['from_at', 'to_at', 'why'])
    .where('source', '=', row.source)
    .where((gap) =>
      gap.or([gap('kind', '=', ''), gap.and({ api_group: row.api_group, kind: row.kind })]),
    )
    .where(overlapsRange('from_at', 'to_at', range))
    .where((gap) => gap.or([gap('to_at', 'is', null), gap('to_at', '>', gap.ref('from_at'))]))
    .orderBy('from_at', 'desc')
    .limit(limit)
    .execute();
  const source = view.source(row.source);
  if (isSilent(source) && source.present !== null) {
    gaps.unshift({ from_at: source.present, to_at: null, why: COLLECTOR_SILENT });
  }
  return gaps.reverse().map(({ from_at, to_at, why }) => ({
    from: formatTime(from_at),
    to: formatOptionalTime(to_at),
    why,
  }));
}

export async function timeline(
  view: View,
  row: PlacedResource,
  range: TimelineQuery,
  limits = LIMITS,
): Promise<Timeline> {
  const lanes = await lanesOf(view, row.id, range, limits.spans);
  const findings = await view.db
    .selectFrom('findings')
    .selectAll()
    .where('resource_id', '=', row.id)
    .where(overlapsRange('since', 'closed_at', range))
    .orderBy((finding) => finding('closed_at', 'is', null), 'desc')
    .orderBy('id', 'desc')
    .limit(limits.findings)
    .execute();
  const revisions = await view.db
    .selectFrom('revisions')
    .select(['number', 'at', 'generation', 'writer', 'certainty', 'fields'])
    .select(['merged_changes', 'merged_until'])
    .where('resource_id', '=', row.id)
    .where(overlapsRange('at', 'coalesce(merged_until, at)', range))
    .orderBy('number', 'desc')
    .limit(limits.revisions)
    .execute();
  const source = view.source(row.source);
  const isCondition = ({ kind }: ApiLane): boolean => kind === 'condition' || kind === 'state';
  return withVisibleWriters(view, row.source, {
    now: formatTime(presentOf(source)),
    observedFrom: formatTime(Math.max(row.observed_from, source.pruned_before)),
    trimmedBefore: formatOptionalTime(row.trimmed_before) ?? undefined,
    conditions: lanes.filter(isCondition),
    lanes: lanes.filter((lane) => !isCondition(lane)),
    gaps: await gapsOf(view, row, range, limits.gaps),
    findings: await presentRecords(
      view,
      findings.sort((a, b) => a.since - b.since || a.id - b.id),
    ),
    revisions: revisions.reverse().map(presentRevision),
  });
}
