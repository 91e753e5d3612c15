import { expect, test } from 'vitest';
import { snapshotSchema } from '@/lib/api/snapshots';
import { AUDIT_LOG, POD_LOG, rightToLogs } from '@/lib/model/verdict';
import { EVERYTHING } from '../scope';
import {
  NOW,
  sampleActivity,
  sampleBatch,
  sampleBody,
  sampleFinding,
  sampleKey,
  sampleLink,
  sampleResource,
  sampleRevision,
  sampleSpan,
  sampleUpdate,
  sampleVerdict,
} from '../testing/batches';
import { onBothDatabases, scopeOf, writerFor } from '../testing/on-both-databases';

const needs = rightToLogs('operators');
const cause = { key: 'shared', title: 'One cause' };
const evidence = [{ source: 'log', at: NOW, text: 'HIDDEN line', origin: 'HIDDEN pod', needs }];
const hiddenKey = sampleKey('HIDDEN', { namespace: 'HIDDEN' });
const kind = (name, controllerId) => ({
  group: 'example.com',
  kind: name,
  plural: 'x',
  selected: true,
  custom: true,
  state: 'listed',
  controllerId,
});
const controller = (id) => ({
  status: {
    id,
    namespace: 'operators',
    name: id,
    workload: 'Deployment',
    health: 'running',
    pods: [{ name: 'HIDDEN pod', ready: true, restarts: 0 }],
    logs: [],
  },
  happenings: [{ key: 'k', type: 'restart', at: NOW, text: 'HIDDEN restart' }],
  activity: [sampleActivity('k', { text: 'HIDDEN error', needs })],
});
const ana = scopeOf('ana', { group: 'example.com', kind: 'Pipe', namespace: 'default' });
const ofView = { subject: { type: 'view', filter: {} }, note: '', view: '' };
const ofResource = (id) => ({ ...ofView, subject: { type: 'resource', id } });

onBothDatabases((t) => {
  /** Everything that Ana may not see has the word HIDDEN in it. */
  async function fill() {
    const verdict = (target) =>
      sampleVerdict({
        findings: [sampleFinding({ cause, evidence })],
        links: [sampleLink(target)],
      });
    const activity = [
      sampleActivity('log', { text: 'HIDDEN line', needs }),
      sampleActivity('open'),
    ];
    const mine = sampleResource('mine', { verdict: verdict(hiddenKey), activity });
    const theirs = sampleResource('HIDDEN', {
      key: hiddenKey,
      verdict: verdict(sampleKey('mine')),
    });
    const status = { ...sampleBatch().status, warnings: ['HIDDEN is forbidden'] };
    // A link's target is in the reader's own object, so only what is known about it is hidden.
    mine.verdict.links[0].target = sampleKey('target', { kind: 'Valve' });
    const target = sampleResource('HIDDEN-target', { key: mine.verdict.links[0].target });
    await t.commit([mine, theirs, target], {
      status,
      kinds: [kind('Pipe', 'pipes'), kind('HIDDEN', 'HIDDEN')],
      controllers: [controller('pipes'), controller('HIDDEN')],
    });
    const twin = sampleResource('HIDDEN-twin', { key: sampleKey('mine') });
    await (await writerFor(t.store, 'HIDDEN')).commit(sampleBatch([twin]));
    await t.store.addMute(EVERYTHING, { rule: 'flapping', namespace: 'HIDDEN', reason: 'HIDDEN' });
    return t.store.freeze(EVERYTHING, ofView);
  }

  test('no read shows or counts what is out of scope', async () => {
    const snapshot = await fill();
    const page = { limit: 100 };
    const reads = {
      resources: [[{ ...page, sort: 'kind' }]],
      resource: [['mine'], ['HIDDEN']],
      latestNamed: [['prod', hiddenKey]],
      timeline: [
        ['mine', {}],
        ['HIDDEN', {}],
      ],
      activity: [['mine', page]],
      objectAt: [['HIDDEN', {}]],
      inbox: [[page]],
      findings: [[page]],
      kinds: [[]],
      sources: [[]],
      controllers: [[]],
      controller: [['pipes'], ['HIDDEN']],
      mutes: [[]],
      snapshot: [[snapshot.id]],
      changesSince: [[0]],
    };
    for (const [name, calls] of Object.entries(reads)) {
      for (const args of calls) {
        const read = async (scope) => JSON.stringify((await t.store[name](scope, ...args)) ?? null);
        expect(await read(EVERYTHING), name).toContain('HIDDEN');
        expect(await read(ana), name).not.toMatch(/HIDDEN|"needs"/);
        expect(await read(scopeOf('nobody')), name).not.toMatch(/HIDDEN|mine/);
      }
    }
    expect(await t.ids({}, ana)).toEqual(['mine']);
    expect(await t.store.inbox(ana, page)).toMatchObject({
      problems: [{ count: 1, dependants: 0 }],
    });
    expect(await t.store.resource(ana, 'mine')).toMatchObject({
      dependantCount: 0,
      findings: [{ evidence: [{ restricted: true }] }],
    });
    expect(await t.store.activity(ana, 'mine', { ...page, q: 'absent' })).toMatchObject({
      total: 0,
      restricted: 1,
    });
    expect(await t.store.findings(ana, page)).toMatchObject({ total: 1 });
    expect(await t.store.kinds(ana)).toMatchObject([{ total: 1, withFindings: 1 }]);
    expect(await t.store.sources(ana)).toMatchObject([{ resources: 1 }]);
    expect(await t.store.snapshot(ana, snapshot.id)).toMatchObject({
      total: 1,
      problems: [{ count: 1 }],
    });
  });

  test('a finding’s own words tell nothing of an object that the reader may not read', async () => {
    const child = { group: 'apps', kind: 'Deployment', namespace: 'default' };
    const finding = sampleFinding({
      rule: 'unhealthy-dependency',
      target: 'apps/Deployment/default/HIDDEN',
      summary: 'Reports Ready, but HIDDEN has failed',
      command: 'kubectl get deployment HIDDEN',
      cause: { key: 'unhealthy HIDDEN', title: 'HIDDEN has failed' },
      evidence: [{ source: 'reference', at: NOW, text: 'HIDDEN failed', needs: child }],
    });
    const verdict = sampleVerdict({ findings: [finding] });
    await t.commit(['one', 'two'].map((name) => sampleResource(name, { verdict })));
    const { id } = await t.store.freeze(EVERYTHING, ofView);
    const page = { limit: 100, sort: 'worst' };
    const exported = async (scope) => {
      const records = [];
      for await (const record of await t.store.export(scope, {})) records.push(record);
      return records;
    };
    const reads = {
      resources: (scope) => t.store.resources(scope, page),
      resource: (scope) => t.store.resource(scope, 'one'),
      timeline: (scope) => t.store.timeline(scope, 'one', {}),
      findings: (scope) => t.store.findings(scope, page),
      inbox: (scope) => t.store.inbox(scope, page),
      inboxOfOne: (scope) => t.store.inbox(scope, { ...page, name: 'one' }),
      frozen: async (scope) => (await t.store.snapshot(scope, id)).frozen,
      frozenProblems: async (scope) => (await t.store.snapshot(scope, id)).problems,
      exported,
    };
    const withChild = { ...ana, grants: [...ana.grants, { ...child, source: 'prod' }] };
    for (const [name, read] of Object.entries(reads)) {
      expect(JSON.stringify(await read(withChild)), name).toContain('HIDDEN has failed');
      const withheld = JSON.stringify(await read(ana));
      expect(withheld, name).not.toContain('HIDDEN');
      expect(withheld, name).toContain('something that it names or owns');
    }

    const outsider = { ...withChild, anonymous: true };
    expect(JSON.stringify(await t.store.snapshot(outsider, id))).not.toContain('HIDDEN');

    const search = { ...page, q: 'HIDDEN' };
    for (const list of ['resources', 'findings', 'inbox']) {
      expect((await t.store[list](scopeOf('root', {}), search)).total, list).toBeGreaterThan(0);
      expect((await t.store[list](ana, search)).total, list).toBe(0);
    }
    // Or nobody's right to it would ever be asked about.
    expect((await t.store.signIn.inventory('prod')).places).toContainEqual(child);
  });

  test('an object that is needed through another is named only to a reader of that one', async () => {
    const needs = { group: 'example.com', kind: 'Account', namespace: 'default' };
    const evidence = [{ source: 'reference', at: NOW, text: 'spec.ref: HIDDEN', needs }];
    const findings = [
      sampleFinding({ summary: 'HIDDEN does not exist', target: 'HIDDEN', evidence }),
    ];
    await t.commit([sampleResource('one', { verdict: sampleVerdict({ findings }) })]);
    const answers = [await t.store.resource(ana, 'one'), await t.store.inbox(ana, { limit: 9 })];
    for (const answer of answers)
      expect(JSON.stringify(answer)).toContain('through another object');
    expect(JSON.stringify(answers)).not.toContain('HIDDEN');
  });

  test('a change that is out of scope is not heard of', async () => {
    await fill();
    const sequence = await t.store.sequence();
    const { warnings } = (await t.store.sources(EVERYTHING)).find(({ key }) => key === 'prod');
    await t.commit([sampleUpdate('HIDDEN', { key: hiddenKey, verdict: sampleVerdict() })], {
      status: { ...sampleBatch().status, warnings },
    });
    expect(await t.store.changesSince(ana, sequence)).toBeUndefined();
    expect(await t.store.changesSince(EVERYTHING, sequence)).toMatchObject({
      resources: ['HIDDEN'],
    });
  });

  test('a snapshot is filtered for its reader, not for whoever froze it', async () => {
    await fill();
    const { id, frozen } = await t.store.freeze(ana, ofResource('mine'));
    expect(JSON.stringify(frozen)).not.toContain('HIDDEN');
    await t.commit([sampleUpdate('mine', { verdict: sampleVerdict() })]);

    const withLogs = scopeOf(
      'bo',
      { namespace: 'default' },
      { group: '', kind: POD_LOG, namespace: 'operators' },
    );
    expect(snapshotSchema.parse(await t.store.snapshot(withLogs, id))).toMatchObject({
      createdBy: 'ana',
      frozen: [
        {
          resource: { findings: [{ evidence: [{ text: 'HIDDEN line' }] }] },
          activity: { length: 2 },
        },
      ],
      current: [{ findings: [] }],
    });
    expect(await t.store.snapshot(scopeOf('cy', { namespace: 'other' }), id)).toBeUndefined();
    expect(await t.store.freeze(ana, ofResource('HIDDEN'))).toBeUndefined();
  });

  test('a snapshot of a large view is bounded, and says how many matched', async () => {
    const large = (name) =>
      sampleResource(name, {
        revisions: [sampleRevision(sampleBody(sampleKey(name), { spec: 'x'.repeat(400_000) }))],
      });
    await t.commit(Array.from({ length: 30 }, (_, i) => large(`r${i}`)));
    const { frozen, total } = await t.store.freeze(EVERYTHING, ofView);
    expect([frozen.length, total]).toEqual([10, 30]);
  });

  test('a mute or a change to a source needs a grant that covers all of it', async () => {
    await fill();
    const request = {
      rule: 'flapping',
      reason: 'r',
      cluster: 'prod',
      group: 'example.com',
      kind: 'Pipe',
      namespace: 'default',
    };
    for (const field of ['cluster', 'group', 'kind', 'namespace']) {
      expect(await t.store.addMute(ana, { ...request, [field]: undefined }), field).toBeUndefined();
    }
    const mute = await t.store.addMute(ana, request);
    expect(mute.createdBy).toBe('ana');
    expect(await t.store.removeMute(scopeOf('cy', { namespace: 'other' }), mute.id)).toBe(false);
    expect(await t.store.removeMute(ana, mute.id)).toBe(true);

    const selection = { select: ['example.com'], exclude: [] };
    expect(await t.store.setSelection(ana, 'prod', selection)).toBe(false);
    expect(await t.store.removeSource(ana, 'prod')).toBe(false);
    expect(await t.store.setSelection(scopeOf('sees-all', {}), 'prod', selection)).toBe(false);
    const admin = { ...scopeOf('admin'), admin: true };
    expect(await t.store.setSelection(admin, 'prod', selection)).toBe(true);
    expect(await t.store.sources(admin)).toMatchObject([{ resources: 0 }, { resources: 0 }]);
    expect(await t.store.sources(ana)).toMatchObject([{ selection }]);
  });

  test('an admin may list and remove a private upload, but not read or share it', async () => {
    const upload = await writerFor(t.store, 'dump', { owner: 'ana', bytes: 10 });
    await upload.commit(sampleBatch([sampleResource('u')]));
    const [bo, boss] = [scopeOf('bo'), { ...scopeOf('boss'), admin: true }];
    expect(await t.store.uploads(bo)).toEqual([]);
    expect(await t.store.uploads(boss)).toMatchObject([
      { key: 'dump', resources: 0, upload: { owner: 'ana', bytes: 10 } },
    ]);
    expect(await t.store.shareUpload(boss, 'dump', true)).toBe(false);
    expect(await t.ids({}, boss)).toEqual([]);
    expect(await t.store.removeSource(boss, 'dump')).toBe(true);
    expect(await t.store.uploads(ana)).toEqual([]);
  });

  test('a frozen view names the clusters that its maker or its reader was left without', async () => {
    const { id } = await t.store.freeze({ ...ana, leftOut: ['far'] }, ofView);
    expect((await t.store.snapshot(ana, id)).leftOut).toEqual(['far']);
    const later = { ...ana, leftOut: ['far', 'near'] };
    expect((await t.store.snapshot(later, id)).leftOut).toEqual(['far', 'near']);
  });

  test('the users in a shared audit log take the permission to read one', async () => {
    const writer = { name: 'HIDDEN (kubectl)', certainty: 'observed' };
    const edit = (size) => ({
      at: NOW + size,
      writer,
      body: { ...sampleBody(sampleKey('u')), spec: { size } },
    });
    const upload = await writerFor(t.store, 'dump', { owner: 'ana', bytes: 10 });
    const history = {
      revisions: [edit(-2), edit(-1)],
      spans: [sampleSpan(1, { writer: writer.name })],
      activity: [sampleActivity('k', { text: 'HIDDEN updated it', needs: AUDIT_LOG })],
    };
    await upload.commit(sampleBatch([sampleResource('u', history)]));
    await t.store.shareUpload(ana, 'dump', true);
    const { id } = await t.store.freeze(ana, ofResource('u'));
    const namesShownTo = async (scope) => {
      const exported = [];
      for await (const record of await t.store.export(scope, { source: 'dump' }))
        exported.push(record);
      const answers = [
        await t.store.timeline(scope, 'u', {}),
        await t.store.objectAt(scope, 'u', {}),
        await t.store.activity(scope, 'u', { limit: 9 }),
        await t.store.clusterChanges(scope, { source: 'dump', limit: 9 }),
        await t.store.snapshot(scope, id),
        exported,
      ];
      return answers.map((answer) => JSON.stringify(answer).includes('HIDDEN'));
    };
    expect(await namesShownTo(ana)).not.toContain(false);
    expect(await namesShownTo(scopeOf('auditor', AUDIT_LOG))).not.toContain(false);
    expect(await namesShownTo(scopeOf('bo', { namespace: 'default' }))).not.toContain(true);
  });

  test('an upload is its owner’s until it is shared, whatever the grants', async () => {
    const upload = await writerFor(t.store, 'dump', { owner: 'ana', bytes: 10 });
    await upload.commit(
      sampleBatch([
        sampleResource('u', {
          verdict: sampleVerdict({ findings: [sampleFinding({ evidence })] }),
        }),
      ]),
    );
    const bo = scopeOf('bo', { source: 'dump' });
    expect([await t.ids({}, ana), await t.ids({}, bo)]).toEqual([['u'], []]);
    const { id } = await t.store.freeze(ana, ofResource('u'));
    expect(await t.store.shareUpload(bo, 'dump', true)).toBe(false);
    expect(await t.store.shareUpload(ana, 'dump', true)).toBe(true);
    expect(await t.ids({}, bo)).toEqual(['u']);
    expect(await t.store.removeSource(bo, 'dump')).toBe(false);
    expect(await t.store.removeSource(ana, 'dump')).toBe(true);
    expect([
      await t.ids({ deleted: true }),
      (await t.store.inbox(EVERYTHING, { limit: 9 })).total,
    ]).toEqual([[], 0]);
    expect(await t.store.snapshot(ana, id)).toMatchObject({ frozen: { length: 1 }, current: [] });
    expect(await t.store.snapshot(scopeOf('cy', {}), id)).toBeUndefined();
  });
});
