import type { ApiActivity, ApiLane, ApiSpan, FindingRecord, Timeline } from '@/lib/api/resource';
import { LEVEL_HUES, SEVERITY_HUES } from '@/lib/dashboard/hues';
import type { Hue } from '@/lib/dashboard/hues';
import type { LaneKind } from '@/lib/model/history';
import type { Time } from '@/lib/model/time';
import { ruleLabel } from '@/lib/text/wording';
import { gistOf } from './gist';
import { byStart, endAt, union } from './range';
import type { TimeRange } from './range';

/** A value that held for a while. One that still holds ends at infinity. */
export interface Stretch extends TimeRange {
  tone: Hue;
  /** What is written in its bar. */
  text: string;
  message?: string;
  /** What it said before `message`, oldest first. */
  earlier?: { until: Time; message: string }[];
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
  /** What it would show, where its label does not say. */
  ifEmpty?: string;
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

export function rangeOfFinding({ since, closedAt }: FindingRecord): TimeRange {
  return { from: Date.parse(since), to: endAt(closedAt) };
}

/** One lane for each leading rule, so that the shading always has its words. */
function findingLanes(leading: FindingRecord[]): StretchLane[] {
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
    .map((item) => {
      const { firstAt, lastAt, level, count } = item;
      const range = { from: Date.parse(firstAt), to: Date.parse(lastAt) };
      return { ...range, tone: LEVEL_HUES[level], text: gistOf(item), count };
    });
}

function revisionsOf({ revisions }: Timeline): Occurrence[] {
  return revisions.map(({ at, fields }) => {
    const text = fields.join(', ') || 'First seen';
    return { from: Date.parse(at), to: Date.parse(at), tone: 'neutral', text, count: 1 };
  });
}

export function buildChart(
  timeline: Timeline,
  activity: ApiActivity[],
  namespace: string | null,
): Chart {
  const leading = timeline.findings.filter(({ causedBy }) => !causedBy);
  const firstSight = Date.parse(timeline.observedFrom);
  const lanes: Lane[] = [
    ...[...timeline.lanes, ...timeline.conditions].map((lane) =>
      spanLane(lane, namespace, firstSight),
    ),
    ...findingLanes(leading),
    occurrenceLane('revision', 'Changes', revisionsOf(timeline)),
    occurrenceLane('event', 'Events', activityOf('event', activity)),
    occurrenceLane('log', 'Logs', activityOf('log', activity)),
  ];
  const beforeFirstSight = {
    from: -Infinity,
    to: firstSight,
    why: "Before Crosscheck first saw it. Values come from the object's own timestamps.",
  };
  const gaps = timeline.gaps.map(({ from, to, why }) => {
    return { from: Date.parse(from), to: endAt(to), why };
  });
  return {
    lanes: lanes.sort((a, b) => LANE_ORDER.indexOf(a.kind) - LANE_ORDER.indexOf(b.kind)),
    disagreements: union(leading.map(rangeOfFinding)),
    unobserved: [beforeFirstSight, ...gaps],
  };
}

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
function spanLane(
  { kind, type, spans }: ApiLane,
  namespace: string | null,
  firstSight: Time,
): StretchLane {
  const stretches = untangle(spans.map((span) => toStretch(span, kind, firstSight)));
  const label = LANE_LABELS[kind] ?? (namespace ? type.replace(` ${namespace}/`, ' ') : type);
  return { shape: 'stretches', key: `${kind} ${type}`, kind, label, stretches };
}
