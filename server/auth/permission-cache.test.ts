import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { PermissionCache } from './permission-cache';

const ALLOWED = { result: [{ group: '*', kind: '*', namespace: '*' }] };
const never = () => new Promise(() => {});
const pass = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);
let cache;

beforeEach(() => {
  vi.useFakeTimers();
  cache = new PermissionCache(30_000);
});
afterEach(() => vi.useRealTimers());

it('asks once for many requests, and renews without making anyone wait', async () => {
  const ask = vi.fn().mockResolvedValueOnce(ALLOWED).mockImplementation(never);
  await Promise.all([cache.get('ana', ask), cache.get('ana', ask)]);
  await pass(29);
  await cache.get('ana', ask);
  expect(ask).toHaveBeenCalledTimes(1);
  await pass(2);
  expect(await cache.get('ana', ask)).toBe(ALLOWED);
  expect(ask).toHaveBeenCalledTimes(2);
});

it('denies rather than use an answer of twice that age', async () => {
  await cache.get('ana', async () => ALLOWED);
  await pass(60);
  const answer = cache.get('ana', never);
  await pass(5);
  expect(await answer).toEqual({ why: 'the check is still under way' });
});

it('tries again soon after a failure, and does not wait for that', async () => {
  await cache.get('ana', async () => ({ why: 'down' }));
  await pass(3);
  expect(await cache.get('ana', async () => pass(0).then(() => ALLOWED))).toEqual({ why: 'down' });
  await pass(0);
  expect(await cache.get('ana', never)).toBe(ALLOWED);
});
