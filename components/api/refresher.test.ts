import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Refresher } from './refresher';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const change = (topics, resources = []) => ({ sequence: 1, topics, resources });

function watch(meta, { takes = 0 } = {}) {
  const client = new QueryClient();
  const queryFn = vi.fn(async () => {
    await new Promise((resolve) => setTimeout(resolve, takes));
    return 'answer';
  });
  const options = { queryKey: ['route'], queryFn, meta, staleTime: Infinity, initialData: 'first' };
  new QueryObserver(client, options).subscribe(() => undefined);
  return { refresher: new Refresher(client), queryFn };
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
  await vi.advanceTimersByTimeAsync(10_000);
  expect(queryFn).toHaveBeenCalledTimes(2);
});

test.each([
  ['the open resource', ['mine'], 0, 100],
  ['anything else', ['other'], 0, 10],
  ['anything else, from a slow server', ['other'], 500, 2],
])('in ten seconds of constant change to %s', async (_, ids, takes, fetches) => {
  const { refresher, queryFn } = watch({ topics: ['resources'], resource: 'mine' }, { takes });
  const churn = setInterval(() => refresher.note(change(['resources'], ids)), 100);
  await vi.advanceTimersByTimeAsync(10_000);
  clearInterval(churn);
  expect(queryFn).toHaveBeenCalledTimes(fetches);
});

test('a change that had to wait is fetched, though no other follows', async () => {
  const { refresher, queryFn } = watch({ topics: ['resources'] });
  refresher.note(change(['resources']));
  refresher.note(change(['resources']));
  await vi.advanceTimersByTimeAsync(2000);
  expect(queryFn).toHaveBeenCalledTimes(2);
});
