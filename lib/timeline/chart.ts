import type { ApiActivity, ApiLane, ApiSpan, FindingRecord, Timeline } from '@/lib/api/resource';
import type { LaneKind, Tone } from '@/lib/model/history';
import type { Time } from '@/lib/model/time';
import { ruleLabel } from '@/lib/wording';
import { union } from './range';
import type { TimeRange } from './range';

/** A tone, or the colour of a warning. */
export type Hue = Tone | 'warn';

export const SEVERITY_HUES = { critical: 'bad', warning: 'warn', info: 'neutral' } as const;
export const LEVEL_HUES = { error: 'bad', warning: 'warn', info: 'neutral' } as const;

/** A value that held for a while. One that still holds ends at infinity. */
export interface Stretch extends TimeRange {
  tone: Hue;
  /** What is written in its bar. */
  text: string;
  message?: string;
  writer?: string;
}

/** Something that happened `count` times between its two times. */
export interface Occurrence extends TimeRange {
  tone: Hue;
  text: string;
  count: number;
}

export interface StretchLane {
  shape: 'stretches';
  key: string;
  kind: LaneKind | 'finding';
  label: string;
  /** Oldest first, and never overlapping. */
  stretches: Stretch[];
}

export interface OccurrenceLane {
  shape: 'occurrences';
  key: string;
  kind: 'revision' | 'event' | 'log';
  label: string;
  /** By their start. */
  occurrences: Occurrence[];
}

export type Lane = StretchLane | OccurrenceLane;

export interface Gap extends TimeRange {
  why: string;
}

/** A resource's history with its times parsed once, ready to be laid out at any range. */
export interface Chart {
  lanes: Lane[];
  disagreements: TimeRange[];
  /** The first is the time before the resource was first seen. */
  unobserved: Gap[];
}

const LANE_ORDER: Lane['kind'][] = [
  'reported',
  'finding',
  'condition',
  'state',
  'generation',
  'reference',
  'revision',
  'event',
  'log',
];
const LANE_LABELS: Partial<Record<LaneKind, string>> = {
  reported: 'Reported',
  generation: 'Generation',
};

const endAt = (time: string | null): Time => (time === null ? Infinity : Date.parse(time));
const byStart = (a: TimeRange, b: TimeRange): number => a.from - b.from;

function toStretch(span: ApiSpan, kind: LaneKind): Stretch {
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
    writer: span.writer ?? undefined,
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

function spanLane({ kind, type, spans }: ApiLane): StretchLane {
  const stretches = untangle(spans.map((span) => toStretch(span, kind)));
  const label = LANE_LABELS[kind] ?? type;
  return { shape: 'stretches', key: `${kind} ${type}`, kind, label, stretches };
}

export function rangeOfFinding({ since, closedAt }: FindingRecord): TimeRange {
  return { from: Date.parse(since), to: endAt(closedAt) };
}

/** One lane for each leading rule, so that the shading always has its words. */
function findingLanes(findings: FindingRecord[]): StretchLane[] {
  const leading = findings.filter((finding) => !finding.causedBy);
  return [...new Set(leading.map(({ rule }) => rule))].map((rule) => {
    const records = leading.filter((finding) => finding.rule === rule);
    const stretches = union(records.map(rangeOfFinding)).map((range): Stretch => {
      const latest = records.findLast(({ since }) => Date.parse(since) === range.from);
      const tone = SEVERITY_HUES[latest?.severity ?? 'info'];
      return { ...range, tone, text: latest?.summary ?? rule };
    });
    const label = ruleLabel(rule);
    return { shape: 'stretches', key: `finding ${rule}`, kind: 'finding', label, stretches };
  });
}

function occurrenceLane(
  kind: OccurrenceLane['kind'],
  label: string,
  occurrences: Occurrence[],
): OccurrenceLane {
  return { shape: 'occurrences', key: kind, kind, label, occurrences: occurrences.sort(byStart) };
}

function activityOf(source: ApiActivity['source'], activity: ApiActivity[]): Occurrence[] {
  return activity
    .filter((item) => item.source === source)
    .map(({ firstAt, lastAt, level, text, count }) => {
      const range = { from: Date.parse(firstAt), to: Date.parse(lastAt) };
      return { ...range, tone: LEVEL_HUES[level], text, count };
    });
}

function revisionsOf({ revisions }: Timeline): Occurrence[] {
  return revisions.map(({ at, fields }) => {
    const text = fields.join(', ') || 'First seen';
    return { from: Date.parse(at), to: Date.parse(at), tone: 'neutral', text, count: 1 };
  });
}

export function buildChart(timeline: Timeline, activity: ApiActivity[]): Chart {
  const lanes: Lane[] = [
    ...[...timeline.lanes, ...timeline.conditions].map(spanLane),
    ...findingLanes(timeline.findings),
    occurrenceLane('revision', 'Changes', revisionsOf(timeline)),
    occurrenceLane('event', 'Events', activityOf('event', activity)),
    occurrenceLane('log', 'Logs', activityOf('log', activity)),
  ];
  const beforeFirstSight = {
    from: -Infinity,
    to: Date.parse(timeline.observedFrom),
    why: "Before Crosscheck first saw it. Values come from the object's own timestamps.",
  };
  const gaps = timeline.gaps.map(({ from, to, why }) => {
    return { from: Date.parse(from), to: endAt(to), why };
  });
  return {
    lanes: lanes.sort((a, b) => LANE_ORDER.indexOf(a.kind) - LANE_ORDER.indexOf(b.kind)),
    disagreements: union(timeline.findings.map(rangeOfFinding)),
    unobserved: [beforeFirstSight, ...gaps],
  };
}
