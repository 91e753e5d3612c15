import { expect, it, onTestFinished, vi } from 'vitest';
import { startMockReceiver } from '@/e2e/lab/mock-receiver';
import { alertsSchema } from '@/server/config/alerts-config';
import { Endpoint } from './endpoint';

function endpointAt(url, token?) {
  vi.stubEnv('RECEIVER_URL', url);
  vi.stubEnv('RECEIVER_TOKEN', token);
  const tokenSource = token && { env: 'RECEIVER_TOKEN' };
  return new Endpoint({ name: 'team', url: { env: 'RECEIVER_URL' }, token: tokenSource });
}

async function mockForTest() {
  const mock = await startMockReceiver();
  onTestFinished(mock.stop);
  return mock;
}

it("sends a URL's login, or a token", async () => {
  const mock = await mockForTest();
  await endpointAt(mock.url.replace('//', '//ann:p%40ss@')).post({});
  await endpointAt(mock.url, 'sesame\n').post({});
  const sent = mock.requests.map(({ headers }) => headers.authorization);
  expect(sent).toEqual([`Basic ${btoa('ann:p@ss')}`, 'Bearer sesame']);
});

it('follows no redirect, and reads a date in Retry-After', async () => {
  const mock = await mockForTest();
  const date = new Date(Date.now() + 3_600_000).toUTCString();
  mock.refusals.push({ status: 307, headers: { location: mock.url, 'retry-after': date } });
  const error = await endpointAt(mock.url)
    .post({})
    .catch((cause) => cause);
  expect(error.message).toBe('it answered 307');
  expect(error.retryAfter).toBeGreaterThan(3_000_000);
});

it('names the fault, and never the URL or token', async () => {
  expect(() => endpointAt('')).toThrow(/team is missing: RECEIVER_URL/);
  expect(() => endpointAt('hooks/hush')).toThrow(/^the URL of .* is not an http or https URL$/);
  const mock = await mockForTest();
  await expect(endpointAt(mock.url, 'a\nhush').post({})).rejects.toThrow(
    /^it cannot be reached \(\w+\)$/,
  );
});

const receiver = { name: 'team', type: 'slack', url: { env: 'A' } };
it.each([
  [[{ ...receiver, url: 'https://hooks.example/hush' }], /file: PATH/],
  [[{ ...receiver, url: { env: 'A', file: 'b' } }], /file: PATH/],
  [[{ ...receiver, for: 'soon' }], /duration/],
  [[{ ...receiver, match: { labels: 'a==b==c' } }], /selector/],
  [[receiver, receiver], /same name/],
])('refuses the receivers %j', (receivers, message) => {
  expect(() => alertsSchema.parse({ receivers })).toThrow(message);
});
