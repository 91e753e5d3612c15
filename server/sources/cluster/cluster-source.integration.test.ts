import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startControlPlane } from '@/e2e/lab/control-plane/control-plane';
import { crdManifest, eventManifest } from '@/e2e/lab/control-plane/manifests';
import { describeVersion } from './testing/mirror';
import { isListOf, isWatchOf, startSource, watchCluster } from './testing/watched-cluster';

const group = 'shop.example.com';
const READ = ['get', 'list', 'watch'];
const SECRETS = { group: '', kind: 'Secret' };
const PODS = { group: '', kind: 'Pod' };
const CANARY = 'canary-4c1f';
const openWatches = (proxy, plural) =>
  proxy.requests
    .filter((request) => isWatchOf(plural)(request) && request.isOpen)
    .map(({ path }) => path);
const secret = (name, fields = {}, namespace = 'default') => ({
  apiVersion: 'v1',
  kind: 'Secret',
  ...fields,
  metadata: { name, namespace, ...fields.metadata },
});

let cluster, api, widgets, regions;

beforeAll(async () => {
  cluster = await startControlPlane({ audit: true });
  api = cluster.api;
  widgets = await api.createCrd({ group, kind: 'Widget' });
  regions = await api.createCrd({ group, kind: 'Region', namespaced: false });
  await Promise.all(['north', 'south', 'west'].map((name) => api.createNamespace(name)));
  await Promise.all([
    api.apply(regions.object('europe')),
    api.apply(widgets.object('in-north', {}, 'north')),
    api.apply(widgets.object('in-south', {}, 'south')),
    api.apply(widgets.object('in-west', {}, 'west')),
  ]);
});
afterAll(() => cluster?.stop());

describe('watching', () => {
  it.each([true, false])('lists in pages, then follows changes (HTTP/2: %s)', async (http2) => {
    const { mirror, proxy } = await watchCluster(cluster, { http2, tuning: { pageSize: 2 } });
    expect(mirror.versions('Widget')).toEqual(
      (await api.list(widgets)).map(describeVersion).sort(),
    );
    expect(proxy.requests.filter(isListOf('widgets'))).toHaveLength(2);
    expect(mirror.seen('in-north')).toMatchObject({ at: undefined, supporting: false });

    const widget = await api.apply(widgets.object('fresh'));
    await expect.poll(() => mirror.seen('fresh')?.at).toBeTypeOf('number');
    await api.delete(widget);
    await expect
      .poll(() => mirror.all('gone'))
      .toMatchObject([
        {
          key: { group, kind: 'Widget', namespace: 'default', name: 'fresh' },
          uid: widget.metadata.uid,
        },
      ]);
    expect(mirror.states('Widget')).toEqual(['pending', 'listed']);
  });

  it('begins with a small page, and fits the others to what the objects weigh', async () => {
    const crates = await api.createCrd({ group, kind: 'Crate' });
    const spec = { values: 'x'.repeat(100_000) };
    for (let index = 0; index < 25; index += 1) {
      await api.apply(crates.object(`crate-${index}`, { spec }));
    }
    const { mirror, proxy } = await watchCluster(cluster, { tuning: { pageBytes: 1_000_000 } });
    expect(mirror.states('Crate')).toEqual(['pending', 'listed']);
    expect(mirror.versions('Crate')).toHaveLength(25);
    const limits = proxy.requests.filter(isListOf('crates')).map(({ query }) => query.get('limit'));
    expect([...new Set(limits)]).toEqual(['20', '4', '5']);
    await api.delete(crates.crd);
    await expect.poll(() => mirror.coverage('Crate')).toBe('dropped');
  });

  it('announces every kind before it is live, and covers only what it watches', async () => {
    const { mirror, proxy } = await watchCluster(cluster);
    const live = mirror.observations.findIndex(({ state }) => state === 'live');
    const before = mirror.observations.slice(0, live);
    const kinds = before.filter(({ type }) => type === 'kind').map(({ kind }) => kind.kind);
    const covered = before.filter(({ type }) => type === 'coverage').map(({ kind }) => kind);
    expect(kinds).toEqual(expect.arrayContaining(['Widget', 'Region', 'Pod', 'Deployment']));
    expect(kinds.filter((kind) => kind === 'Event')).toHaveLength(1);
    expect(new Set(covered)).toEqual(new Set(['Widget', 'Region', 'Event']));
    expect(proxy.link.connections).toBe(1);
  });

  it('always watches Events, as evidence', async () => {
    const { mirror } = await watchCluster(cluster);
    const event = await api.create(eventManifest(widgets.object('any'), { reason: 'Failed' }));
    await expect
      .poll(() => mirror.seen(event.metadata.name))
      .toMatchObject({
        supporting: true,
        object: { apiVersion: 'v1', kind: 'Event', reason: 'Failed' },
      });
  });

  it('changes what it watches while it runs', async () => {
    const selection = { select: [`regions.${group}`, 'typo.example.com'], exclude: [] };
    const { source, mirror, proxy } = await watchCluster(cluster, { options: { selection } });
    expect(mirror.coverage('Widget')).toBeUndefined();
    expect(mirror.all('warning')).toMatchObject([
      { text: expect.stringContaining('typo.example') },
    ]);
    source.want({ type: 'kind', group, kind: 'Widget', namespace: 'north' });
    await expect.poll(() => mirror.seen('in-north')?.supporting).toBe(true);

    source.reselect({ select: [], exclude: [`regions.${group}`] });
    await expect.poll(() => mirror.seen('in-north')?.supporting).toBe(false);
    await expect.poll(() => openWatches(proxy, 'regions')).toEqual([]);
    expect(mirror.coverage('Region')).toBe('dropped');
    expect(mirror.all('gone')).toEqual([]);
  });

  it('keeps a built-in kind from the flags when other kinds are chosen, unless excluded', async () => {
    const selection = { select: ['deployments.apps', `widgets.${group}`], exclude: [] };
    const { source, mirror } = await watchCluster(cluster, { options: { selection } });
    source.reselect({ select: [`regions.${group}`], exclude: [] });
    await expect.poll(() => mirror.coverage('Region')).toBe('listed');
    expect(mirror.states('Deployment')).toEqual(['pending', 'listed']);
    source.reselect({ select: [], exclude: ['deployments.apps'] });
    await expect.poll(() => mirror.coverage('Deployment')).toBe('dropped');
  });

  it('judges in the named namespaces, and seeks evidence where it is asked to', async () => {
    const { source, mirror, proxy } = await watchCluster(cluster, {
      options: { namespaces: ['north'] },
    });
    source.want({ type: 'kind', ...PODS, namespace: '' });
    source.want({ type: 'kind', group, kind: 'Widget', namespace: 'south' });
    await expect.poll(() => mirror.coverage('Pod')).toBe('listed');
    await expect.poll(() => mirror.seen('in-south')?.supporting).toBe(true);
    expect(mirror.seen('in-north')?.supporting).toBe(false);
    expect([mirror.seen('in-west'), mirror.seen('europe')]).toEqual([undefined, undefined]);
    expect(proxy.requests.map(({ path }) => path)).not.toContain('/api/v1/events');
  });

  it('does not leave an object that lost the selected label for deleted', async () => {
    const widget = await api.apply(
      widgets.object('tagged', { metadata: { labels: { team: 'a' } } }),
    );
    const { mirror } = await watchCluster(cluster, { options: { selector: 'team=a' } });
    expect(mirror.versions('Widget')).toEqual([describeVersion(widget)]);
    await api.patch(widget, { metadata: { labels: { team: 'b' } } });
    await expect.poll(() => mirror.seen('tagged')?.supporting).toBe(true);
  });
});

describe('CRDs', () => {
  it('follows one that comes, moves to another version, goes and comes again', async () => {
    const { mirror } = await watchCluster(cluster);
    const gadgets = await api.createCrd({ group, kind: 'Gadget' });
    await api.apply(gadgets.object('gizmo'));
    await expect.poll(() => mirror.seen('gizmo')?.object.apiVersion).toBe(`${group}/v1`);

    await api.apply(crdManifest({ group, kind: 'Gadget', versions: ['v2', 'v1'] }));
    await expect.poll(() => mirror.seen('gizmo')?.object.apiVersion).toBe(`${group}/v2`);
    expect(mirror.all('gone')).toEqual([]);

    await api.delete(gadgets.crd);
    await expect.poll(() => mirror.coverage('Gadget')).toBe('dropped');
    expect(mirror.seen('gizmo')).toBeUndefined();

    await api.createCrd({ group, kind: 'Gadget' });
    await expect.poll(() => mirror.coverage('Gadget')).toBe('listed');
    await api.delete(gadgets.crd);
  });

  it('says that objects are gone when their CRD was deleted unseen', async () => {
    const relics = await api.createCrd({ group, kind: 'Relic' });
    await api.apply(relics.object('urn'));
    const { mirror, proxy } = await watchCluster(cluster);
    proxy.link.refuse();
    await api.delete(relics.crd);
    await expect.poll(() => api.get(relics.crd).catch(() => 'deleted')).toBe('deleted');
    proxy.link.restore();
    await expect.poll(() => mirror.coverage('Relic')).toBe('dropped');
    expect(mirror.seen('urn')).toBeUndefined();
    await expect.poll(() => mirror.state).toBe('live');
  });
});

describe('demands', () => {
  it('passes on no value of a Secret, watched or fetched', async () => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': CANARY };
    const fields = { metadata: { annotations }, stringData: { password: CANARY } };
    const { metadata } = await api.apply(secret('listed', fields));
    const { source, mirror, proxy } = await watchCluster(cluster);
    source.want({ type: 'kind', ...SECRETS, namespace: 'default' });
    await expect.poll(() => mirror.coverage('Secret', 'default')).toBe('listed');
    await api.apply(secret('watched', fields));
    await expect.poll(() => mirror.seen('watched')?.object.kind).toBe('Secret');
    const { name, namespace, uid, resourceVersion, creationTimestamp } = metadata;
    expect(mirror.seen('listed')?.object).toEqual(
      secret(name, { metadata: { namespace, uid, resourceVersion, creationTimestamp } }),
    );
    for (const { headers } of proxy.requests.filter(({ path }) => path.endsWith('/secrets'))) {
      expect(headers.accept).toContain('PartialObjectMetadata');
    }

    source.want({ type: 'object', key: { ...SECRETS, namespace, name } });
    await expect.poll(() => mirror.seen(name)?.object.data).toEqual({ password: '' });
    expect(JSON.stringify(mirror.observations)).not.toMatch(
      new RegExp(`${CANARY}|${btoa(CANARY)}`),
    );
  });

  it('answers every demand for an object', async () => {
    const { source, mirror, proxy } = await watchCluster(cluster);
    proxy.inject({ when: ({ path }) => path.endsWith('/no-route'), status: 404 });
    const keys = [
      { ...SECRETS, namespace: 'default', name: 'absent' },
      { ...SECRETS, namespace: 'default', name: 'no-route' },
      { ...SECRETS, namespace: 'default', name: '..' },
      { group: 'nowhere.example.com', kind: 'Thing', namespace: '', name: 'unserved' },
      { group, kind: 'Widget', namespace: 'north', name: 'in-north' },
    ];
    for (const key of keys) source.want({ type: 'object', key });
    const names = (type) =>
      mirror
        .all(type)
        .map(({ key }) => key.name)
        .sort();
    await expect.poll(() => names('unreadable')).toEqual(['..', 'no-route', 'unserved']);
    await expect.poll(() => names('gone')).toEqual(['absent']);
    await expect
      .poll(() => mirror.sightings('in-north').map((seen) => seen.supporting))
      .toEqual([false, false]);
  });

  it('does not let a slow answer undo what a watch has said since', async () => {
    const { source, mirror, proxy } = await watchCluster(cluster);
    const isGet = ({ path }) => path.endsWith('/late');
    const body = { details: { name: 'late' } };
    let release;
    const held = new Promise((resolve) => (release = resolve));
    proxy.inject({ when: isGet, times: 1, until: held, status: 404, body });
    source.want({
      type: 'object',
      key: { group, kind: 'Widget', namespace: 'default', name: 'late' },
    });
    await expect.poll(() => proxy.requests.some(isGet)).toBe(true);
    await api.apply(widgets.object('late'));
    await expect.poll(() => mirror.seen('late')).toBeDefined();
    release();
    await expect.poll(() => mirror.sightings('late').length + mirror.all('gone').length).toBe(2);
    expect(mirror.all('gone')).toEqual([]);
  });

  it('answers for a kind that is not served, even if asked before it knows', async () => {
    const { source, mirror } = await startSource(cluster);
    source.want({ type: 'kind', group: 'nowhere.example.com', kind: 'Thing', namespace: 'north' });
    source.want({ type: 'kind', ...PODS, namespace: 'north' });
    await expect.poll(() => mirror.states('Pod', 'north')).toEqual(['pending', 'listed']);
    expect(mirror.states('Thing', 'north')).toEqual(['dropped']);

    await expect.poll(() => mirror.state).toBe('live');
    source.want({ type: 'kind', group: 'nowhere.example.com', kind: 'Thing', namespace: 'north' });
    await expect.poll(() => mirror.states('Thing', 'north')).toEqual(['dropped', 'dropped']);
  });

  it('starts a demanded watch by itself when the CRD is installed later', async () => {
    const selection = { select: [`widgets.${group}`], exclude: [] };
    const { source, mirror } = await watchCluster(cluster, { options: { selection } });
    source.want({ type: 'kind', group, kind: 'Latecomer', namespace: 'north' });
    await expect.poll(() => mirror.coverage('Latecomer', 'north')).toBe('dropped');
    const latecomers = await api.createCrd({ group, kind: 'Latecomer' });
    await api.apply(latecomers.object('at-last', {}, 'north'));
    await expect.poll(() => mirror.seen('at-last')?.supporting).toBe(true);
    await expect.poll(() => mirror.coverage('Latecomer', 'north')).toBe('listed');
    await api.delete(latecomers.crd);
  });

  it('joins many namespaces in one watch, and asks nothing for a selected kind', async () => {
    await api.apply(secret('once', {}, 'north'));
    const { source, mirror, proxy } = await watchCluster(cluster, {
      tuning: { namespaceWatches: 2 },
    });
    source.want({ type: 'kind', group, kind: 'Widget', namespace: 'north' });
    source.want({ type: 'kind', ...SECRETS, namespace: 'north' });
    await expect
      .poll(() => openWatches(proxy, 'secrets'))
      .toEqual(['/api/v1/namespaces/north/secrets']);
    for (const namespace of ['south', 'west']) source.want({ type: 'kind', ...SECRETS, namespace });
    await expect.poll(() => openWatches(proxy, 'secrets')).toEqual(['/api/v1/secrets']);
    expect(['', 'north', 'south'].map((scope) => mirror.coverage('Secret', scope))).toEqual([
      'listed',
      'listed',
      'listed',
    ]);
    expect(mirror.sightings('once')).toHaveLength(1);
    expect(proxy.requests.filter(({ path }) => path.endsWith('/north/widgets'))).toEqual([]);
  });
});

describe('released demands', () => {
  const secretsIn = (type, namespace) => ({ type, ...SECRETS, namespace });
  beforeAll(() => Promise.all(['north', 'south'].map((ns) => api.apply(secret(ns, {}, ns)))));

  it('stops the watch in silence, and lists everything again for a later demand', async () => {
    const { source, mirror, proxy } = await watchCluster(cluster);
    source.want(secretsIn('kind', 'north'));
    await expect.poll(() => openWatches(proxy, 'secrets')).toHaveLength(1);
    source.want(secretsIn('release', 'north'));
    await expect.poll(() => openWatches(proxy, 'secrets')).toEqual([]);

    source.want(secretsIn('kind', 'north'));
    await expect
      .poll(() => mirror.states('Secret', 'north'))
      .toEqual(['pending', 'listed', 'pending', 'listed']);
    expect(mirror.sightings('north')).toHaveLength(2);
    expect(mirror.all('gone')).toEqual([]);
  });

  it('narrows a watch of every namespace to those that are still demanded', async () => {
    const { source, mirror, proxy } = await watchCluster(cluster);
    for (const scope of ['', 'north']) source.want(secretsIn('kind', scope));
    await expect.poll(() => openWatches(proxy, 'secrets')).toEqual(['/api/v1/secrets']);
    source.want(secretsIn('release', ''));
    await expect
      .poll(() => openWatches(proxy, 'secrets'))
      .toEqual(['/api/v1/namespaces/north/secrets']);
    source.want(secretsIn('kind', 'south'));
    await expect.poll(() => mirror.sightings('south')).toHaveLength(2);
    expect(mirror.sightings('north')).toHaveLength(1);
  });

  it('sends a namespace again that was released from a widened watch', async () => {
    const { source, mirror, proxy } = await watchCluster(cluster, {
      tuning: { namespaceWatches: 1 },
    });
    for (const scope of ['north', 'south']) source.want(secretsIn('kind', scope));
    await expect.poll(() => openWatches(proxy, 'secrets')).toEqual(['/api/v1/secrets']);
    for (const type of ['release', 'kind']) source.want(secretsIn(type, 'south'));
    await expect.poll(() => mirror.sightings('south')).toHaveLength(2);
    await expect.poll(() => mirror.coverage('Secret', 'south')).toBe('listed');
    expect(mirror.states('Secret')).toEqual(['pending', 'listed', 'pending', 'listed']);
    expect(mirror.sightings('north')).toHaveLength(1);

    for (const scope of ['north', 'south']) source.want(secretsIn('release', scope));
    await expect.poll(() => openWatches(proxy, 'secrets')).toEqual([]);
  });

  it('goes on watching selected kinds and Events', async () => {
    const { source, mirror } = await watchCluster(cluster);
    for (const type of ['kind', 'release']) {
      source.want({ type, group, kind: 'Widget', namespace: '' });
      source.want({ type, group: '', kind: 'Event', namespace: '' });
    }
    const widget = await api.apply(widgets.object('after-release'));
    const event = await api.create(eventManifest(widget, { reason: 'Failed' }));
    await expect.poll(() => mirror.seen('after-release')).toBeDefined();
    await expect.poll(() => mirror.seen(event.metadata.name)).toBeDefined();
  });
});

describe('little rights', () => {
  const readWidgets = [{ apiGroups: [group], resources: ['widgets'], verbs: READ }];

  it("works in the context's namespace alone, and picks up rights granted later", async () => {
    const user = cluster.newUser();
    await api.grant(user, readWidgets, 'north');
    const { mirror, proxy } = await watchCluster(cluster, {
      kubeconfig: { user, namespace: 'north' },
    });
    expect(mirror.seen('in-north')?.supporting).toBe(false);
    expect(['Widget', 'Region', 'Event'].map((kind) => mirror.coverage(kind))).toEqual([
      'forbidden',
      'forbidden',
      'forbidden',
    ]);
    expect(mirror.coverage('Deployment')).toBeUndefined();

    const revoke = await api.grant(user, readWidgets);
    await expect.poll(() => mirror.coverage('Widget')).toBe('listed');
    await expect.poll(() => openWatches(proxy, 'widgets')).toEqual([`/apis/${group}/v1/widgets`]);
    expect(mirror.seen('in-south')).toBeDefined();

    await revoke();
    await expect.poll(() => (proxy.endWatches(), mirror.coverage('Widget'))).toBe('forbidden');
    await api.apply(widgets.object('still-seen', {}, 'north'));
    await expect.poll(() => mirror.seen('still-seen')).toBeDefined();
    expect(mirror.all('gone')).toEqual([]);
  });

  it('answers for a forbidden cluster-scoped kind that is asked for in a namespace', async () => {
    const { source, mirror } = await watchCluster(cluster, { kubeconfig: { user: 'limited' } });
    source.want({ type: 'kind', group, kind: 'Region', namespace: 'north' });
    await expect.poll(() => mirror.coverage('Region', 'north')).toBe('forbidden');
  });

  it('calls a forbidden Secret unreadable, never missing', async () => {
    const { source, mirror } = await watchCluster(cluster, { kubeconfig: { user: 'limited' } });
    source.want({ type: 'object', key: { ...SECRETS, namespace: 'north', name: 'absent' } });
    await expect
      .poll(() => mirror.all('unreadable'))
      .toMatchObject([{ why: expect.stringContaining('forbidden') }]);
    expect(mirror.all('gone')).toEqual([]);
  });

  it.each(['aggregated', 'legacy'])('follows kinds through %s discovery', async (form) => {
    const user = cluster.newUser();
    await api.grant(user, [{ apiGroups: [`${form}.example.com`], resources: ['*'], verbs: READ }]);
    const prepare = async (proxy) => {
      if (form === 'legacy')
        proxy.inject({ when: ({ path }) => /^\/apis?$/.test(path), accept: 'application/json' });
    };
    const { mirror } = await watchCluster(cluster, { kubeconfig: { user }, prepare });
    const tools = await api.createCrd({ group: `${form}.example.com`, kind: 'Tool' });
    await expect.poll(() => mirror.coverage('Tool')).toBe('listed');
    expect(mirror.all('kind').at(-1)?.kind).toMatchObject({
      plural: 'tools',
      namespaced: true,
      declaresStatus: true,
    });
    await api.delete(tools.crd);
    await expect.poll(() => mirror.coverage('Tool')).toBe('dropped');
  });
});

it('changes nothing, as the audit log shows, even with the right to', async () => {
  const user = cluster.newUser();
  await api.grant(user, [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }]);
  const { source, mirror } = await watchCluster(cluster, { kubeconfig: { user } });
  source.want({ type: 'kind', ...SECRETS, namespace: '' });
  source.want({ type: 'object', key: { ...SECRETS, namespace: 'north', name: 'absent' } });
  source.want({
    type: 'logs',
    containers: [{ namespace: 'north', pod: 'none', container: 'c', restarts: 0 }],
  });
  await expect.poll(() => mirror.logCoverage('none')?.state).toBe('ended');
  await expect.poll(() => mirror.coverage('Secret')).toBe('listed');

  const ours = cluster.auditLog().filter((entry) => entry.user.username === user);
  expect(new Set(ours.map(({ verb }) => verb))).toEqual(new Set(READ));
  expect(ours[0].userAgent).toMatch(/^crosscheck\//);
});
