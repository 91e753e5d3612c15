import { DAY, HOUR, MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Chart, Stretch } from './chart';
import { momentsOf } from './cursor';
import { byStart, lengthOf, reveal } from './range';
import type { TimeRange } from './range';
import type { View } from './view';

const SHORTEST_DEFAULT = 5 * MINUTE;
const SHORTEST_FOR_A_NEW_RESOURCE = 30 * SECOND;
/** The share of an incident's length that is shown before it began. */
const LEAD_IN = 0.3;
const MARGIN = 0.02;

const firstSightOf = ({ unobserved }: Chart): Time => unobserved[0]?.to ?? Infinity;

function reportedStretches({ lanes }: Chart): Stretch[] {
  const lane = lanes.find(({ kind }) => kind === 'reported');
  return lane?.shape === 'stretches' ? lane.stretches : [];
}

/** The latest disagreement or honest trouble, with an open one ahead of any that has ended. */
function latestIncident(chart: Chart): TimeRange | undefined {
  const trouble = reportedStretches(chart).filter(({ tone, to }) => {
    return tone === 'bad' || (tone === 'busy' && to === Infinity);
  });
  const candidates = [...chart.disagreements.slice(-1), ...trouble.slice(-1)];
  const latestEnd = Math.max(...candidates.map(({ to }) => to));
  return candidates.filter(({ to }) => to === latestEnd).sort(byStart)[0];
}

function withMargins({ from, to }: TimeRange, historyBegins = -Infinity): TimeRange {
  const shortest = Math.min(SHORTEST_DEFAULT, to - historyBegins);
  const length = Math.max(to - from, shortest, SHORTEST_FOR_A_NEW_RESOURCE);
  return {
    from: Math.floor((to - length * (1 + MARGIN)) / 1000) * 1000,
    to: Math.ceil((to + length * MARGIN) / 1000) * 1000,
  };
}

/**
 * The incident and a little of what led to it, or else the last day of history.
 * `end` is the present, or the time at which the resource was deleted.
 */
export function defaultRange(chart: Chart, end: Time): TimeRange {
  const moments = momentsOf(chart);
  const incident = latestIncident(chart);
  // What was found at first sight, as in a capture, began at some unknown time before it.
  const wasFoundAtOnce = !!incident && Math.abs(incident.from - firstSightOf(chart)) < MINUTE;
  if (!incident || incident.to < end - DAY || (wasFoundAtOnce && end - incident.from < HOUR)) {
    const from = moments.find((moment) => moment >= end - DAY) ?? end - HOUR;
    return withMargins({ from, to: end }, moments[0]);
  }
  return rangeAround(incident, end, moments[0]);
}

export function rangeAround(incident: TimeRange, end: Time, historyBegins = -Infinity): TimeRange {
  // Long after its end, an incident would be a sliver if the range ran on to the present.
  const to = Math.min(end, incident.to + Math.max(2 * lengthOf(incident), 10 * MINUTE));
  const from = Math.max(historyBegins, incident.from - LEAD_IN * (to - incident.from));
  return withMargins({ from, to }, historyBegins);
}

/** A link can have a cursor and no range, and be opened when the default has moved on. */
export function rangeOfView({ range, cursor }: View, fitted: TimeRange): TimeRange {
  return range ?? (cursor === undefined ? fitted : reveal(fitted, cursor));
}

export function wholeRange(chart: Chart, now: Time): TimeRange {
  const from = Math.min(momentsOf(chart)[0] ?? now, firstSightOf(chart));
  return withMargins({ from, to: now }, from);
}

export function lastRange(length: number, now: Time): TimeRange {
  return withMargins({ from: now - length, to: now });
}

/** How far one can zoom and pan: past the history, but never so far as to lose it. */
export function rangeLimits(whole: TimeRange, current: TimeRange): TimeRange {
  const from = whole.from - Math.max(lengthOf(whole), 7 * DAY);
  const to = whole.to + lengthOf(current) / 10;
  return { from: Math.round(Math.min(from, current.from)), to: Math.round(to) };
}
