import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inboxSchema, kindSummarySchema } from '@/lib/api/overview';
import { RESOURCE_SORTS } from '@/lib/api/queries';
import { resourceDetailSchema } from '@/lib/api/resource';
import { DAY, formatTime, HOUR } from '@/lib/model/time';
import { REPORTED_STATES, SEVERITIES } from '@/lib/model/verdict';
import { EVERYTHING } from '../scope';
import {
  NOW,
  sampleBatch,
  sampleBody,
  sampleFinding,
  sampleKey,
  sampleLink,
  sampleResource,
  sampleRevision,
  sampleUpdate,
  sampleVerdict,
} from '../testing/batches';
import { onBothDatabases, writerFor } from '../testing/on-both-databases';

const judged = (name, verdict, key = {}) =>
  sampleResource(name, { key: sampleKey(name, key), verdict: sampleVerdict(verdict) });
const finding = (name, fields = {}, key = {}) =>
  judged(name, { findings: [sampleFinding(fields)] }, key);
const failed = (name, message, findings = []) =>
  judged(name, {
    reported: 'failed',
    claim: { text: 'Ready=False', reason: 'Refused', message },
    findings,
  });

onBothDatabases((t) => {
  const inbox = (query = {}) => t.store.inbox(EVERYTHING, { limit: 100, ...query });

  test('worst first is critical, warning, honest failure, info, and then by state', async () => {
    await t.commit([
      judged('a', {}),
      judged('b', { reported: 'progressing' }),
      finding('c', { severity: 'info' }),
      failed('d', 'no'),
      finding('e', { severity: 'warning' }),
      finding('f'),
    ]);
    expect(await t.ids()).toEqual(['f', 'e', 'd', 'c', 'b', 'a']);
    expect(await t.ids({ severity: 'warning' })).toEqual(['f', 'e']);
    expect(await t.ids({ severity: 'info', state: 'ready' })).toEqual(['f', 'e', 'c']);
  });

  test('each filter selects what it names', async () => {
    const labelled = (name, labels) =>
      sampleResource(name, {
        revisions: [sampleRevision({ ...sampleBody(sampleKey(name)), metadata: { name, labels } })],
      });
    const kinds = [
      {
        group: 'taps.io',
        kind: 'Tap',
        plural: 'taps',
        selected: true,
        custom: true,
        state: 'listed',
        controllerId: 'c',
      },
    ];
    const tap = finding(
      'c',
      { rule: 'flapping', summary: 'Drips' },
      { group: 'taps.io', kind: 'Tap', namespace: '' },
    );
    await t.commit([labelled('a', { team: 'x' }), labelled('b', { team: 'X', tier: 'web' }), tap], {
      kinds,
    });
    await (await writerFor(t.store, 'lab')).commit(sampleBatch([sampleResource('d')]));
    const cases = [
      [{ cluster: 'lab' }, 'd'],
      [{ source: 'prod', kind: 'Pipe' }, 'ab'],
      [{ group: 'taps.io' }, 'c'],
      [{ namespace: '' }, 'c'],
      [{ name: 'b' }, 'b'],
      [{ rule: 'flapping' }, 'c'],
      [{ rule: 'error-logs' }, ''],
      [{ controller: 'c' }, 'c'],
      [{ labels: 'team=x' }, 'a'],
      [{ labels: 'team,tier!=web' }, 'a'],
      [{ labels: '!team' }, 'cd'],
      [{ labels: 'team in (x,X)' }, 'ab'],
      [{ q: 'drips' }, 'c'],
      [{ q: 'PIPE' }, 'abd'],
      [{ muted: true }, ''],
    ];
    for (const [filter, ids] of cases) {
      expect((await t.ids({ ...filter, sort: 'name' })).join(''), JSON.stringify(filter)).toBe(ids);
      expect((await inbox(filter)).total, JSON.stringify(filter)).toBe(ids.includes('c') ? 1 : 0);
    }
    await expect(t.ids({ labels: 'a b' })).rejects.toThrow('not a label selector');
    await expect(t.ids({ cursor: 'WzFd' })).rejects.toThrow('cursor');
  });

  test('pages cover a list once in every order, and offsets agree', async () => {
    const names = Array.from({ length: 23 }, (_, i) => `r${i}`);
    const keyOf = (i) => ({ kind: `K${i % 3}`, namespace: `n${i % 4}`, name: `same${i % 5}` });
    await t.commit(
      names.map((name, i) => judged(name, { reported: REPORTED_STATES[i % 2] }, keyOf(i))),
    );
    for (const sort of RESOURCE_SORTS) {
      const whole = await t.ids({ sort });
      for (const reverse of [false, true]) {
        const paged = [];
        for (let cursor; cursor !== null;) {
          const page = await t.store.resources(EVERYTHING, { sort, reverse, limit: 5, cursor });
          paged.push(...page.resources.map(({ id }) => id));
          cursor = page.next;
        }
        expect(paged).toEqual(reverse ? whole.toReversed() : whole);
      }
      const jumped = await t.store.resources(EVERYTHING, { sort, limit: 1, offset: 20 });
      expect(jumped.resources[0].id).toBe(whole[20]);
    }
  });

  test('totals stay equal to a count, whatever changes', async () => {
    const step = fc.record({
      name: fc.constantFrom('a', 'b', 'c', 'd'),
      reported: fc.constantFrom(...REPORTED_STATES),
      severity: fc.constantFrom(undefined, ...SEVERITIES),
      gone: fc.boolean(),
    });
    const model = new Map();
    for (const steps of fc.sample(fc.array(step, { maxLength: 5 }), { seed: 3, numRuns: 30 })) {
      await t.commit(
        steps.map(({ name, reported, severity, gone }) => ({
          ...judged(name, { reported, findings: severity ? [sampleFinding({ severity })] : [] }),
          goneAt: gone ? NOW : null,
        })),
      );
      for (const each of steps) model.set(each.name, each);
      const live = [...model.values()].filter(({ gone }) => !gone);
      const [kind] = await t.store.kinds(EVERYTHING);
      expect(await t.ids()).toHaveLength(live.length);
      expect(kind?.counts.failed ?? 0).toBe(
        live.filter(({ reported }) => reported === 'failed').length,
      );
      expect(kind?.withFindings ?? 0).toBe(live.filter(({ severity }) => severity).length);
      const listed = (await inbox()).problems.flatMap(({ resources }) =>
        resources.map(({ id }) => id),
      );
      const wrong = live.filter(({ severity, reported }) => severity || reported === 'failed');
      expect(new Set(listed)).toEqual(new Set(wrong.map(({ name }) => name)));
    }
  });

  test('the inbox has one problem for a cause, and one for equal honest failures', async () => {
    const cause = { key: 'secret', title: 'Secret default/uri does not exist' };
    const follower = sampleFinding({ rule: 'error-logs', causedBy: 'missing-reference' });
    await t.commit([
      ...['a', 'b', 'c', 'd', 'e', 'f'].map((name) =>
        judged(name, { findings: [sampleFinding({ cause }), follower] }),
      ),
      failed('g', 'no quota'),
      failed('h', 'no quota'),
      failed('i', 'no disk', [sampleFinding({ severity: 'info', summary: 'Slow' })]),
      failed('j', 'no quota', [
        sampleFinding({ severity: 'warning', summary: 'Stale', since: NOW - DAY }),
      ]),
    ]);
    await (
      await writerFor(t.store, 'lab')
    ).commit(sampleBatch([finding('k', { cause, summary: 'Alone' })]));
    const { problems, total } = inboxSchema.parse(await inbox());
    expect(problems.map(({ type, title, count }) => [type, title, count])).toEqual([
      ['finding', cause.title, 6],
      ['finding', 'Alone', 1],
      ['failure', 'Reports Ready=False (Refused): no quota', 2],
      ['failure', 'Reports Ready=False (Refused): no disk', 1],
      ['finding', 'Stale', 1],
      ['finding', 'Slow', 1],
    ]);
    expect([total, problems[0].resources.length]).toEqual([6, 5]);
    expect(await t.ids({ problem: problems[2].id })).toEqual(['g', 'h']);
    expect(await inbox({ limit: 1 })).toMatchObject({ problems: [{ count: 6 }], total: 6 });
  });

  test('what is recent or depended on ranks first, and what is weeks old last', async () => {
    await t.commit([
      finding('ancient', { since: NOW - 20 * DAY }),
      finding('older', { since: NOW - 5 * HOUR }),
      finding('needed', { since: NOW - 6 * HOUR }),
      finding('fresh'),
      finding('mild', { severity: 'info' }),
      ...['x', 'y'].map((name) => judged(name, { links: [sampleLink(sampleKey('needed'))] })),
    ]);
    const { problems } = await inbox();
    expect(
      problems.map(({ resources, dependants, longstanding }) => [
        resources[0].id,
        dependants,
        longstanding,
      ]),
    ).toEqual([
      ['fresh', 0, false],
      ['needed', 2, false],
      ['older', 0, false],
      ['mild', 0, false],
      ['ancient', 0, true],
    ]);
  });

  test('links hold for a target that is stored later, and end with the verdict that had them', async () => {
    await t.commit([judged('user', { links: [sampleLink(sampleKey('target'))] })]);
    await t.commit([
      sampleResource('earlier', { key: sampleKey('target'), goneAt: NOW }),
      sampleResource('target'),
    ]);
    await (
      await writerFor(t.store, 'lab')
    ).commit(sampleBatch([sampleResource('twin', { key: sampleKey('target') })]));
    expect(resourceDetailSchema.parse(await t.store.resource(EVERYTHING, 'target'))).toMatchObject({
      dependants: [{ id: 'user', relation: 'input' }],
      dependantCount: 1,
      otherLives: [{ id: 'earlier' }],
      twins: [{ id: 'twin', cluster: 'lab' }],
    });
    expect((await t.store.resource(EVERYTHING, 'user')).links).toMatchObject([
      { resource: { id: 'target' } },
    ]);
    expect(await t.store.latestNamed(EVERYTHING, 'prod', sampleKey('target'))).toBe('target');
    await t.commit([sampleUpdate('user', { verdict: sampleVerdict() })]);
    expect((await t.store.resource(EVERYTHING, 'target')).dependantCount).toBe(0);
  });

  test('a kind has the findings that were open in each of the last 24 hours', async () => {
    await t.commit([
      finding('a', { since: NOW - 2.5 * HOUR }),
      finding('b', { since: NOW - 9 * DAY }),
    ]);
    const closed = [
      { rule: 'missing-reference', target: '', at: NOW - 1.5 * HOUR, resolution: 'fixed' },
    ];
    await t.commit([sampleUpdate('a', { closed })]);
    const [kind] = await t.store.kinds(EVERYTHING);
    expect(kindSummarySchema.parse(kind).history).toEqual([...Array(21).fill(1), 2, 2, 1]);
  });

  test('a mute quiets present and later findings, keeps them findable, and can be removed', async () => {
    await t.commit([finding('a'), finding('z', {}, { namespace: 'other' })]);
    const mute = await t.store.addMute(EVERYTHING, {
      rule: 'missing-reference',
      namespace: 'default',
      reason: 'known',
    });
    await t.commit([finding('b')]);
    expect(await inbox()).toMatchObject({ total: 1, muted: 2 });
    expect([await t.ids(), await t.ids({ muted: true })]).toEqual([
      ['z', 'a', 'b'],
      ['a', 'b'],
    ]);
    expect((await t.store.resource(EVERYTHING, 'b')).findings[0].mutedBy).toEqual({
      id: mute.id,
      reason: 'known',
    });
    expect(await t.store.removeMute(EVERYTHING, mute.id)).toBe(true);
    expect(await inbox()).toMatchObject({ total: 3, muted: 0 });
  });

  test('a mute ends when it expires, or leaves the config file', async () => {
    await t.commit([finding('a'), finding('b')]);
    const mute = (name) => ({ rule: 'missing-reference', name, reason: 'known' });
    await t.store.setConfigMutes([mute('a'), mute('a')]);
    await t.store.addMute(EVERYTHING, { ...mute('b'), expires: formatTime(Date.now() + HOUR) });
    const fromConfig = (await t.store.mutes(EVERYTHING)).find(({ from }) => from === 'config');
    expect(await t.store.removeMute(EVERYTHING, fromConfig.id)).toBe(false);
    onTestFinished(() => vi.useRealTimers());
    vi.setSystemTime(Date.now() + HOUR / 4);
    await t.store.setConfigMutes([mute('a')]);
    // Only in a shared database can this be another process, with another file.
    await t.store.setConfigMutes([]);
    const isShared = 'databaseUrl' in t.location;
    expect(await t.ids({ muted: true })).toEqual(isShared ? ['a', 'b'] : ['b']);
    vi.setSystemTime(Date.now() + HOUR / 4);
    await t.store.setConfigMutes([]);
    expect(await t.ids({ muted: true })).toEqual(['b']);

    vi.setSystemTime(Date.now() + 2 * HOUR);
    await t.commit();
    expect([await t.store.mutes(EVERYTHING), (await inbox()).total]).toEqual([[], 2]);
  });
});
