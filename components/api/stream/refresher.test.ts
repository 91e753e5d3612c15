import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ByteBudget } from './byte-budget';
import { Refresher } from './refresher';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const change = (topics, resources = []) => ({ sequence: 1, topics, resources });

function watch(meta, { bytes = 0, takes = 0 } = {}) {
  const client = new QueryClient();
  const budget = new ByteBudget();
  const queryFn = vi.fn(async () => {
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

test('under churn it pulls less than 50 KB a second, and keeps refreshing', async () => {
  const bytes = 20_000;
  const { refresher, queryFn } = watch({ topics: ['resources'] }, { bytes, takes: 10 });
  setInterval(() => refresher.note(change(['resources'])), 20);
  await vi.advanceTimersByTimeAsync(10_000);
  const perSecond = (queryFn.mock.calls.length * bytes) / 10;
  expect(perSecond).toBeLessThan(50_000);
  expect(perSecond).toBeGreaterThan(25_000);
});
