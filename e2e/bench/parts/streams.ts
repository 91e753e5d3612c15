import {
  activityQuery,
  inboxQuery,
  kindsQuery,
  resourceQuery,
  resourcesQuery,
  sourcesQuery,
  timelineQuery,
} from '@/components/api/queries';
import { timeReadsDuring } from '../api-reads';
import type { Bench } from '../bench';
import { launchJudged } from '../launch';
import { bareDelays } from '../load/churn';
import type { Write } from '../load/churn';
import { flap, flappingWidgets } from '../load/flapping';
import { OpenPage, shownAt } from '../load/open-page';
import type { Heard, PageQuery } from '../load/open-page';
import { nameOf } from '../load/widgets';
import { cpuSeconds, percentile, secondsSince, upTo, waitFor } from '../measure';
import type { Figure } from '../report';

const EVERY_PAGE = [kindsQuery(), sourcesQuery()];
const OVERVIEW = [inboxQuery({ limit: 40 }), ...EVERY_PAGE];
const LIST = [
  resourcesQuery({ limit: 1 }),
  resourcesQuery({ offset: 0, limit: 50 }),
  ...EVERY_PAGE,
];

function pageOf(id: string): PageQuery[] {
  return [resourceQuery(id), timelineQuery(id), activityQuery(id), sourcesQuery()];
}

function heardAt({ heard }: OpenPage, id: string | undefined, write: Write): number {
  const namesIt = ({ at, resources }: Heard): boolean =>
    at > write.at && (resources?.some((named) => named === id) ?? true);
  return heard.find(namesIt)?.at ?? Infinity;
}

async function onceAllFinite(what: string, measure: () => number[]): Promise<number[]> {
  await waitFor(what, () => measure().every(Number.isFinite));
  return measure();
}

/** A third each of the pages are the overview, the list, and that of a Widget of their own. */
export async function* streams(bench: Bench): AsyncIterable<Figure> {
  const crosscheck = await launchJudged(bench);
  const ids = new Map<number, string>();
  for (const index of flappingWidgets(bench)) ids.set(index, await crosscheck.idOf(nameOf(index)));
  const pages = upTo(bench.scaled(200, 3)).map(() => new OpenPage(crosscheck.process.url));
  const byWidget = new Map<number, OpenPage>();
  for (const [turn, page] of pages.entries()) {
    bench.defer(() => page.close());
    const index = 2 * Math.floor((turn * ids.size) / pages.length);
    const usual = [OVERVIEW, LIST][turn % 3];
    await page.open(usual ?? pageOf(ids.get(index) ?? ''));
    if (!usual) byWidget.set(index, page);
  }

  const [began, cpuBefore] = [performance.now(), cpuSeconds(crosscheck.process.pid)];
  const writing = flap(bench);
  const answers = await timeReadsDuring(crosscheck, ['resources', 'inbox'], writing);
  const writes = await writing;
  const seconds = secondsSince(began);
  const cpu = cpuSeconds(crosscheck.process.pid) - cpuBefore;
  const fetches = pages.reduce((sum, page) => sum + page.fetches, 0);

  const toStreams = await onceAllFinite('every stream to tell of every write', () =>
    pages.flatMap((page) =>
      writes.map((write) => heardAt(page, ids.get(write.index), write) - write.at),
    ),
  );
  const toOpenWidgets = writes.filter(({ index }) => byWidget.has(index));
  const toPages = await onceAllFinite('every page to show its writes', () =>
    toOpenWidgets.map(
      ({ index, serial, at }) => shownAt(byWidget.get(index)?.sightings ?? [], serial) - at,
    ),
  );
  const [failure] = pages.flatMap(({ failures }) => failures);
  if (failure) throw new Error('A page could not fetch', { cause: failure });

  const behind = (work: string, delays: number[], of: Write[]): Figure => ({
    work: `${work}, p99 less the bare watcher’s`,
    value: percentile(delays, 99) - percentile(bareDelays(of), 99),
    unit: 'ms',
    atMost: 250,
  });
  yield behind(`a write to ${pages.length} streams`, toStreams, writes);
  yield behind('a write to its resource’s page among them', toPages, toOpenWidgets);
  yield { work: 'answers that the pages fetch', value: fetches / seconds, unit: 'a second' };
  yield { work: 'our CPU meanwhile', value: (100 * cpu) / seconds, unit: '% of a core' };
  const answer = percentile([...answers.values()].flat(), 95);
  yield { work: 'the API meanwhile, p95', value: answer, unit: 'ms' };
}
