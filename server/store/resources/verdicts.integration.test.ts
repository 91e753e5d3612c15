import { expect, test } from 'vitest';
import { recordSchema } from '@/lib/export/format';
import { EVERYTHING } from '../scope';
import {
  NOW,
  sampleFinding,
  sampleKey,
  sampleLink,
  sampleResource,
  sampleUpdate,
  sampleVerdict,
} from '../testing/batches';
import { onBothDatabases, scopeOf } from '../testing/on-both-databases';

const grounds = { basis: 'declared', on: 'the Ready condition' };
const pending = [
  { rule: 'unhealthy-dependency', target: 'HIDDEN', summary: 'HIDDEN', since: NOW, dueAt: NOW },
];
const pod = sampleKey('HIDDEN', { group: '', kind: 'Pod' });
const verdict = sampleVerdict({
  claim: { text: 'Ready=True', grounds },
  findings: [sampleFinding({ grounds })],
  links: [{ ...sampleLink(sampleKey('uri', { kind: 'Secret' })), missingKeys: ['password'] }],
  pending,
  owned: [{ key: pod, reported: 'failed', says: 'HIDDEN' }],
});

onBothDatabases((t) => {
  async function exported(scope) {
    const records = [];
    for await (const record of await t.store.export(scope, {})) records.push(record);
    return recordSchema.parse(records.find(({ type }) => type === 'resource'));
  }

  test('every part of a verdict is served, recalled and exported', async () => {
    await t.commit([sampleResource('a', { verdict })]);
    expect(await t.store.resource(EVERYTHING, 'a')).toMatchObject({
      claim: { grounds },
      findings: [{ grounds }],
      links: [{ missingKeys: ['password'] }],
      pending: [{ summary: 'HIDDEN' }],
      owned: verdict.owned,
    });
    expect((await t.writer.recall())[0].verdict).toEqual(verdict);
    const record = await exported(EVERYTHING);
    expect({ ...record.verdict, findings: [record.findings[0].finding] }).toEqual(verdict);
  });

  test('what a verdict says of other objects takes the permission to read them', async () => {
    await t.commit([sampleResource('a', { verdict })]);
    const subject = { type: 'resource', id: 'a' };
    const { id } = await t.store.freeze(EVERYTHING, { subject, view: '', note: '' });
    const pipes = scopeOf('ana', { kind: 'Pipe' });
    const answers = [
      await t.store.resource(pipes, 'a'),
      await t.store.snapshot(pipes, id),
      await exported(pipes),
    ];
    expect(JSON.stringify(answers)).not.toContain('HIDDEN');
    expect(answers[0].pending).toHaveLength(1);
    const withPods = scopeOf('ana', { kind: 'Pipe' }, { kind: 'Pod' });
    expect((await t.store.resource(withPods, 'a')).owned).toHaveLength(1);
  });

  test('lists and counts tell configuration and pending resources apart', async () => {
    const resource = (name, fields) => sampleResource(name, { verdict: sampleVerdict(fields) });
    await t.commit([
      resource('plain', {}),
      resource('waiting', { pending }),
      resource('settings', { reported: 'unknown', isConfiguration: true }),
      resource('unreadable', { reported: 'unknown' }),
    ]);
    expect(await t.ids()).toEqual(['waiting', 'unreadable', 'plain', 'settings']);
    expect(await t.ids({ pending: true })).toEqual(['waiting']);
    expect(await t.ids({ state: 'ready', pending: false })).toEqual(['plain']);
    expect(await t.ids({ configuration: true })).toEqual(['settings']);
    expect(await t.ids({ state: 'unknown', configuration: false })).toEqual(['unreadable']);
    expect(await t.ids({ state: 'ready', configuration: true })).toEqual([]);
    expect(await t.store.kinds(EVERYTHING)).toMatchObject([
      { counts: { ready: 2, unknown: 2 }, pending: { ready: 1 }, configuration: 1 },
    ]);
  });

  test('a cluster is known by its fingerprint, even once it is retired', async () => {
    const identity = { key: 'lab', cluster: 'lab', type: 'cluster', fingerprint: 'f' };
    await (await t.store.openSource(identity)).close();
    await t.store.removeSource(EVERYTHING, 'lab');
    expect(await t.store.knownClusters()).toContainEqual(identity);
  });

  test('a resource that is no longer watched is not said to be deleted', async () => {
    await t.commit(['deleted', 'unticked', 'retired'].map((name) => sampleResource(name)));
    await t.commit([
      sampleUpdate('deleted', { goneAt: NOW }),
      sampleUpdate('unticked', { goneAt: NOW, isUnwatched: true }),
    ]);
    await t.commit([sampleUpdate('unticked')]);
    await t.store.removeSource(EVERYTHING, 'prod');
    const query = { sort: 'name', limit: 10, deleted: true };
    const { resources } = await t.store.resources(EVERYTHING, query);
    expect(resources.map(({ name, isUnwatched }) => [name, isUnwatched])).toEqual([
      ['deleted', undefined],
      ['retired', true],
      ['unticked', true],
    ]);
  });
});
