import type { ApiLane, ApiSpan } from '@/lib/api/resource';
import type { LaneKind } from '@/lib/model/history';
import type { Time } from '@/lib/model/time';
import type { Stretch, StretchLane } from './chart';
import { byStart, endAt } from './range';

const LANE_LABELS: Partial<Record<LaneKind, string>> = {
  reported: 'Reported',
  generation: 'Generation',
};

const MESSAGE_NOT_KEPT = '(The message changed often, and the one from this time was not kept.)';

function toStretch(span: ApiSpan, kind: LaneKind, firstSight: Time): Stretch {
  const isOurWord = kind === 'reported' || kind === 'reference';
  const status = isOurWord
    ? span.status.replace(/^./, (first) => first.toUpperCase())
    : span.status;
  const addsReason = span.reason && span.reason.toLowerCase() !== status.toLowerCase();
  return {
    from: Date.parse(span.from),
    to: endAt(span.to),
    tone: span.tone,
    text: addsReason ? `${status} · ${span.reason}` : status,
    message: span.message ?? undefined,
    earlier: span.earlierMessages?.map(({ until, message }) => ({
      until: Date.parse(until),
      message: message ?? MESSAGE_NOT_KEPT,
    })),
    // Nobody saw who wrote what was already there.
    writer: span.writer && Date.parse(span.from) > firstSight ? span.writer : undefined,
  };
}

/** Operators write their own timestamps, which can overlap or run backwards. */
function untangle(stretches: Stretch[]): Stretch[] {
  const sorted = stretches.toSorted(byStart);
  return sorted.map((stretch, index) => {
    const end = Math.min(stretch.to, sorted[index + 1]?.from ?? Infinity);
    return { ...stretch, to: Math.max(stretch.from, end) };
  });
}

/** Labels have little room, so the resource's own namespace goes without saying. */
export function spanLane(
  { kind, type, spans }: ApiLane,
  namespace: string | null,
  firstSight: Time,
): StretchLane {
  const stretches = untangle(spans.map((span) => toStretch(span, kind, firstSight)));
  const label = LANE_LABELS[kind] ?? (namespace ? type.replace(` ${namespace}/`, ' ') : type);
  return { shape: 'stretches', key: `${kind} ${type}`, kind, label, stretches };
}
