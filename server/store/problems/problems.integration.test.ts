import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupBy } from '@/lib/model/group-by';
import { HOUR, MINUTE } from '@/lib/model/time';
import { rightToLogs } from '@/lib/model/verdict';
import { placeTroubles } from '@/lib/problems/group';
import { failing, linkTo, NO_SECRET, pipe, waiting } from '@/lib/problems/test-subjects';
import { troublesOf } from '@/lib/problems/trouble';
import { EVERYTHING } from '../scope';
import { NOW, sampleBatch, sampleFinding, sampleResource, sampleVerdict } from '../testing/batches';
import { onBothDatabases, openForTest, scopeOf, writerFor } from '../testing/on-both-databases';

const READY = sampleVerdict();
const changesOf = (verdicts) =>
  Object.entries(verdicts).map(([id, verdict]) => sampleResource(id, { key: pipe(id), verdict }));
const withFinding = (fields) => sampleVerdict({ findings: [sampleFinding(fields)] });

onBothDatabases((t) => {
  const set = (verdicts, at = NOW) => t.commit(changesOf(verdicts), { at });
  const inbox = async (scope = EVERYTHING, query = {}) =>
    (await t.store.inbox(scope, { limit: 100, ...query })).problems;
  const detail = (id, scope = EVERYTHING) => t.store.problem(scope, id);

  test('a problem keeps its id as it is reworded and found to go deeper, and lasts after the repair', async () => {
    await set({ a: failing('waiting, try 1', linkTo('b')) });
    const [{ id }] = await inbox();
    await set({ a: failing('waiting, try 2', linkTo('b')), b: waiting(linkTo('c')) });
    await set({ c: failing('secret not found', NO_SECRET) });
    const title = 'Secret default/uri does not exist';
    expect(await inbox()).toMatchObject([{ id, title, count: 3 }]);

    await set({ a: READY, b: READY, c: READY }, NOW + MINUTE);
    expect(await inbox()).toEqual([]);
    const closed = await detail(id);
    expect(closed).toMatchObject({ title, count: 3, closed: { resolution: 'fixed' } });
    expect(closed.tree.map(({ label }) => label)).toEqual([
      'Pipe default/a',
      'Pipe default/b',
      'Pipe default/c',
      title,
    ]);
    expect(await t.ids({ problem: id })).toEqual(['a', 'b', 'c']);

    await set({ c: failing('secret not found', NO_SECRET) }, NOW + HOUR);
    expect((await inbox())[0].id).not.toBe(id);
    expect(await detail(id)).toMatchObject({ count: 3, closed: closed.closed });
  });

  test.each([2, 8])('the title says that a pool of %i failed members is short', async (size) => {
    const member = failing('disk full', linkTo('pool', 'owner'));
    const members = Array.from({ length: size }, (_, index) => [`m${index}`, member]);
    const summary = 'Has no member ready: they are stuck';
    const pool = withFinding({ rule: 'starved-pool', summary, cause: undefined });
    await set({ ...Object.fromEntries(members), pool });
    const [{ id, title, resources }] = await inbox();
    expect(title).toMatch(/^Pipe default\/pool has no member ready\. .*disk full$/);
    expect(resources).toHaveLength(Math.min(size + 1, 5));
    expect(await detail(id)).toMatchObject({ title });
  });

  test('the link to a problem follows it into the one that it turns out to be part of', async () => {
    await set({ a: failing('waiting', linkTo('b')), c: failing('disk full') });
    const ids = (await inbox()).map(({ id }) => id);
    await set({ b: waiting(linkTo('c')) });
    const [merged, ...others] = await inbox();
    expect(others).toEqual([]);
    for (const id of ids) expect(await detail(id)).toMatchObject({ id: merged.id, count: 3 });
  });

  test('what fails on after its cause was repaired is another problem', async () => {
    await set({ a: failing('secret not found', NO_SECRET), b: failing('waiting', linkTo('a')) });
    const [{ id, title }] = await inbox();
    await set({ a: failing('wrong password') });
    expect(await detail(id)).toMatchObject({ title, closed: { resolution: 'fixed' } });
    expect(await inbox()).toMatchObject([{ count: 2, title: expect.stringContaining('password') }]);
  });

  test('two clusters that reconcile one thing are one problem', async () => {
    const contest = (source) =>
      withFinding({
        rule: 'competing-controllers',
        cause: { key: 'contested stack-1', title: 'Two clusters' },
        evidence: [{ source: 'cluster', at: NOW, text: '', needs: { ...pipe('x'), source } }],
      });
    await set({ a: contest('other') });
    const other = await writerFor(t.store, 'other');
    await other.commit(sampleBatch(changesOf({ b: contest('prod') })));
    const [problem] = await inbox();
    expect(problem).toMatchObject({ count: 2, title: 'Two clusters' });
    expect(JSON.stringify(await detail(problem.id, scopeOf('ann', {})))).not.toMatch(/"other"|"b"/);
  });

  test('a narrow reader learns nothing of the rest of a problem', async () => {
    await set({
      shop_web: failing('dependency is not ready', linkTo('vault_hidden')),
      vault_hidden: failing('classified error'),
      vault_another: failing('classified error'),
    });
    const [{ id }] = await inbox();
    const ann = scopeOf('ann', { namespace: 'shop' });
    const subject = { type: 'view', filter: { problem: id } };
    const frozen = await t.store.freeze(EVERYTHING, { subject, note: '', view: '' });
    const seen = [
      await inbox(ann),
      await detail(id, ann),
      (await t.store.snapshot(ann, frozen.id)).problems,
    ];
    expect(seen).toMatchObject([[{ count: 1 }], { count: 1, total: 1 }, [{ count: 1 }]]);
    expect(JSON.stringify(seen)).not.toMatch(/vault|hidden|classified/);
    expect(await detail(id, scopeOf('bob', { namespace: 'elsewhere' }))).toBeUndefined();
  });

  test('only those who may read the log see its error, and a snapshot never keeps it in a title', async () => {
    const evidence = [{ source: 'log', at: NOW, text: 'disk full', needs: rightToLogs('ops') }];
    await set({ a: withFinding({ rule: 'error-logs', summary: 'Has errors', evidence }) });
    const [{ id, title }] = await inbox();
    expect(title).toBe('Has errors: disk full');
    const ann = scopeOf('ann', { namespace: 'default' });
    expect(JSON.stringify([await inbox(ann), await detail(id, ann)])).not.toContain('disk');
    const subject = { type: 'view', filter: {} };
    const frozen = await t.store.freeze(EVERYTHING, { subject, note: '', view: '' });
    expect(frozen.problems).toMatchObject([{ title: 'Has errors' }]);
  });

  test('a snapshot keeps the tree and the evidence, and gives each reader what they may see', async () => {
    const text = 'pipes is forbidden: User "ops" cannot get resource "secrets" in API group ""';
    const evidence = [{ source: 'log', at: NOW, text, needs: rightToLogs('ops') }];
    await set({
      a: withFinding({ rule: 'error-logs', summary: 'Has errors', evidence }),
      shop_web: failing('waiting', linkTo('a')),
      gitops_top: sampleVerdict({ links: [linkTo('shop_web', 'output')] }),
    });
    const [{ id }] = await inbox();
    const subject = { type: 'view', filter: { problem: id } };
    const frozen = await t.store.freeze(EVERYTHING, { subject, note: '', view: '' });
    await set({ a: READY, shop_web: READY });
    const seenBy = async (scope) => (await t.store.snapshot(scope, frozen.id)).diagnosis;

    const members = ['Pipe shop/web', 'Pipe default/a'];
    const whole = await seenBy(scopeOf('root', {}));
    expect(whole.tree.map(({ label }) => label)).toEqual([
      'Pipe gitops/top',
      ...members,
      'ops is forbidden to get secrets',
    ]);
    expect(whole.finding.evidence).toMatchObject([{ text }]);
    for (const scope of [
      scopeOf('ann', { namespace: 'shop' }, { namespace: 'default' }),
      { ...scopeOf('root', {}), anonymous: true },
    ]) {
      const seen = await seenBy(scope);
      expect(seen.tree.map(({ label }) => label)).toEqual(members);
      expect(JSON.stringify(seen)).not.toMatch(/forbidden|gitops/);
    }
    expect(await seenBy(scopeOf('bob', { namespace: 'shop' }))).toBeUndefined();
    expect((await t.store.snapshots(EVERYTHING)).snapshots[0].subject).toBe(
      'Pipe default/a has errors',
    );
  });

  test('a mute takes the whole problem, also what joins it later', async () => {
    const lacking = withFinding({ cause: { key: 'missing uri', title: 'No Secret' } });
    await set({ a: lacking, b: failing('waiting', linkTo('a')), other: failing('disk full') });
    const { id } = (await inbox()).find(({ count }) => count === 2);
    const mute = await t.store.addMute(EVERYTHING, { problem: id, reason: 'known' });
    await set({ c: lacking, d: waiting(linkTo('c')) });
    expect(await inbox()).toMatchObject([{ resources: [{ id: 'other' }] }]);
    expect(await t.ids({ severity: 'critical' })).toEqual([]);
    expect(await detail(id)).toMatchObject({ count: 4, mutedBy: { reason: 'known' } });

    await t.store.removeMute(EVERYTHING, mute.id);
    expect((await inbox()).find((problem) => problem.id === id).count).toBe(4);
  });

  test('the tree counts members that it does not read, and an owner follows the oldest of them', async () => {
    const member = (message, since) => {
      const verdict = failing(message, linkTo('pool', 'owner'));
      return { ...verdict, claim: { ...verdict.claim, since } };
    };
    const members = Array.from({ length: 1100 }, (_, n) => [`m${n}`, member('disk full', NOW)]);
    await set({ ...Object.fromEntries(members), pool: failing('waiting') });
    const [{ id }] = await inbox();
    const labels = async () => (await detail(id)).tree.map(({ label }) => label);
    expect(await labels()).toEqual(['Pipe default/pool', '1,100 Pipe resources']);

    await set({ older: member('no route', NOW - HOUR) });
    await set({ m0: READY });
    expect(await labels()).toEqual(['Pipe default/pool', '1,099 Pipe resources']);
    expect((await inbox()).map(({ count }) => count).sort()).toEqual([1099, 2]);
  });

  test('a resource that changes twice in one commit has one trouble', async () => {
    await t.commit([
      ...changesOf({ a: failing('disk full') }),
      ...changesOf({ a: failing('no route') }),
    ]);
    expect(await inbox()).toMatchObject([{ count: 1, title: expect.stringContaining('no route') }]);
  });

  test('a problem has the same id after a restart', async () => {
    const verdicts = { a: failing('waiting', linkTo('b')), b: failing('disk full') };
    await set({ a: verdicts.a });
    await set({ b: verdicts.b });
    const before = await inbox();
    await t.writer.close();
    await t.store.close();
    t.store = await openForTest(t.location);
    t.writer = await writerFor(t.store);
    await set(verdicts, NOW + HOUR);
    expect(await inbox()).toMatchObject([{ id: before[0].id, count: 2 }]);
  });

  test('after any series of commits, the problems are those of grouping everything afresh', async () => {
    const ids = [...'abcdef'];
    const id = fc.constantFrom(...ids);
    const verdict = fc
      .tuple(
        id,
        fc.constantFrom('failed', 'progressing', 'ready'),
        id,
        fc.constantFrom('input', 'owner'),
      )
      .map(([own, reported, other, relation]) => {
        const { claim, ...rest } = failing(`waiting ${ids.indexOf(own)}`, linkTo(other, relation));
        return [own, { ...rest, claim: { ...claim, since: NOW }, reported }];
      });
    const all = {};
    for (const entries of fc.sample(fc.array(verdict, { maxLength: 3 }), {
      seed: 16,
      numRuns: 60,
    })) {
      await set(Object.fromEntries(entries));
      Object.assign(all, Object.fromEntries(entries));
      const troubles = Object.entries(all).flatMap(([own, stated]) =>
        troublesOf({ ...stated, source: 'prod', id: own, key: pipe(own), stateSince: NOW }),
      );
      const expected = [
        ...groupBy([...placeTroubles(troubles)], ([, { root }]) => root.cause).values(),
      ];
      const stored = await Promise.all(
        (await inbox()).map((problem) => t.ids({ problem: problem.id })),
      );
      expect(stored.map((members) => members.sort().join()).sort()).toEqual(
        expected
          .map((members) =>
            members
              .map(([{ resource }]) => resource)
              .sort()
              .join(),
          )
          .sort(),
      );
    }
  });
});
