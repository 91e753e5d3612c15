import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEVERITIES } from '@/lib/model/verdict';
import { openStore } from '../open-store';
import { EVERYTHING } from '../scope';
import {
  NOW,
  sampleBody,
  sampleFinding,
  sampleKey,
  sampleLink,
  sampleResource,
  sampleRevision,
  sampleVerdict,
} from '../testing/batches';
import { onBothDatabases, scopeOf } from '../testing/on-both-databases';

const ONE_NAMESPACE = scopeOf('ann', { namespace: 'n1' });

function widget(index, { labels = {}, goneAt = null, ...verdict }) {
  const key = sampleKey(`w${index}`, { namespace: `n${index % 2}` });
  const body = { ...sampleBody(key), metadata: { name: key.name, labels } };
  const revisions = [sampleRevision(body)];
  return sampleResource(key.name, { key, revisions, goneAt, verdict: sampleVerdict(verdict) });
}

onBothDatabases((t) => {
  test('a store that has answered before answers as a new one does, whatever changes', async () => {
    const finding = fc.record({
      severity: fc.constantFrom(...SEVERITIES),
      summary: fc.constantFrom('Drips', 'Leaks'),
    });
    const aspects = {
      reported: fc.constantFrom('ready', 'progressing', 'failed'),
      findings: fc.array(finding.map(sampleFinding), { maxLength: 1 }),
      labels: fc.constantFrom({}, { team: 'x' }),
      links: fc.subarray([0, 1].map((n) => sampleLink(sampleKey(`w${n}`, { namespace: `n${n}` })))),
      goneAt: fc.constantFrom(null, null, NOW),
    };
    // One aspect at a time, so that no topic covers for another.
    const change = fc.oneof(...Object.entries(aspects).map(([k, v]) => fc.record({ [k]: v })));
    const filters = [{}, { state: 'ready' }, { labels: 'team=x' }, { q: 'drips' }];
    async function answersOf(store) {
      const answers = [
        (await store.kinds(EVERYTHING)).map(({ history, ...counts }) => counts),
        await store.resources(EVERYTHING, { sort: 'changed', deleted: true, limit: 9 }),
        await store.resources(ONE_NAMESPACE, { sort: 'worst', limit: 9 }),
      ];
      for (const filter of filters) {
        answers.push(await store.resources(EVERYTHING, { ...filter, sort: 'worst', limit: 9 }));
        answers.push(await store.findings(EVERYTHING, { ...filter, limit: 9 }));
        answers.push(await store.inbox(EVERYTHING, { ...filter, limit: 9 }));
      }
      return answers;
    }
    const widgets = [{}, {}];
    for (const [index, changed] of fc.sample(fc.tuple(fc.nat(1), change), {
      seed: 7,
      numRuns: 60,
    })) {
      await t.commit([widget(index, Object.assign(widgets[index], changed))]);
      const fresh = await openStore(t.location);
      const expected = await answersOf(fresh).finally(() => fresh.close());
      expect(await answersOf(t.store)).toEqual(expected);
    }
  });

  test('labels select among thousands, alone or beside other filters, as resources change', async () => {
    const widgets = Array.from({ length: 3000 }, (_, index) => ({
      index,
      labels: {
        app: `a${index % 500}`,
        tier: index % 10 === 0 ? 'db' : 'web',
        ...(index % 2 === 1 && { own: `o${index}` }),
      },
      reported: index % 3 === 0 ? 'progressing' : 'ready',
      goneAt: null,
    }));
    const commit = (some) => t.commit(some.map(({ index, ...rest }) => widget(index, rest)));
    await commit(widgets);
    const changes = [{ goneAt: NOW }, { labels: { app: 'a7' } }, { reported: 'failed' }];
    await commit(widgets.slice(0, 30).map((each, i) => Object.assign(each, changes[i % 3])));

    const cases = [
      [{ labels: 'app=a7' }, ({ labels }) => labels.app === 'a7'],
      [{ labels: 'app=a9' }, ({ labels }) => labels.app === 'a9'],
      [{ labels: 'app=a9', deleted: true }, ({ labels }) => labels.app === 'a9'],
      [{ labels: 'tier=web,!unset' }, ({ labels }) => labels.tier === 'web'],
      [{ labels: '!own' }, ({ labels }) => !labels.own],
      [{ labels: 'app=absent' }, () => false],
      [{ labels: 'app=a2', state: 'failed' }, ({ index }) => index === 2],
      [{ labels: '!tier' }, ({ labels }) => !labels.tier],
      [{ labels: 'app', state: 'failed' }, ({ reported }) => reported === 'failed'],
      [{ labels: 'app', severity: 'critical' }, () => false],
      [{ labels: 'app', q: 'w299' }, ({ index }) => `${index}`.startsWith('299')],
      [{ labels: ' ', q: 'w299' }, ({ index }) => `${index}`.startsWith('299')],
    ];
    for (const scope of [EVERYTHING, ONE_NAMESPACE]) {
      for (const [filter, selects] of cases) {
        const names = widgets
          .filter(({ index }) => scope.everything || index % 2 === 1)
          .filter((each) => selects(each) && (filter.deleted || !each.goneAt))
          .map(({ index }) => `w${index}`)
          .sort();
        const page = await t.store.resources(scope, { ...filter, sort: 'name', limit: 20 });
        expect([filter, page.total, page.resources.map(({ id }) => id)]).toEqual([
          filter,
          names.length,
          names.slice(0, 20),
        ]);
      }
    }
  });

  test('thousands of resources with one cause are counted, searched and paged', async () => {
    const cause = { key: 'secret', title: 'Secret default/uri does not exist' };
    const afflicted = {
      findings: [sampleFinding({ cause, summary: 'Lacks a Secret' })],
      links: [sampleLink(sampleKey('w4100', { namespace: 'n0' }))],
    };
    const indexes = Array.from({ length: 4110 }, (_, index) => index);
    await t.commit(indexes.map((index) => widget(index, index < 4100 ? afflicted : {})));
    const [{ id: problem }] = (await t.store.inbox(EVERYTHING, { limit: 1 })).problems;

    const isAfflicted = (index) => index < 4100;
    const cases = [
      [{ problem }, isAfflicted],
      [{ rule: 'missing-reference' }, isAfflicted],
      [{ q: 'lacks' }, isAfflicted],
      [{ q: 'w' }, () => true],
      [{ q: 'w41' }, (index) => `${index}`.startsWith('41')],
      [{ q: 'n0' }, (index) => index % 2 === 0],
    ];
    for (const scope of [EVERYTHING, ONE_NAMESPACE]) {
      const visible = indexes.filter((index) => scope.everything || index % 2 === 1);
      for (const [filter, selects] of cases) {
        const selected = visible.filter(selects);
        const names = selected.map((index) => `w${index}`).sort();
        const page = await t.store.resources(scope, {
          ...filter,
          sort: 'name',
          limit: 3,
          offset: 5,
        });
        expect([page.total, page.resources.map(({ id }) => id)]).toEqual([
          names.length,
          names.slice(5, 8),
        ]);
        const { problems } = await t.store.inbox(scope, { ...filter, limit: 1 });
        const { total } = await t.store.findings(scope, { ...filter, limit: 1 });
        const count = selected.filter(isAfflicted).length;
        expect([problems[0]?.count ?? 0, total]).toEqual([count, count]);
      }
    }

    const { findings, places } = await t.store.statistics(ONE_NAMESPACE);
    expect(findings).toMatchObject([{ kind: 'Pipe', namespace: 'n1', count: 2050 }]);
    expect(places.reduce((sum, { count }) => sum + count, 0)).toBe(2055);
    const target = await t.store.resource(scopeOf('bob', { namespace: 'n0' }), 'w4100');
    expect([target.dependantCount, target.dependants[1].id]).toEqual([2050, 'w10']);
    expect((await t.store.resource(EVERYTHING, 'w4100')).dependantCount).toBe(4100);
  });
});
