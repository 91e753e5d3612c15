import { afterAll, beforeAll, expect, it } from 'vitest';
import { startControlPlane } from '@/e2e/lab/control-plane/control-plane';
import { SECOND } from '@/lib/model/time';
import { isListOf, isWatchOf, watchCluster } from '../testing/watched-cluster';
import { DEFAULT_TUNING } from '../tuning';

const BOOKMARK = `${JSON.stringify({ type: 'BOOKMARK', object: { metadata: {} } })}\n`;
const isCheck = ({ query }) => query.get('timeoutSeconds') === '1';
const checksOf = (proxy, plural) => proxy.requests.filter(isWatchOf(plural)).filter(isCheck);

let cluster, widgets;

function watchWith(fault, tuning) {
  return watchCluster(cluster, {
    prepare: (proxy) => proxy.inject({ when: isWatchOf('widgets'), ...fault }),
    tuning: { watchSilence: 300, watchCheck: SECOND, ...tuning },
  });
}

beforeAll(async () => {
  cluster = await startControlPlane();
  widgets = await cluster.api.createCrd({ group: 'shop.example.com', kind: 'Widget' });
  await cluster.api.create(widgets.object('first'));
  await cluster.api.untilWatchable(widgets);
});
afterAll(() => cluster?.stop());

it('gives a deaf watch and a silent connection less than 90 s', () => {
  const { watchSilence, watchCheck, watchGrace, watchTimeoutWithoutPing } = DEFAULT_TUNING;
  const { probeInterval, probeTimeout } = DEFAULT_TUNING;
  expect(watchSilence + watchCheck + watchGrace).toBeLessThan(90 * SECOND);
  expect(2 * watchTimeoutWithoutPing + watchGrace).toBeLessThan(90 * SECOND);
  expect(probeInterval + 2 * probeTimeout).toBeLessThan(90 * SECOND);
});

it('resumes a watch that went deaf, with no new list and no alarm', async () => {
  const { mirror, proxy } = await watchWith({ times: 1, hang: true });
  await cluster.api.create(widgets.object('unheard'));
  await expect.poll(() => mirror.seen('unheard')).toBeDefined();
  expect(proxy.requests.filter(isListOf('widgets'))).toHaveLength(1);
  expect(mirror.states('Widget')).toEqual(['pending', 'listed']);
});

it('is failing from when it last heard, for as long as every watch is deaf', async () => {
  const { mirror, proxy } = await watchWith({ times: 3, hang: true }, { watchGrace: 1500 });
  await expect.poll(() => mirror.coverage('Widget')).toBe('failing');
  await expect.poll(() => mirror.coverage('Widget')).toBe('listed');
  const [, , failing, mended] = mirror.all('coverage').filter(({ kind }) => kind === 'Widget');
  const watches = proxy.requests.filter(isWatchOf('widgets'));
  expect(failing.at).toBeLessThanOrEqual(watches[0].at);
  expect(mended.at).toBeGreaterThan(watches[3].at);
});

it('asks nothing more while bookmarks come', async () => {
  const answer = (_, response) => {
    const timer = setInterval(() => response.write(BOOKMARK), 20);
    response.once('close', () => clearInterval(timer));
  };
  const { proxy } = await watchWith({ answer }, { watchSilence: SECOND });
  // Events have no bookmarks.
  await expect.poll(() => checksOf(proxy, 'events').length).toBeGreaterThan(1);
  expect(proxy.requests.filter(isWatchOf('widgets'))).toHaveLength(1);
});

it('lets empty kinds wait their turn, and not a kind that has objects', async () => {
  // The API server may write an Event about its own Service as it starts.
  for (const event of await cluster.api.list({ apiVersion: 'v1', kind: 'Event' })) {
    await cluster.api.delete(event);
  }
  const tuning = { emptyWatchChecksPerSecond: 0.001 };
  const { proxy } = await watchWith({}, tuning);
  await expect.poll(() => checksOf(proxy, 'widgets').length).toBeGreaterThan(1);
  expect(checksOf(proxy, 'events')).toEqual([]);
});
