import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { startAlertmanager } from '@/e2e/lab/alertmanager';
import { startMockReceiver } from '@/e2e/lab/mock-receiver';
import { HOUR, MINUTE, SECOND } from '@/lib/model/time';
import { rightToLogs } from '@/lib/model/verdict';
import { EVERYTHING } from '@/server/store/scope';
import {
  NOW,
  sampleBatch,
  sampleFinding,
  sampleKey,
  sampleResource,
  sampleUpdate,
  sampleVerdict,
} from '@/server/store/testing/batches';
import { onBothDatabases, openForTest, writerFor } from '@/server/store/testing/on-both-databases';
import { Notifier } from './notifier';
import { createReceiver } from './start-alerts';

const PUBLIC_URL = 'https://ops.example/crosscheck';
const CAUSE = { key: 'secret', title: 'Secret default/uri does not exist' };
const STALE = {
  state: 'stale',
  since: NOW,
  why: 'no answer',
  ready: true,
  unread: [],
  warnings: [],
};

const broken = (name, finding = {}, fields = {}) =>
  sampleResource(name, {
    verdict: sampleVerdict({ findings: [sampleFinding(finding)] }),
    ...fields,
  });
const mended = (name) => sampleUpdate(name, { verdict: sampleVerdict() });
const deleted = (name) => sampleUpdate(name, { goneAt: NOW });

onBothDatabases((fixture) => {
  let mock, clock, warnings;

  beforeEach(async () => {
    mock = await startMockReceiver();
    onTestFinished(mock.stop);
    vi.stubEnv('RECEIVER_URL', mock.url);
    clock = Date.now();
    warnings = [];
    await fixture.commit();
  });

  function notifierFor(config = {}, store = fixture.store) {
    const defaults = { name: 'team', type: 'webhook', url: { env: 'RECEIVER_URL' }, for: '0s' };
    const receiver = createReceiver({ ...defaults, ...config }, { publicUrl: PUBLIC_URL });
    const log = { warn: (text) => warnings.push(text) };
    const notifier = new Notifier(store.alerts, receiver, log, () => clock);
    onTestFinished(() => notifier.release());
    return notifier;
  }

  /** The events that one look sends, some time later. */
  async function heard(notifier, later = 0) {
    clock += later;
    await notifier.tick();
    return mock.requests.splice(0).flatMap(({ body }) => body.events);
  }

  async function pastBacklog(config) {
    const notifier = notifierFor(config);
    expect([...(await heard(notifier)), ...(await heard(notifier, HOUR))]).toEqual([]);
    return notifier;
  }

  it('sums up the backlog once, and then tells of each cause once', async () => {
    await fixture.commit([broken('old-1'), broken('old-2')]);
    const notifier = notifierFor();
    expect(await heard(notifier)).toMatchObject([
      { type: 'backlog', count: 2, url: `${PUBLIC_URL}/?cluster=prod` },
    ]);

    await fixture.commit(['a', 'b'].map((name) => broken(name, { cause: CAUSE })));
    const [opened, ...others] = await heard(notifier);
    const url = `${PUBLIC_URL}/p/${opened.alert.id}`;
    expect(opened).toMatchObject({ type: 'opened', alert: { title: CAUSE.title, count: 2, url } });
    expect(await fixture.ids({ problem: opened.alert.id })).toEqual(['a', 'b']);
    expect(others).toEqual([]);

    await fixture.commit([mended('a')]);
    expect(await heard(notifier)).toEqual([]);
    await fixture.commit([mended('b')]);
    expect(await heard(notifier)).toMatchObject([
      { type: 'closed', resolution: 'fixed', alert: { url } },
    ]);
  });

  it('speaks again when a problem doubles or gets graver', async () => {
    const notifier = await pastBacklog();
    const after = async (name, severity = 'warning') => {
      await fixture.commit([broken(name, { cause: CAUSE, severity })]);
      return (await heard(notifier)).map(({ type }) => type).join();
    };
    const types = [
      await after('a'),
      await after('b'),
      await after('c'),
      await after('c', 'critical'),
    ];
    expect(types).toEqual(['opened', 'worsened', '', 'worsened']);
  });

  it('holds a finding, and never tells of one that passes meanwhile', async () => {
    const notifier = await pastBacklog({ for: '10m' });
    await fixture.commit([broken('lasting'), broken('brief')]);
    await fixture.commit([mended('brief')], { at: NOW + 9 * MINUTE });
    expect(await heard(notifier)).toEqual([]);
    await fixture.commit([], { at: NOW + 10 * MINUTE });
    expect(await heard(notifier)).toMatchObject([{ alert: { resources: [{ name: 'lasting' }] } }]);
  });

  it('tells a receiver only of its own part of a problem', async () => {
    const match = {
      clusters: ['prod'],
      namespaces: ['shop'],
      labels: 'team=a',
      severity: 'critical',
    };
    const notifier = await pastBacklog({ match });
    const inShop = (name, { namespace = 'shop', team = 'a', severity = 'critical' } = {}) => {
      const key = sampleKey(name, { namespace });
      const change = broken(name, { cause: CAUSE, severity }, { key });
      change.revisions[0].body.metadata.labels = { team };
      return change;
    };
    await (await writerFor(fixture.store, 'staging')).commit(sampleBatch([inShop('far')]));
    await fixture.commit([
      inShop('ours'),
      inShop('elsewhere', { namespace: 'bank' }),
      inShop('theirs', { team: 'b' }),
      inShop('mild', { severity: 'warning' }),
    ]);
    expect(await heard(notifier)).toMatchObject([{ alert: { resources: [{ name: 'ours' }] } }]);
  });

  it('calls nothing fixed that was deleted, muted or retired', async () => {
    const notifier = await pastBacklog();
    const closings = async () => (await heard(notifier)).map(({ resolution }) => resolution);
    const pair = ['a', 'b'].map((name) => broken(name, { cause: CAUSE }));
    await fixture.commit([...pair, broken('noisy', { rule: 'flapping' }), broken('last')]);
    expect(await heard(notifier)).toHaveLength(3);

    await fixture.commit([mended('a'), deleted('b')]);
    expect(await closings()).toEqual(['unobserved']);
    await fixture.store.addMute(EVERYTHING, { rule: 'flapping', reason: 'known' });
    await fixture.commit([broken('also-noisy', { rule: 'flapping' })]);
    expect(await closings()).toEqual(['muted']);
    await fixture.store.removeSource(EVERYTHING, 'prod');
    expect(await closings()).toEqual(['unobserved']);
  });

  it('tells of a stale source, and closes nothing until it is back', async () => {
    const notifier = await pastBacklog();
    await fixture.commit([broken('a')]);
    await heard(notifier);
    await fixture.commit([mended('a')], { status: STALE });
    expect(await heard(notifier)).toEqual([]);
    expect(await heard(notifier, MINUTE)).toMatchObject([
      { type: 'opened', alert: { kind: 'stale-source', url: `${PUBLIC_URL}/coverage` } },
    ]);
    expect(await heard(notifier, HOUR)).toEqual([]);
    await fixture.commit();
    expect((await heard(notifier)).map(({ resolution }) => resolution)).toEqual(['fixed', 'fixed']);
  });

  it('tells of an honest failure once, and only to a receiver that asks', async () => {
    const asking = await pastBacklog({ failures: true, match: { severity: 'critical' } });
    const other = await pastBacklog({ name: 'other' });
    const failing = (message) => ({
      verdict: sampleVerdict({ reported: 'failed', claim: { text: 'Ready=False', message } }),
    });
    await fixture.commit([sampleResource('a', failing('request 1 was refused'))]);
    const title = expect.stringContaining('request 1 was refused');
    expect(await heard(asking)).toMatchObject([
      {
        type: 'opened',
        alert: { kind: 'failure', rule: null, title, url: expect.stringContaining('/p/') },
      },
    ]);
    expect(await heard(other)).toEqual([]);

    await fixture.commit([sampleUpdate('a', failing('a different wording'))]);
    expect(await heard(asking)).toEqual([]);
    await fixture.commit([mended('a')]);
    expect(await heard(asking)).toMatchObject([{ type: 'closed', resolution: 'fixed' }]);
  });

  it('is silent on uploads, captures and the demo', async () => {
    const notifier = await pastBacklog();
    const upload = await writerFor(fixture.store, 'upload', { owner: null, bytes: 1 });
    await upload.commit(sampleBatch([broken('uploaded')]));
    for (const type of ['capture', 'demo']) {
      const writer = await fixture.store.openSource({ key: type, cluster: type, type });
      await writer.commit(sampleBatch([broken(type)]));
      await writer.close();
    }
    expect(await heard(notifier)).toEqual([]);
  });

  it('has one sender, whose successor repeats nothing and misses nothing', async () => {
    const first = await pastBacklog();
    const second = notifierFor({}, await openForTest(fixture.location));
    await fixture.commit([broken('a')]);
    expect(await heard(second)).toEqual([]);
    expect(await heard(first)).toHaveLength(1);
    await first.release();
    await fixture.commit([broken('b')]);
    const events = [];
    await expect.poll(async () => events.push(...(await heard(second)))).toBeGreaterThan(0);
    expect(events).toMatchObject([{ type: 'opened', alert: { resources: [{ name: 'b' }] } }]);
  });

  it('backs off, obeys Retry-After, and logs no URL and sends no evidence', async () => {
    const notifier = await pastBacklog();
    const evidence = [{ source: 'log', at: NOW, text: 'private line', needs: rightToLogs('ops') }];
    await fixture.commit([broken('a', { evidence })]);
    mock.refusals.push(
      { status: 500, body: `no such hook: ${mock.url}` },
      { status: 410, body: 'channel_is_archived' },
      { status: 429, headers: { 'retry-after': '120' } },
    );
    const attempts = [];
    for (const seconds of [0, 4, 1, 9, 1, 119, 1, 600]) {
      attempts.push(await heard(notifier, seconds * SECOND));
    }
    expect(attempts.map(({ length }) => length)).toEqual([1, 0, 1, 0, 1, 0, 1, 0]);
    expect(new Set(attempts.flat().map(({ id }) => id)).size).toBe(1);
    expect(notifier.health).toMatchObject({ delivered: 1, failed: 3, failing: 0 });
    expect(warnings[1]).toContain('410 (channel_is_archived)');
    expect(JSON.stringify([warnings, attempts])).not.toMatch(/hush|private line/);
  });

  it('tells of a problem that came and went while the receiver was down, also after a restart', async () => {
    const first = await pastBacklog();
    await fixture.commit([broken('a')]);
    mock.refusals.push({ status: 503 });
    await heard(first);
    await fixture.commit([broken('b')]);
    expect(await heard(first)).toEqual([]);
    await first.release();
    await fixture.commit([mended('a'), mended('b')]);

    const second = notifierFor();
    const events = [];
    await expect.poll(async () => events.push(...(await heard(second)))).toBeGreaterThan(0);
    const told = events.map(
      (one) => `${one.alert.resources[0].name} ${one.resolution ?? one.type}`,
    );
    expect(told.sort()).toEqual(['a fixed', 'a opened', 'b fixed', 'b opened']);
    expect(await heard(second, HOUR)).toEqual([]);
  });

  it('tells a receiver that was down nothing of what was merged or muted meanwhile', async () => {
    const notifier = await pastBacklog();
    await fixture.commit([broken('a'), broken('b'), broken('muted')]);
    mock.refusals.push({ status: 503 });
    await heard(notifier);
    await fixture.commit(['a', 'b'].map((name) => broken(name, { cause: CAUSE })));
    const { rule } = sampleFinding();
    await fixture.store.addMute(EVERYTHING, { rule, name: 'muted', reason: 'known' });
    expect(await heard(notifier)).toEqual([]);

    await fixture.commit([mended('a'), mended('b')]);
    expect(await heard(notifier, HOUR)).toMatchObject([
      { type: 'opened', alert: { count: 2 } },
      { type: 'closed', resolution: 'fixed' },
    ]);
  });

  it('does not tell a receiver of one namespace what was read in another', async () => {
    const limited = await pastBacklog({ match: { namespaces: ['default'] } });
    const unlimited = await pastBacklog({ name: 'platform' });
    const needs = { group: 'example.com', kind: 'Vault', namespace: 'bank' };
    const evidence = [{ source: 'reference', at: NOW, text: 'It has failed', needs }];
    const summary = 'Reports Ready, but Vault bank/gold has failed';
    await fixture.commit([broken('a', { rule: 'unhealthy-dependency', summary, evidence })]);
    expect(await heard(limited)).toMatchObject([
      { alert: { title: 'Reports ready, but something that it names or owns is not' } },
    ]);
    expect(await heard(unlimited)).toMatchObject([{ alert: { title: summary } }]);
  });

  it('sends a storm to a webhook a hundred at a time', async () => {
    const notifier = await pastBacklog();
    await fixture.commit(Array.from({ length: 130 }, (_, index) => broken(`pipe-${index}`)));
    for (const length of [100, 30, 0]) expect(await heard(notifier)).toHaveLength(length);
  });

  it('keeps a real Alertmanager in step, also through its restart', async () => {
    const alertmanager = await startAlertmanager();
    onTestFinished(alertmanager.stop);
    vi.stubEnv('RECEIVER_URL', alertmanager.url);
    const notifier = notifierFor({ type: 'alertmanager' });
    const firingAfter = async (changes, later = 0) => {
      await fixture.commit(changes);
      await heard(notifier, later);
      const firing = await alertmanager.firing();
      return firing.map(({ labels }) => `${labels.alertname} ${labels.severity}`).sort();
    };
    // Behind Alertmanager's clock, so that a minute can pass and what has ended is still in its past.
    clock -= 10 * MINUTE;
    const backlog = 'CrosscheckBacklog info';
    const old = ['old-1', 'old-2'].map((name) => broken(name, { severity: 'warning' }));
    const paging = [backlog, 'CrosscheckFinding critical'];
    expect(await firingAfter([...old, broken('old-critical')])).toEqual(paging);
    expect(await firingAfter([mended('old-critical')])).toEqual([backlog]);
    const mild = broken('a', { severity: 'warning' });
    expect(await firingAfter([mild])).toEqual([backlog, 'CrosscheckFinding warning']);
    expect(await firingAfter([broken('a')])).toEqual(paging);

    await alertmanager.restart();
    expect(await firingAfter([])).toEqual([]);
    expect(await firingAfter([], MINUTE)).toEqual(paging);
    expect(await firingAfter([mended('a'), mended('old-1')])).toEqual([backlog]);
    expect(await firingAfter([deleted('old-2')])).toEqual([]);
    expect(warnings).toEqual([]);
  });
});
