import { expect, it } from 'vitest';
import { DEFAULT_TUNING } from '../tuning';
import { RateLimits } from './rate-limits';

const FULL_PACE = { requests: 200, lists: 8, gets: 8 };

const limitsOf = ({ requests, lists, gets }) => ({
  requests: requests.rate,
  lists: lists.concurrency,
  gets: gets.concurrency,
});

function after(latencies) {
  const throttle = new RateLimits(DEFAULT_TUNING);
  for (const latency of latencies) throttle.recordLatency(latency);
  return limitsOf(throttle);
}

const many = (latency) => Array(9).fill(latency);

it.each([
  ['quick answers', many(900), FULL_PACE],
  ['one slow kind', [...many(50), 60_000, 60_000], FULL_PACE],
  ['answers of two seconds', many(2000), { requests: 50, lists: 2, gets: 2 }],
  ['answers of a minute', many(60_000), { requests: 4, lists: 1, gets: 1 }],
  ['a recovery', [...many(60_000), ...many(50)], FULL_PACE],
])('sets its limits after %s', (_, latencies, limits) => {
  expect(after(latencies)).toEqual(limits);
});

it('asks less of a server that sheds load', () => {
  const throttle = new RateLimits(DEFAULT_TUNING);
  for (let count = 0; count < 5; count++) throttle.recordRejection();
  expect(limitsOf(throttle)).toEqual({ requests: expect.closeTo(200 / 9), lists: 1, gets: 1 });
});
