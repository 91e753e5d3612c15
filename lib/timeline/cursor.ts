import type { ObjectQuery } from '@/lib/api/queries';
import type { ApiEvidence, ApiRevision } from '@/lib/api/resource';
import { formatTime, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Chart, Gap, Lane, Stretch } from './chart';
import type { TimeRange } from './range';
import { countBefore } from './search';
import type { View } from './view';

/** With the message that it had at that time. */
export function stretchAt(stretches: Stretch[], time: Time): Stretch | undefined {
  const latest = stretches[countBefore(stretches, ({ from }) => from <= time) - 1];
  if (!latest || time >= latest.to) return undefined;
  const earlier = latest.earlier?.find(({ until }) => time < until);
  return earlier ? { ...latest, message: earlier.message } : latest;
}

export function gapAt({ unobserved }: Chart, time: Time): Gap | undefined {
  return unobserved.find(({ from, to }) => from <= time && time < to);
}

/** Asks by number where it can, so that moving the cursor within one revision fetches nothing. */
export function objectQueryAt(revisions: ApiRevision[], view: View): ObjectQuery {
  const { cursor = Infinity } = view;
  const inForce = revisions[countBefore(revisions, ({ at }) => Date.parse(at) <= cursor) - 1];
  const revision = view.revision ?? inForce?.number;
  if (revision !== undefined) return { revision };
  return view.cursor === undefined ? {} : { at: formatTime(cursor) };
}

/**
 * The revision that a piece of evidence tells of. Kubernetes stamps whole seconds, so several can
 * share its time. The evidence then names the writer or the field, or else is about the spec.
 */
export function revisionOf(
  { source, at, text }: ApiEvidence,
  revisions: ApiRevision[],
): number | undefined {
  if (source !== 'history') return undefined;
  const secondOf = (time: string): number => Math.floor(Date.parse(time) / SECOND);
  const fit = ({ writer, fields }: ApiRevision): number =>
    4 * Number(!!writer.name && text.split(/[\s()]|'s/).includes(writer.name)) +
    2 * Number(fields.some((field) => text.includes(field))) +
    Number(fields.some((field) => field.startsWith('spec')));
  const candidates = revisions.filter((revision) => secondOf(revision.at) === secondOf(at));
  return candidates.sort((a, b) => fit(a) - fit(b)).at(-1)?.number;
}

function itemsOf(lane: Lane): TimeRange[] {
  return lane.shape === 'stretches' ? lane.stretches : lane.occurrences;
}

/** Every time at which something began or ended, oldest first: the stops of the keyboard. */
export function momentsOf({ lanes }: Chart): Time[] {
  const edges = lanes.flatMap(itemsOf).flatMap(({ from, to }) => [from, to]);
  return [...new Set(edges.filter(Number.isFinite))].sort((a, b) => a - b);
}

export function momentBefore(moments: Time[], time: Time): Time | undefined {
  return moments[countBefore(moments, (moment) => moment < time) - 1];
}

export function momentAfter(moments: Time[], time: Time): Time | undefined {
  return moments[countBefore(moments, (moment) => moment <= time)];
}

/** A pointer cannot hit a millisecond, so a click near a moment means that moment. */
export function snap(moments: Time[], time: Time, reach: number): Time {
  const distance = (moment: Time): number => Math.abs(moment - time);
  const near = [momentBefore(moments, time + 1), momentAfter(moments, time)]
    .filter((moment) => moment !== undefined)
    .filter((moment) => distance(moment) <= reach);
  return near.sort((a, b) => distance(a) - distance(b))[0] ?? time;
}
