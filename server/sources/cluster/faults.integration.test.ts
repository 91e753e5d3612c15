import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startControlPlane } from '@/e2e/lab/control-plane/control-plane';
import { HOUR, MINUTE } from '@/lib/model/time';
import { describeVersion } from './testing/mirror';
import { isListOf, isWatchOf, startSource, watchCluster } from './testing/watched-cluster';

const group = 'shop.example.com';
const isAboutWidgets = ({ path }) => path.endsWith('/widgets');
const errorEvent = (code) => ({ status: 200, body: { type: 'ERROR', object: { code } } });
const states = (mirror) => [...new Set(mirror.all('connection').map(({ state }) => state))];
const firstStale = (mirror) => mirror.all('connection').find(({ state }) => state === 'stale');

let cluster, api, widgets, gadgets;

async function expectConvergence(mirror, kind = widgets) {
  const actual = (await api.list(kind)).map(describeVersion).sort();
  await expect.poll(() => mirror.versions(kind.kind)).toEqual(actual);
  await expect.poll(() => [mirror.state, mirror.coverage(kind.kind)]).toEqual(['live', 'listed']);
}

async function untilWatching(proxy, plural = 'widgets') {
  await expect.poll(() => proxy.requests.findLast(isWatchOf(plural))?.isAnswered).toBe(true);
}

beforeAll(async () => {
  cluster = await startControlPlane();
  api = cluster.api;
  widgets = await api.createCrd({ group, kind: 'Widget' });
  gadgets = await api.createCrd({ group, kind: 'Gadget' });
  await api.createNamespace('north');
  await Promise.all(['a', 'b', 'c'].map((name) => api.apply(widgets.object(name))));
  await Promise.all([widgets, gadgets].map((kind) => api.untilWatchable(kind)));
});
afterAll(() => cluster?.stop());

describe('the link', () => {
  it('is stale while the server is down at the start, and then live', async () => {
    const { mirror, proxy } = await startSource(cluster, { prepare: ({ link }) => link.refuse() });
    await expect.poll(() => firstStale(mirror)?.why).toContain(`cannot reach ${proxy.url}`);
    proxy.link.restore();
    await expectConvergence(mirror);
  });

  it('resumes after a cut with no new list and no alarm', async () => {
    const { mirror, proxy } = await watchCluster(cluster);
    await untilWatching(proxy);
    proxy.link.cut();
    await api.apply(widgets.object('after-cut'));
    await expectConvergence(mirror);
    expect(proxy.requests.filter(isListOf('widgets'))).toHaveLength(1);
    expect(states(mirror)).toEqual(['connecting', 'live']);
  });

  it.each([
    ['PING', { tuning: { pingInterval: 150, probeInterval: HOUR } }, 280],
    [
      'a probe, over HTTP/1.1',
      { http2: false, tuning: { probeInterval: 100, probeTimeout: 1500 } },
      1400,
    ],
  ])(
    'finds a silent connection by %s, and is stale from when it fell silent',
    async (_, setup, leastWait) => {
      const { mirror, proxy } = await watchCluster(cluster, setup);
      await untilWatching(proxy);
      proxy.link.silence();
      const silentFrom = Date.now();
      await api.apply(widgets.object('in-silence', { spec: { silentFrom } }));
      await expect.poll(() => mirror.state).toBe('stale');
      // Noticing takes at least that long, and a busy machine only makes it longer.
      expect(Date.now() - firstStale(mirror).at).toBeGreaterThan(leastWait);
      proxy.link.restore();
      proxy.link.cut();
      await expectConvergence(mirror);
    },
  );

  it('is live again only after it has made up for the gap, and lets one probe do the knocking', async () => {
    const doomed = await api.apply(widgets.object('doomed'));
    const { mirror, proxy } = await watchCluster(cluster);
    await untilWatching(proxy);
    const mend = proxy.inject({ when: () => true, status: 503 });
    proxy.link.cut();
    await expect.poll(() => mirror.state).toBe('stale');
    await api.delete(doomed);
    const probes = () => proxy.requests.filter(({ path }) => path === '/version').length;
    await expect.poll(probes).toBeGreaterThan(5);
    const [asked, probed] = [proxy.requests.length, probes()];
    await expect.poll(probes).toBeGreaterThan(probed + 2);
    expect(proxy.requests.length - asked).toBe(probes() - probed);

    proxy.inject({ when: isWatchOf('widgets'), times: 1, ...errorEvent(410) });
    proxy.inject({ when: isListOf('widgets'), delay: 400 });
    mend();
    await expect.poll(() => mirror.state).toBe('live');
    expect(mirror.observations.slice(-2).map(({ type }) => type)).toEqual(['gone', 'connection']);
    expect(mirror.states('Widget')).toEqual(['pending', 'listed']);
  });

  it("follows the cluster's clock, and warns when it is minutes off", async () => {
    const prepare = (proxy) => (proxy.clockOffset = -10 * MINUTE);
    const { source, mirror } = await watchCluster(cluster, { prepare });
    await api.apply(widgets.object('skewed'));
    await expect.poll(() => mirror.seen('skewed')).toBeDefined();
    for (const time of [source.now(), mirror.seen('skewed').at]) {
      expect(Math.round((time - Date.now()) / MINUTE)).toBe(-10);
    }
    expect(mirror.all('warning')).toMatchObject([{ text: expect.stringContaining('10m behind') }]);
  });

  it('is stale from when the machine fell asleep, before its clock moves on', async () => {
    let slept = 0;
    const tuning = { wallClock: () => Date.now() + slept };
    const { source, mirror, proxy } = await watchCluster(cluster, { tuning });
    const fellAsleep = Date.now();
    slept = proxy.clockOffset = HOUR;
    expect(source.now()).toBeLessThanOrEqual(fellAsleep);
    await expect.poll(() => firstStale(mirror)?.why).toContain('asleep');
    expect(firstStale(mirror).at).toBeLessThanOrEqual(fellAsleep);
    await expectConvergence(mirror);
    expect(source.now()).toBeGreaterThan(fellAsleep + 59 * MINUTE);
  });
});

describe('one kind', () => {
  it.each([
    ['a status', { status: 410 }],
    ['an event', errorEvent(410)],
  ])('lists again after 410 as %s, and sends only the difference', async (_, gone) => {
    const [deleted, reborn] = await Promise.all(
      ['deleted', 'reborn'].map((name) => api.apply(widgets.object(name))),
    );
    const prepare = (proxy) => proxy.inject({ when: isWatchOf('widgets'), times: 1, hang: true });
    const { mirror, proxy } = await watchCluster(cluster, { prepare });
    await untilWatching(proxy);
    const before = mirror.observations.length;
    await api.delete(deleted);
    await api.delete(reborn);
    const { metadata } = await api.apply(widgets.object('reborn'));
    proxy.inject({ when: isWatchOf('widgets'), times: 1, ...gone });
    proxy.endWatches();

    await expectConvergence(mirror);
    expect(mirror.observations.slice(before)).toMatchObject([
      { type: 'gap', kind: 'Widget' },
      { type: 'gone', uid: reborn.metadata.uid },
      { type: 'object', at: undefined, object: { metadata: { uid: metadata.uid } } },
      { type: 'gone', uid: deleted.metadata.uid },
    ]);
  });

  it('begins a list again when its continue token has expired', async () => {
    const when = (request) => isAboutWidgets(request) && request.query.has('continue');
    const prepare = (proxy) => proxy.inject({ when, times: 1, status: 410 });
    const { mirror } = await watchCluster(cluster, { prepare, tuning: { pageSize: 2 } });
    await expectConvergence(mirror);
    expect(mirror.sightings('a')).toHaveLength(1);
    expect(mirror.all('gone')).toEqual([]);
  });

  it('resumes from a bookmark', async () => {
    const body = { type: 'BOOKMARK', object: { metadata: { resourceVersion: '1' } } };
    const prepare = (proxy) =>
      proxy.inject({ when: isWatchOf('widgets'), times: 1, status: 200, body });
    const { proxy } = await watchCluster(cluster, { prepare });
    const second = () => proxy.requests.filter(isWatchOf('widgets'))[1]?.query;
    await expect.poll(() => second()?.get('resourceVersion')).toBe('1');
    expect(second().get('allowWatchBookmarks')).toBe('true');
  });

  it('waits as long as a 429 says', async () => {
    const fault = {
      when: isListOf('widgets'),
      times: 1,
      status: 429,
      headers: { 'retry-after': '1' },
    };
    const { proxy } = await watchCluster(cluster, { prepare: (proxy) => proxy.inject(fault) });
    const [first, second] = proxy.requests.filter(isListOf('widgets'));
    expect(second.at - first.at).toBeGreaterThan(990);
  });

  it.each([403, 404, 500])('does not believe a single %i', async (status) => {
    const prepare = (proxy) => proxy.inject({ when: isListOf('widgets'), times: 1, status });
    const { mirror } = await watchCluster(cluster, { prepare });
    expect(mirror.states('Widget')).toEqual(['pending', 'listed']);
  });

  it.each([
    ['500', { status: 500 }],
    ['404', { status: 404 }],
    ['an error in every watch', errorEvent(500)],
    ['a stray answer from a proxy', { status: 200, body: { hello: 'world' } }],
  ])(
    'is failing under %s, backs off, deletes nothing and leaves the others alone',
    async (name, fault) => {
      const { mirror, proxy } = await watchCluster(cluster);
      await untilWatching(proxy);
      proxy.inject({ when: isWatchOf('widgets'), times: 1, status: 410 });
      const mend = proxy.inject({ when: isAboutWidgets, ...fault });
      proxy.endWatches();
      await expect.poll(() => mirror.coverage('Widget')).toBe('failing');
      const asked = proxy.requests.filter(isAboutWidgets).length;
      await expect
        .poll(() => proxy.requests.filter(isAboutWidgets).length)
        .toBeGreaterThan(asked + 1);
      const [earlier, later] = proxy.requests.filter(isAboutWidgets).slice(-2);
      expect(later.at - earlier.at).toBeGreaterThan(150);

      await api.apply(gadgets.object('unharmed', { spec: { name } }));
      await expectConvergence(mirror, gadgets);
      expect(mirror.all('gone')).toEqual([]);
      expect(states(mirror)).toEqual(['connecting', 'live']);
      mend();
      await expectConvergence(mirror);
    },
  );

  it('gives up a watch that outlives its timeout, and says since when it was deaf', async () => {
    const prepare = (proxy) => proxy.inject({ when: isWatchOf('widgets'), times: 1, hang: true });
    const tuning = { watchTimeout: 500, watchGrace: 1000 };
    const { mirror } = await watchCluster(cluster, { prepare, tuning });
    await api.apply(widgets.object('unheard'));
    await expectConvergence(mirror);
    const [, failing, mended] = mirror
      .all('coverage')
      .filter(({ kind }) => kind === 'Widget')
      .slice(1);
    expect(failing).toMatchObject({ state: 'failing', why: 'no answer for 2s' });
    expect(mended.at - failing.at).toBeGreaterThanOrEqual(2000);
  });
});

describe('doing no harm', () => {
  const demandPods = (source, count) => {
    for (let index = 0; index < count; index += 1) {
      source.want({ type: 'kind', group: '', kind: 'Pod', namespace: `team-${index}` });
    }
  };
  const countListed = (mirror) =>
    mirror.all('coverage').filter(({ kind, state }) => kind === 'Pod' && state === 'listed').length;

  it('caps the rate of requests', async () => {
    const { source, mirror, proxy } = await watchCluster(cluster, {
      tuning: { requestsPerSecond: 20 },
    });
    const start = Date.now();
    for (let index = 0; index < 40; index += 1) {
      source.want({
        type: 'object',
        key: { group: '', kind: 'Pod', namespace: 'north', name: `p${index}` },
      });
    }
    await expect.poll(() => mirror.all('gone')).toHaveLength(40);
    expect(proxy.requests.at(-1).at - start).toBeGreaterThan(950);
  });

  it('caps concurrent lists, and lowers the cap as answers get slow', async () => {
    const tuning = {
      concurrentLists: 3,
      healthyLatency: 50,
      namespaceWatches: 99,
      requestsPerSecond: 10_000,
    };
    const { source, mirror, proxy } = await watchCluster(cluster, { tuning });
    const underWay = [];
    const when = (request) => {
      const open = proxy.requests.filter((other) => isListOf('pods')(other) && !other.isAnswered);
      if (isListOf('pods')(request)) underWay.push(open.length);
      return true;
    };
    proxy.inject({ when, delay: 150 });
    demandPods(source, 14);
    await expect.poll(() => countListed(mirror)).toBe(14);
    expect(Math.max(...underWay)).toBeLessThanOrEqual(3);
    expect(underWay.slice(-3)).toEqual([1, 1, 1]);
  });

  it('shares a few connections among many watches', async () => {
    const { source, proxy } = await watchCluster(cluster, { tuning: { namespaceWatches: 999 } });
    demandPods(source, 120);
    const watching = () =>
      proxy.requests.filter((request) => isWatchOf('pods')(request) && request.isOpen);
    await expect.poll(() => watching().length).toBe(120);
    expect(proxy.link.connections).toBe(2);
  });

  it('leaves nothing open when stopped', async () => {
    const { source, proxy } = await watchCluster(cluster);
    await untilWatching(proxy);
    await source.stop();
    await expect.poll(() => proxy.requests.filter(({ isOpen }) => isOpen)).toEqual([]);
  });
});

describe('random changes and faults', () => {
  const widget = fc
    .tuple(fc.constantFrom('m0', 'm1', 'm2', 'm3'), fc.constantFrom('default', 'north'), fc.nat())
    .map(([name, namespace, size]) => widgets.object(name, { spec: { size } }, namespace));
  const refusal = fc.record({
    when: fc.constantFrom(isListOf('widgets'), isWatchOf('widgets'), () => true),
    times: fc.integer({ min: 1, max: 5 }),
    status: fc.constantFrom(401, 403, 404, 410, 429, 500, 503, 504),
  });
  const step = fc.oneof(
    { weight: 5, arbitrary: widget.map((object) => () => api.apply(object)) },
    {
      weight: 4,
      arbitrary: widget.map((object) => () => api.delete(object).catch(() => 'absent')),
    },
    refusal.map((fault) => (proxy) => proxy.inject(fault)),
    fc.constant((proxy) =>
      proxy.inject({ when: isWatchOf('widgets'), times: 1, ...errorEvent(410) }),
    ),
    { weight: 2, arbitrary: fc.constant((proxy) => proxy.endWatches()) },
    fc
      .constantFrom('cut', 'refuse', 'restore', 'restore')
      .map((act) => (proxy) => proxy.link[act]()),
    fc.constant(() => new Promise((resolve) => setTimeout(resolve, 100))),
  );

  it.each([1, 2, 3, 4])("converges on the cluster's state (seed %i)", async (seed) => {
    const setup = { http2: seed % 3 !== 0, tuning: { pageSize: 3, longestBackoff: 60 } };
    const { mirror, proxy } = await watchCluster(cluster, setup);
    for (const round of fc.sample(fc.array(step, { minLength: 25, maxLength: 25 }), {
      seed,
      numRuns: 3,
    })) {
      for (const act of round) await act(proxy);
      proxy.link.restore();
      await expectConvergence(mirror);
    }
    // Nothing that was called gone may turn out to have lived on.
    const buried = new Set();
    for (const { type, uid, object } of mirror.observations) {
      if (type === 'gone') buried.add(uid);
      if (type === 'object') expect(buried).not.toContain(object.metadata.uid);
    }
  });
});

it('is stale while the API server restarts, and then takes nothing else for deleted', async () => {
  const user = cluster.newUser();
  await api.grant(user, [{ apiGroups: ['*'], resources: ['*'], verbs: ['list', 'watch'] }]);
  const doomed = await api.apply(widgets.object('doomed'));
  const { mirror } = await watchCluster(cluster, { kubeconfig: { user, server: cluster.url } });
  await cluster.killApiServer();
  await expect.poll(() => mirror.state).toBe('stale');
  await cluster.startApiServer();
  await expect
    .poll(() =>
      api.delete(doomed).then(
        () => true,
        () => false,
      ),
    )
    .toBe(true);
  await expectConvergence(mirror);
  expect(mirror.all('gone').map(({ uid }) => uid)).toEqual([doomed.metadata.uid]);
});
