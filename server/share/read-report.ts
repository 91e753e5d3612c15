import type { Filter } from '@/lib/api/queries';
import { formatTime } from '@/lib/model/time';
import { reportOfSnapshot, reportOfView, wholeProblemIn } from '@/lib/share/report';
import type { Report } from '@/lib/share/report';
import type { View } from '@/lib/timeline/view';
import { leftOutOf } from '@/server/store/scope';
import type { Scope } from '@/server/store/scope';
import type { StoreReader } from '@/server/store/store';

interface Reader {
  store: StoreReader;
  scope: Scope;
}

const MOST_ACTIVITY = 1000;
const MOST_PROBLEMS = 100;

export async function readResourceReport(
  { store, scope }: Reader,
  id: string,
  view: View,
): Promise<Report | undefined> {
  const range = view.range && { from: formatTime(view.range.from), to: formatTime(view.range.to) };
  const [resource, inRange, atPresent, lines] = await Promise.all([
    store.resource(scope, id),
    store.timeline(scope, id, { ...range }),
    // A range that has ended does not tell whether the cluster is still being watched.
    range && store.timeline(scope, id, { from: formatTime(Date.now()) }),
    store.activity(scope, id, { ...range, limit: MOST_ACTIVITY }),
  ]);
  if (!resource || !inRange || !lines) return undefined;
  const timeline = { ...inRange, gaps: [...inRange.gaps, ...(atPresent?.gaps ?? [])] };
  const content = { resource, timeline, activity: lines.activity, object: null };
  return { type: 'resource', takenAt: Date.parse(timeline.now), note: '', content, view };
}

/** With next to no history, which a title and a description do not need. */
export function readVerdictReport(reader: Reader, id: string): Promise<Report | undefined> {
  const now = Date.now();
  return readResourceReport(reader, id, { range: { from: now, to: now } });
}

export async function readViewReport({ store, scope }: Reader, filter: Filter): Promise<Report> {
  const problem = wholeProblemIn(filter);
  const [inbox, { total }, sources, diagnosis] = await Promise.all([
    store.inbox(scope, { ...filter, limit: MOST_PROBLEMS }),
    store.resources(scope, { ...filter, limit: 1, sort: 'worst' }),
    store.sources(scope),
    problem ? store.problem(scope, problem) : undefined,
  ]);
  return reportOfView(
    { filter, inbox, total, sources, leftOut: leftOutOf(scope), diagnosis },
    Date.now(),
  );
}

export async function readSnapshotReport(
  { store, scope }: Reader,
  id: string,
): Promise<Report | undefined> {
  const snapshot = await store.snapshot(scope, id);
  return snapshot && reportOfSnapshot(snapshot);
}
