import { compact } from '@/lib/model/compact';
import type { LaneReading, Span } from '@/lib/model/history';
import type { Time } from '@/lib/model/time';

export interface SpanLog {
  open: readonly Span[];
  lastSerial: number;
  /** When a lane last vanished. One that comes back cannot claim to have begun before that. */
  vanishedAt?: Time;
}

export interface Moment {
  at: Time;
  /** Whether the change was seen as it happened. If not, the object's own times are believed. */
  watched: boolean;
  generation?: number;
  writer?: string;
}

/** In characters, where no message counts as shorter than `SHORT_MESSAGE`. So at most 30 are kept. */
const ROOM_FOR_EARLIER_MESSAGES = 6000;
const SHORT_MESSAGE = 200;

const sameLane = (span: Span, reading: LaneReading): boolean =>
  span.kind === reading.kind && span.type === reading.type;

function startOf(reading: LaneReading, previous: Span | undefined, moment: Moment): Time {
  const claimed = moment.watched && previous ? undefined : reading.since;
  const isPlausible = claimed !== undefined && claimed > (previous?.from ?? -Infinity);
  const start = isPlausible ? Math.min(claimed, moment.at) : moment.at;
  return Math.max(start, previous?.from ?? -Infinity);
}

function withMessage(span: Span, message: string | undefined, at: Time): Span {
  if (span.message === message) return span;
  const earlier = span.earlierMessages ?? [];
  const until = Math.max(at, earlier.at(-1)?.until ?? span.from);
  const all = [...earlier, { until, message: span.message ?? '' }];
  let room = ROOM_FOR_EARLIER_MESSAGES;
  const lastDropped = all.findLast((item, index) => {
    room -= Math.max(item.message?.length ?? 0, SHORT_MESSAGE);
    return room < 0 && index < all.length - 1;
  });
  const earlierMessages = lastDropped
    ? [{ until: lastDropped.until, message: null }, ...all.slice(all.indexOf(lastDropped) + 1)]
    : all;
  return { ...span, message, earlierMessages };
}

/**
 * Brings the lanes that `covers` picks out up to date with `readings`, in place, and returns the
 * spans that changed. A new message alone starts no span, as some operators put a counter in it. The
 * span remembers its earlier messages instead.
 */
export function recordLanes(
  log: SpanLog,
  readings: LaneReading[],
  moment: Moment,
  covers: (span: Span) => boolean,
): Span[] {
  const changed: Span[] = [];
  const open = log.open.filter((span) => !covers(span));

  for (const reading of readings) {
    if (open.some((span) => sameLane(span, reading))) continue;
    const previous = log.open.find((span) => sameLane(span, reading));
    const { kind, type, status, tone, reason, message } = reading;

    if (previous?.status === status && previous.reason === reason) {
      const isSame = previous.message === message && previous.tone === tone;
      const span = isSame ? previous : { ...withMessage(previous, message, moment.at), tone };
      if (!isSame) changed.push(span);
      open.push(span);
      continue;
    }
    const from = Math.max(startOf(reading, previous, moment), previous ? 0 : (log.vanishedAt ?? 0));
    if (previous) changed.push({ ...previous, to: from });
    const { generation, writer } = moment;
    const serial = ++log.lastSerial;
    const span = {
      serial,
      kind,
      type,
      status,
      tone,
      reason,
      message,
      from,
      to: null,
      generation,
      writer,
    };
    changed.push(span);
    open.push(span);
  }

  for (const span of log.open) {
    if (open.some((kept) => sameLane(kept, span))) continue;
    changed.push({ ...span, to: Math.max(moment.at, span.from) });
    log.vanishedAt = moment.at;
  }
  if (changed.length > 0) log.open = compact(open);
  return changed;
}
