import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ByteBudget } from './byte-budget';
import { Refresher } from './refresher';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const change = (topics, resources = []) => ({ sequence: 1, topics, resources });

function watch(meta, answers = {}, budget = new ByteBudget()) {
  const client = new QueryClient();
  const queryFn = vi.fn(async () => {
    const { bytes = 0, takes = 0 } = answers;
    await new Promise((resolve) => setTimeout(resolve, takes));
    budget.spend(bytes);
    return 'answer';
  });
  const options = { queryKey: ['route'], queryFn, meta, staleTime: Infinity, initialData: 'first' };
  new QueryObserver(client, options).subscribe(() => undefined);
  return { refresher: new Refresher(client, budget), queryFn };
}

test.each([
  [change(['mutes']), 1],
  [change(['resources'], ['mine']), 1],
  [change(['resources'], null), 1],
  [change(['resources'], ['other']), 0],
])('after a quiet time, %j causes %i fetches at once', async (told, fetches) => {
  const { refresher, queryFn } = watch({ topics: ['mutes'], resource: 'mine' });
  refresher.note(told);
  await vi.advanceTimersByTimeAsync(0);
  expect(queryFn).toHaveBeenCalledTimes(fetches);
});

test('a change during a fetch causes another, after it', async () => {
  const { refresher, queryFn } = watch({ topics: ['mutes'] }, { takes: 1000 });
  refresher.note(change(['mutes']));
  await vi.advanceTimersByTimeAsync(500);
  refresher.note(change(['mutes']));
  await vi.advanceTimersByTimeAsync(400);
  expect(queryFn).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(5000);
  expect(queryFn).toHaveBeenCalledTimes(2);
});

/** How often it fetches in ten seconds of a change each tenth of a second. */
async function fetchesUnder(told, { refresher, queryFn }) {
  queryFn.mockClear();
  const churn = setInterval(() => refresher.note(told), 100);
  await vi.advanceTimersByTimeAsync(10_000);
  clearInterval(churn);
  return queryFn.mock.calls.length;
}

test.each([{ topics: ['resources'] }, { topics: [], resource: 'mine' }])(
  'under churn, %j pulls less than 25 KB a second, and keeps refreshing',
  async (meta) => {
    const bytes = 10_000;
    const watched = watch(meta, { bytes, takes: 10 });
    const perSecond = ((await fetchesUnder(change(['resources'], null), watched)) * bytes) / 10;
    expect(perSecond).toBeLessThan(25_000);
    expect(perSecond).toBeGreaterThan(15_000);
  },
);

test.each([
  ['mine', 100],
  ['row', 100],
  ['other', 5],
])('under changes to %s, what seldom depends on others is fetched %i times', async (id, times) => {
  const meta = { topics: [], seldom: ['resources'], resource: 'mine', rows: () => ['row'] };
  expect(await fetchesUnder(change(['resources'], [id]), watch(meta))).toBe(times);
});

test('a change that had to wait is fetched, though no other follows', async () => {
  const { refresher, queryFn } = watch({ topics: [], seldom: ['resources'] });
  refresher.note(change(['resources']));
  refresher.note(change(['resources']));
  await vi.advanceTimersByTimeAsync(2000);
  expect(queryFn).toHaveBeenCalledTimes(2);
});

test('the open resource does not wait for a budget that others use up', async () => {
  const watched = watch({ topics: ['kinds'], resource: 'mine' }, { bytes: 10_000 });
  const fetches = await fetchesUnder(change(['kinds']), watched);
  await vi.advanceTimersByTimeAsync(10);
  watched.refresher.note(change(['resources'], ['mine']));
  expect(watched.queryFn).toHaveBeenCalledTimes(fetches + 1);
});

test('it asks less of a server that slows down, but not of one that is far away', async () => {
  const answers = { takes: 80 };
  const watched = watch({ topics: ['kinds'] }, answers);
  expect(await fetchesUnder(change(['kinds']), watched)).toBe(100);
  answers.takes = 180;
  expect(await fetchesUnder(change(['kinds']), watched)).toBeLessThan(15);
});

test('it asks less of a server that is busy from the start', async () => {
  const watched = watch({ topics: ['kinds'] }, { takes: 1000 });
  expect(await fetchesUnder(change(['kinds']), watched)).toBe(2);
});

test('an answer is fetched in the end, though a resource in another tab uses up the budget', async () => {
  const budget = new ByteBudget();
  const busy = watch({ topics: [], resource: 'mine' }, { bytes: 10_000 }, budget);
  const overview = watch({ topics: ['findings'] }, {}, budget);
  await fetchesUnder(change(['resources'], ['mine']), busy);
  overview.refresher.note(change(['findings']));
  await fetchesUnder(change(['resources'], ['mine']), busy);
  expect(overview.queryFn).toHaveBeenCalledTimes(1);
});
