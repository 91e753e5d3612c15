import { DAY, HOUR, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Chart, Stretch } from './chart';
import { momentsOf } from './cursor';
import { lengthOf } from './range';
import type { TimeRange } from './range';

const SHORTEST_DEFAULT = 5 * MINUTE;
/** Shares of the incident's length, shown before it began and after the present. */
const LEAD_IN = 0.3;
const RUN_OUT = 0.02;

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
  return candidates.filter(({ to }) => to === latestEnd).sort((a, b) => a.from - b.from)[0];
}

function withMargins({ from, to }: TimeRange, leadIn: number): TimeRange {
  const length = Math.max(to - from, SHORTEST_DEFAULT);
  return {
    from: Math.floor((to - length * (1 + leadIn)) / 1000) * 1000,
    to: Math.ceil((to + length * RUN_OUT) / 1000) * 1000,
  };
}

/**
 * The incident and a little of what led to it, or else the last day of history.
 * `end` is the present, or the time at which the resource was deleted.
 */
export function defaultRange(chart: Chart, end: Time): TimeRange {
  const moments = momentsOf(chart);
  const incident = latestIncident(chart);
  if (!incident || incident.to < end - DAY) {
    const from = moments.find((moment) => moment >= end - DAY) ?? end - HOUR;
    return withMargins({ from, to: end }, moments[0] === from ? RUN_OUT : LEAD_IN);
  }
  // Long after its end, an incident would be a sliver if the range ran on to the present.
  const to = Math.min(end, incident.to + Math.max(2 * lengthOf(incident), 10 * MINUTE));
  return withMargins({ from: incident.from, to }, LEAD_IN);
}

export function wholeRange(chart: Chart, now: Time): TimeRange {
  const firstSight = chart.unobserved[0]?.to ?? now;
  const from = Math.min(momentsOf(chart)[0] ?? now, firstSight);
  return withMargins({ from, to: now }, RUN_OUT);
}

export function lastRange(length: number, now: Time): TimeRange {
  return withMargins({ from: now - length, to: now }, 0);
}

/** How far one can zoom and pan: past the history, but never so far as to lose it. */
export function rangeLimits(whole: TimeRange, current: TimeRange): TimeRange {
  const from = whole.from - Math.max(lengthOf(whole), 7 * DAY);
  const to = whole.to + lengthOf(current) / 10;
  return { from: Math.round(Math.min(from, current.from)), to: Math.round(to) };
}
