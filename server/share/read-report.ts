import type { Filter } from '@/lib/api/queries';
import { formatTime } from '@/lib/model/time';
import { reportOfSnapshot } from '@/lib/share/report';
import type { Report } from '@/lib/share/report';
import type { View } from '@/lib/timeline/view';
import { leftOutOf } from '@/server/store/scope';
import type { Reader } from '@/server/web/reader';

const MOST_ACTIVITY = 1000;
const MOST_PROBLEMS = 100;

export async function readResourceReport(
  { store, scope }: Reader,
  id: string,
  view: View,
): Promise<Report | undefined> {
  const range = view.range && { from: formatTime(view.range.from), to: formatTime(view.range.to) };
  const [resource, timeline, lines] = await Promise.all([
    store.resource(scope, id),
    store.timeline(scope, id, { ...range }),
    store.activity(scope, id, { ...range, limit: MOST_ACTIVITY }),
  ]);
  if (!resource || !timeline || !lines) return undefined;
  const content = { resource, timeline, activity: lines.activity, object: null };
  return { type: 'resource', takenAt: Date.parse(timeline.now), note: '', content, view };
}

/** With next to no history, which a title and a description do not need. */
export function readVerdictReport(reader: Reader, id: string): Promise<Report | undefined> {
  const now = Date.now();
  return readResourceReport(reader, id, { range: { from: now, to: now } });
}

export async function readViewReport({ store, scope }: Reader, filter: Filter): Promise<Report> {
  const [{ problems }, { total }] = await Promise.all([
    store.inbox(scope, { ...filter, limit: MOST_PROBLEMS }),
    store.resources(scope, { ...filter, limit: 1, sort: 'worst' }),
  ]);
  const content = { filter, problems, total, worst: [], leftOut: leftOutOf(scope) };
  return { type: 'view', takenAt: Date.now(), note: '', ...content };
}

export async function readSnapshotReport(
  { store, scope }: Reader,
  id: string,
): Promise<Report | undefined> {
  const snapshot = await store.snapshot(scope, id);
  return snapshot && reportOfSnapshot(snapshot);
}
