import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { crdManifest } from '../../lab/control-plane/manifests';
import { until } from '../../lab/control-plane/until';
import { MINUTE, SECOND } from '@/lib/model/time';
import { anyChange, Churn } from './churn';
import { untilConverged } from './convergence';
import { breakKind, FAULTS, isFor } from './faults';
import { setScene } from './scene';
import { startStage } from './stage';
import { secretOf } from './widget-operator';

// These mostly wait for the product's own pauses between retries, so they wait together.
vi.setConfig({ maxConcurrency: 4, testTimeout: 300_000 });

const MISSING = ['missing-reference'];
const READ = ['get', 'list', 'watch'];

let stage, api;

beforeAll(async () => {
  stage = await startStage();
  api = stage.plane.api;
});

afterAll(() => stage?.stop());

/** As `expect.poll`, which concurrent tests cannot share. */
function eventually(probe, expected) {
  const matches = async () => (expect({ is: await probe() }).toMatchObject({ is: expected }), true);
  return until(JSON.stringify(expected), matches, 2 * MINUTE);
}

const hasBeenOpenThroughout = ({ findings }) =>
  expect(findings.map(({ closedAt }) => closedAt)).toEqual([null]);

describe.concurrent('the whole product', () => {
  it.for([1, 2])('converges after random changes and faults (seed %i)', async (seed, test) => {
    const scene = await setScene(stage, `model${seed}`, test);
    const churn = new Churn(api, scene.operator);
    await churn.populate(6);
    await scene.serve();
    const faults = Object.values(FAULTS).filter((_, index) => index % 2 === seed % 2);
    const changes = fc.sample(anyChange, { seed, numRuns: 30 * faults.length });
    for (const start of faults) {
      await untilConverged(scene.crosscheck, api, scene.operator.widgets);
      const mend = start(scene.proxy);
      for (const change of changes.splice(0, 20)) await churn.apply(change);
      mend();
      for (const change of changes.splice(0, 10)) await churn.apply(change);
    }
    await untilConverged(scene.crosscheck, api, scene.operator.widgets);
  });

  it('picks up rights that are granted later, and calls nothing missing before', async (test) => {
    const scene = await setScene(stage, 'rights', test);
    const user = stage.plane.newUser();
    const launch = { user, flags: ['--namespace', 'rights'] };
    await scene.operator.createWidget('modest', 'rights');
    const shutOut = scene.scan(launch);
    expect(await shutOut.exited).toBe(2);
    expect(shutOut.stderr).toMatch(/widgets.rights.test cannot be read since .*forbidden/);

    const widgets = { apiGroups: ['rights.test'], resources: ['widgets'], verbs: READ };
    await api.grant(user, [widgets], 'rights');
    await scene.serve(launch);
    const unchecked = async () => (await scene.resource('modest')).unchecked[0];
    const why = expect.stringContaining('forbidden');
    await eventually(unchecked, { what: 'Secret rights/modest', why });
    expect((await scene.timeline('modest')).findings).toEqual([]);
    await api.grant(user, [{ apiGroups: [''], resources: ['secrets'], verbs: READ }], 'rights');
    await eventually(() => scene.rules('modest'), MISSING);
  });

  it('says that it reads one namespace in place of all, until it may read them', async (test) => {
    const scene = await setScene(stage, 'narrow', test);
    const user = stage.plane.newUser();
    await scene.operator.createWidget('near', 'default');
    await scene.operator.createWidget('far', 'narrow');
    const widgets = { apiGroups: ['narrow.test'], resources: ['widgets'], verbs: READ };
    await api.grant(user, [widgets], 'default');
    const why = 'Forbidden cluster-wide, so read only in default';
    const warning = expect.stringContaining(`${why}: widgets.narrow.test.`);
    const scans = [[], ['-n', 'default']].map((flags) => scene.scan({ user, flags }));
    await Promise.all(scans.map(({ exited }) => exited));
    expect(scans.map(({ stdout }) => stdout.includes(why))).toEqual([true, false]);

    await scene.serve({ user });
    await eventually(() => scene.sources(), [{ warnings: [warning] }]);
    const { kinds } = await scene.crosscheck.get('kinds');
    expect(kinds).toContainEqual(expect.objectContaining({ kind: 'Widget', why }));
    await api.grant(user, [widgets]);
    await eventually(() => scene.resource('far'), { name: 'far' });
    await eventually(() => scene.sources(), [{ warnings: [] }]);
  });

  it('keeps its findings through a restart into an outage, and notices deletions', async (test) => {
    const scene = await setScene(stage, 'restart', test);
    await scene.operator.createWidget('liar');
    const doomed = await scene.operator.createWidget('doomed');
    await scene.serve();
    await eventually(
      () => Promise.all(['liar', 'doomed'].map((name) => scene.rules(name))),
      [MISSING, MISSING],
    );
    const { findings } = await scene.resource('liar');
    await scene.crosscheck.signal('SIGKILL');
    const killedAt = Date.now();

    scene.proxy.link.refuse();
    await api.delete(doomed);
    await scene.serve();
    const { since } = await scene.untilSourceIs('stale');
    expect(Date.parse(since)).toBeLessThanOrEqual(killedAt);
    expect(await scene.rules('doomed')).toEqual(MISSING);
    scene.proxy.link.restore();
    await scene.crosscheck.ready();
    await eventually(() => scene.resource('doomed'), undefined);
    expect((await scene.resource('liar')).findings).toEqual(findings);
    const timeline = await scene.timeline('liar');
    hasBeenOpenThroughout(timeline);
    expect(timeline.gaps.map(({ why }) => why)).toContain('Crosscheck was not watching');
    expect(timeline.gaps.map(({ to }) => to)).not.toContain(null);
  });

  it('says that a kind is broken, holds what rests on it, and goes on with the rest', async (test) => {
    const scene = await setScene(stage, 'broken', test);
    const gadgets = await api.createCrd({ group: 'broken.test', kind: 'Gadget' });
    const widget = await scene.operator.createWidget('held');
    await scene.serve();
    await eventually(() => scene.rules('held'), MISSING);

    const mend = breakKind(scene.proxy, 'widgets', 500);
    const scan = scene.scan();
    const warning = /widgets.broken.test cannot be read since \d{4}/;
    const warnings = [expect.stringMatching(warning)];
    await eventually(() => scene.sources(), [{ state: 'live', warnings }]);
    expect(await scan.exited).toBe(2);
    expect(scan.stderr).toMatch(warning);
    await api.create(secretOf(widget));
    await api.create(gadgets.object('unharmed'));
    await eventually(() => scene.rules('unharmed'), []);
    expect(await scene.rules('held')).toEqual(MISSING);
    expect((await scene.timeline('held')).gaps).toMatchObject([{ to: null }]);

    mend();
    await eventually(() => scene.rules('held'), []);
    await eventually(() => scene.sources(), [{ warnings: [] }]);
  });

  it('reads the log of a controller outside --namespace', async (test) => {
    const scene = await setScene(stage, 'afar', test);
    const widget = await scene.operator.createWidget('near');
    scene.operator.log(widget, 'error', 'out of paint');
    await scene.serve({ flags: ['--namespace', 'default'] });
    const activity = async () =>
      scene.crosscheck.get(`resources/${(await scene.resource('near')).id}/activity`);
    await eventually(activity, { activity: [{ text: expect.stringContaining('out of paint') }] });
  });

  it('does not take a Lease that cannot be watched for one that is renewed', async (test) => {
    const scene = await setScene(stage, 'lapsed', test);
    await api.create(secretOf(await scene.operator.createWidget('orphan')));
    await scene.operator.renewLease(95 * SECOND);
    const launch = { config: { rules: { 'controller-down': { grace: '1s' } } } };
    await scene.serve(launch);
    await eventually(() => scene.rules('orphan'), ['controller-down']);
    await scene.crosscheck.stop();

    breakKind(scene.proxy, 'leases', 500);
    await scene.serve(launch);
    await scene.crosscheck.ready();
    expect(await scene.stateOfKind('Lease')).toBe('failing');
    hasBeenOpenThroughout(await scene.timeline('orphan'));
  });

  it('follows a CRD that moves, goes and comes again', async (test) => {
    const scene = await setScene(stage, 'crd', test);
    const { group, crd } = scene.operator.widgets;
    await scene.operator.createWidget('phoenix');
    await scene.serve();
    await eventually(() => scene.rules('phoenix'), MISSING);
    const { id } = await scene.resource('phoenix');

    await api.apply(crdManifest({ group, kind: 'Widget', versions: ['v2', 'v1'] }));
    const isMoved = ({ path, isWatch }) => isWatch && path.includes(`${group}/v2`);
    await until('a watch of v2', () => scene.proxy.requests.some(isMoved));
    hasBeenOpenThroughout(await scene.timeline('phoenix'));

    await api.delete(crd);
    await eventually(() => scene.resource('phoenix'), undefined);
    await until('the CRD to go', () =>
      api.get(crd).then(
        () => false,
        () => true,
      ),
    );
    await api.createCrd({ group, kind: 'Widget' });
    await scene.operator.createWidget('phoenix');
    await eventually(() => scene.rules('phoenix'), MISSING);
    const earlier = await scene.crosscheck.get(`resources/${id}`);
    expect(earlier).toMatchObject({
      deletedAt: expect.any(String),
      otherLives: [{ deletedAt: null }],
    });
  });

  it('fails a scan whose cluster goes stale half way', async (test) => {
    const scene = await setScene(stage, 'midway', test);
    await scene.operator.report(await api.create(scene.operator.widgets.object('half')), 'ready');
    scene.proxy.inject({ when: ({ path }) => path.endsWith('/log'), hang: true });
    const scan = scene.scan();
    await until('the log to be asked for', () => scene.proxy.requests.some(isFor('log')));
    scene.proxy.link.refuse();
    expect(await scan.exited).toBe(2);
    expect(scan.stderr).toMatch(/has been stale since \d{4}/);
  });

  it('serves one cluster while another is dead, and a scan names the dead one', async (test) => {
    const scene = await setScene(stage, 'pair', test);
    await scene.operator.createWidget('survivor');
    scene.proxy.link.refuse();
    const kubeconfigs = [
      stage.plane.kubeconfig({ context: 'dead', server: scene.proxy.url }),
      stage.plane.kubeconfig({ context: 'alive' }),
    ];
    const launch = { kubeconfigs, flags: ['--context', 'dead', '--context', 'alive'] };
    await scene.serve(launch);
    await scene.crosscheck.ready();
    expect(await scene.rules('survivor')).toEqual(MISSING);
    expect(await scene.untilSourceIs('stale')).toMatchObject({ cluster: 'dead' });
    const scan = scene.scan(launch);
    expect(await scan.exited).toBe(2);
    expect(scan.stdout).toContain('survivor');
    expect(scan.stderr).toContain('cluster dead cannot be read');
  });

  it('keeps few revisions of a restless status, and prunes by the clock', async (test) => {
    const scene = await setScene(stage, 'restless', test);
    const widget = await scene.operator.createWidget('fidget');
    await scene.serve();
    await scene.crosscheck.ready();
    for (let beat = 1; beat <= 150; beat++) {
      await Promise.all([api.patchStatus(widget, { beat }), sleep(30)]);
    }
    const { id } = await scene.resource('fidget');
    const latest = () => scene.crosscheck.get(`resources/${id}/object`);
    await eventually(latest, { object: { status: { beat: 150 } } });
    expect((await scene.timeline('fidget')).revisions.length).toBeLessThan(60);

    await scene.crosscheck.stop();
    await scene.serve({ config: { retention: { maxAge: '1s' } } });
    await eventually(async () => (await scene.timeline('fidget')).revisions.length, 1);
    hasBeenOpenThroughout(await scene.timeline('fidget'));
  });
});

it('is stale while the API server restarts, and then makes up for the gap', async (test) => {
  const scene = await setScene(stage, 'outage', test);
  await scene.operator.createWidget('steady');
  const mended = await scene.operator.createWidget('mended');
  await scene.serve();
  await untilConverged(scene.crosscheck, api, scene.operator.widgets);

  await stage.plane.killApiServer();
  const { since, why } = await scene.untilSourceIs('stale');
  expect(why).toContain('cannot reach');
  expect((await scene.timeline('steady')).gaps).toMatchObject([{ from: since, to: null }]);
  await stage.plane.startApiServer();
  await api.create(secretOf(mended));
  await untilConverged(scene.crosscheck, api, scene.operator.widgets);
  const timeline = await scene.timeline('steady');
  hasBeenOpenThroughout(timeline);
  expect(timeline.gaps).toContainEqual(
    expect.objectContaining({ from: since, to: expect.any(String) }),
  );
});
