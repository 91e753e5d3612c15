import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY, formatTime, HOUR, MINUTE, SECOND } from '@/lib/model/time';
import { redactObject } from '@/lib/redaction/redact-object';
import { buildChart } from '@/lib/timeline/chart';
import { stretchAt } from '@/lib/timeline/cursor';
import { recordLanes } from '@/lib/timeline/spans';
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
import { onBothDatabases, openForTest, writerFor } from '../testing/on-both-databases';

const body = (fields) => sampleBody(sampleKey('a'), fields);
const revise = (fields, at = NOW) =>
  sampleUpdate('a', { revisions: [sampleRevision(body(fields), at)] });
const first = (fields, at = NOW) => ({ ...revise(fields, at), verdict: sampleVerdict() });

onBothDatabases((t) => {
  const timeline = (range = {}) => t.store.timeline(EVERYTHING, 'a', range);
  const objectAt = (query = {}) => t.store.objectAt(EVERYTHING, 'a', query);

  test('a leap in the serials of spans drops none of them', async () => {
    const leap = 2 ** 32;
    await t.commit([{ ...first({}), spans: [sampleSpan(1, { from: NOW - HOUR, to: NOW })] }]);
    await t.commit([sampleUpdate('a', { spans: [sampleSpan(leap, { status: 'False' })] })]);
    const [{ spans }] = (await timeline({ from: formatTime(NOW - DAY) })).conditions;
    expect(spans.map(({ status }) => status)).toEqual(['True', 'False']);
  });

  test('every revision is rebuilt exactly, by number and by time, however it was batched', async () => {
    let run = 0;
    const spec = fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' });
    const steps = fc.array(fc.tuple(spec, fc.boolean()), { minLength: 1, maxLength: 6 });
    const rebuilds = fc.asyncProperty(steps, async (specs) => {
      const id = `r${run++}`;
      const bodies = specs.map(([value], step) => body({ spec: { value, step } }));
      let pending = [];
      for (const [step, [, flushes]] of specs.entries()) {
        pending.push(sampleRevision(bodies[step], NOW + step * SECOND));
        if (!flushes && step < specs.length - 1) continue;
        await t.commit([sampleResource(id, { revisions: pending })]);
        pending = [];
      }
      for (const [step, expected] of bodies.entries()) {
        const found = await t.store.objectAt(EVERYTHING, id, { revision: step + 1 });
        expect(JSON.stringify([found.object, found.previous])).toBe(
          JSON.stringify([expected, bodies[step - 1]]),
        );
        const at = formatTime(NOW + step * SECOND + 1);
        expect(await t.store.objectAt(EVERYTHING, id, { at })).toEqual(found);
      }
    });
    await fc.assert(rebuilds, { seed: 7, numRuns: 30 });
  });

  test('a revision names its writer and the fields that changed', async () => {
    await t.commit([first({ spec: { suspend: true, size: 1 } }), revise({ spec: { size: 2 } })]);
    expect((await timeline()).revisions).toMatchObject([
      { number: 1, fields: [] },
      { number: 2, fields: ['spec.suspend', 'spec.size'], writer: { name: 'operator' } },
    ]);
    expect(await objectAt({ revision: 2 ** 40 })).toBeUndefined();
  });

  test('heartbeats share one revision, which is not that of the edit before them', async () => {
    const beat = (second, size) => ({
      metadata: {
        name: 'a',
        resourceVersion: `${second}`,
        managedFields: [{ manager: `m${second}` }],
      },
      spec: { size },
      status: { checkedAt: formatTime(NOW + second * SECOND) },
    });
    await t.commit([first(beat(0, 1)), revise(beat(0, 2))]);
    for (const second of [1, 2, 3])
      await t.commit([revise(beat(second, 2), NOW + second * SECOND)]);
    expect((await timeline()).revisions).toMatchObject([
      { fields: [] },
      { fields: ['spec.size'] },
      { fields: ['status.checkedAt'], merged: { changes: 0, until: formatTime(NOW + 3 * SECOND) } },
    ]);
    expect(await objectAt()).toMatchObject({
      object: body(beat(3, 2)),
      previous: body(beat(0, 2)),
    });
    expect((await t.writer.recall())[0].resourceVersion).toBe('3');
  });

  test('a status rewritten every second for an hour keeps few revisions, and each spec change', async () => {
    const state = (tick) => ({ spec: { suspend: tick < 2000 }, status: { tick } });
    await t.commit([first(state(0))]);
    for (let start = 1; start <= 3600; start += 100) {
      const ticks = Array.from({ length: 100 }, (_, i) => start + i);
      const revisions = ticks.map((tick) => sampleRevision(body(state(tick)), NOW + tick * SECOND));
      await t.commit([sampleUpdate('a', { revisions })]);
    }
    const { revisions } = await timeline();
    expect(revisions.length).toBeLessThan(60);
    expect(revisions.filter(({ fields }) => fields.includes('spec.suspend'))).toHaveLength(1);
    for (const { number, at, merged } of revisions) {
      const tick = (Date.parse(merged?.until ?? at) - NOW) / SECOND;
      expect((await objectAt({ revision: number })).object).toEqual(body(state(tick)));
    }
    expect((await objectAt()).object.status).toEqual({ tick: 3600 });
  });

  test('a timestamp that another writer moves is a change of its own', async () => {
    const version = (size, requestedAt, checkedAt) => ({
      metadata: { name: 'a', annotations: { requestedAt: formatTime(requestedAt) } },
      spec: { size },
      status: { checkedAt: formatTime(checkedAt) },
    });
    const by = (name, fields, at) =>
      sampleUpdate('a', {
        revisions: [{ at, body: body(fields), writer: { name, certainty: 'observed' } }],
      });
    await t.commit([first(version(1, NOW, NOW))]);
    await t.commit([by('helm', version(2, NOW, NOW), NOW + SECOND)]);
    await t.commit([by('flux', version(2, NOW + 5000, NOW), NOW + 5000)]);
    await t.commit([by('operator', version(2, NOW + 5000, NOW + 6000), NOW + 6000)]);
    expect((await timeline()).revisions.slice(1)).toMatchObject([
      { writer: { name: 'helm' }, fields: ['spec.size'] },
      { writer: { name: 'flux' }, fields: ['metadata.annotations.requestedAt'] },
      { writer: { name: 'operator' }, fields: ['status.checkedAt'] },
    ]);
    expect((await objectAt({ revision: 2 })).object).toEqual(body(version(2, NOW, NOW)));
  });

  test('after 64 flips, the object at any time is exact or says that it was merged', async () => {
    const flips = Array.from({ length: 64 }, (_, n) => n + 1);
    const state = (n) => ({ status: { ready: n % 2 === 0 } });
    await t.commit([first(state(0))]);
    await t.commit(flips.map((n) => revise(state(n), NOW + n * SECOND)));
    for (const n of flips) {
      const { revision, object } = await objectAt({ at: formatTime(NOW + n * SECOND) });
      const isMerged = Date.parse(revision.merged?.until) > NOW + n * SECOND;
      if (!isMerged) expect(object).toEqual(body(state(n)));
    }
    const { revisions } = await timeline();
    expect(revisions.at(-1).merged).toEqual({
      changes: 65 - revisions.length,
      until: formatTime(NOW + 64 * SECOND),
    });
  });

  test('a condition has at each time the message that it had then, also after a restart', async () => {
    const say = (log, message, at) => {
      const reading = { kind: 'condition', type: 'Ready', status: 'False', tone: 'bad', message };
      return recordLanes(log, [reading], { at, watched: true }, () => true);
    };
    const log = { open: [], lastSerial: 0 };
    const spans = [...say(log, 'no quota', NOW), ...say(log, 'no host', NOW + SECOND)];
    await t.commit([sampleResource('a', { spans })]);
    const [{ openSpans: open, lastSerial }] = await t.writer.recall();
    await t.commit([
      sampleUpdate('a', { spans: say({ open, lastSerial }, 'no route', NOW + MINUTE) }),
    ]);
    const [{ stretches }] = buildChart(await timeline(), [], null).lanes;
    expect(stretches).toHaveLength(1);
    const messages = [0, SECOND, MINUTE].map((after) => stretchAt(stretches, NOW + after).message);
    expect(messages).toEqual(['no quota', 'no host', 'no route']);
  });

  test('lines with one fingerprint are each found with their own time', async () => {
    const line = (status, at) =>
      sampleActivity(status, {
        fingerprint: 'f',
        text: `answered ${status}`,
        firstAt: at,
        lastAt: at,
      });
    await t.commit([
      sampleResource('a', { activity: [line('401', NOW), line('503', NOW + SECOND)] }),
    ]);
    expect(
      (await t.store.activity(EVERYTHING, 'a', { limit: 9, q: '503' })).activity,
    ).toMatchObject([{ text: 'answered 503', firstAt: formatTime(NOW + SECOND) }]);
  });

  test('a credential that an earlier release stored cannot be guessed, and masking it is no edit', async () => {
    const activity = [sampleActivity('k', { text: 'login failed: password=hunter2' })];
    const stored = { spec: { password: 'hunter2' } };
    await t.commit([{ ...first(stored), activity }]);
    const found = async (q) => (await t.store.activity(EVERYTHING, 'a', { limit: 9, q })).total;
    expect([await found('login'), await found('password=hun')]).toEqual([1, 0]);
    await t.commit([revise(redactObject(body(stored)), NOW + SECOND)]);
    expect((await timeline()).revisions).toHaveLength(1);
  });

  test('an image keeps the time of its earliest pod, the first is not new, and a rollback is', async () => {
    const status = { id: 'c', namespace: 'ops', name: 'c', health: 'running', pods: [], logs: [] };
    const runs = (image, at) => {
      const happenings = [{ key: `manager ${image}`, type: 'image', at, text: image }];
      return t.commit([], { controllers: [{ status, happenings, activity: [] }] });
    };
    await runs('v1', NOW - 20 * DAY);
    await runs('v2', NOW - HOUR);
    await runs('v2', NOW);
    await t.store.prune({ maxAge: DAY, maxBytes: Infinity });
    expect((await t.store.controller(EVERYTHING, 'c')).happenings).toMatchObject([
      { text: 'v2', at: formatTime(NOW - HOUR), isFirst: false },
      { text: 'v1', isFirst: true },
    ]);

    const history = async () => (await t.store.controller(EVERYTHING, 'c')).happenings;
    await runs('v1', NOW - MINUTE);
    await runs('v1', NOW - MINUTE / 2);
    expect(await history()).toMatchObject([
      { text: 'v1', at: formatTime(NOW - MINUTE), isFirst: false },
      { text: 'v2' },
      { text: 'v1' },
    ]);
    // This rollout is undone while the pod of v1 is still there.
    await runs('v3', NOW - MINUTE / 4);
    await runs('v1', NOW - MINUTE / 2);
    expect((await history()).slice(0, 2)).toMatchObject([
      { text: 'v1', at: formatTime(NOW) },
      { text: 'v3' },
    ]);
  });

  test('a timeline has conditions apart from other lanes, and the gaps of its source and kind', async () => {
    const spans = [
      sampleSpan(1, { from: NOW - HOUR }),
      sampleSpan(2, { kind: 'state', type: 'phase' }),
      sampleSpan(3, { kind: 'reported', type: 'reported', status: 'ready' }),
    ];
    const gap = (why, kind) => ({ kind, from: NOW - MINUTE, to: NOW, why });
    const gaps = [
      gap('source'),
      gap('ours', sampleKey('')),
      gap('other', sampleKey('', { kind: 'Tap' })),
    ];
    await t.commit([sampleResource('a', { spans })], { gaps });
    const flipped = [{ ...spans[0], to: NOW }, sampleSpan(4, { status: 'False', from: NOW + 0.5 })];
    await t.commit([sampleUpdate('a', { spans: flipped })]);

    const found = await timeline();
    expect(found.conditions).toMatchObject([
      {
        type: 'Ready',
        spans: [
          { status: 'True', to: formatTime(NOW) },
          { status: 'False', to: null },
        ],
      },
      { type: 'phase' },
    ]);
    expect(found.lanes).toMatchObject([{ kind: 'reported' }]);
    expect(found.gaps.map(({ why }) => why).sort()).toEqual(['ours', 'source']);
    expect((await timeline({ from: formatTime(NOW + 1) })).conditions.at(-1).spans).toHaveLength(1);
    expect((await t.store.resource(EVERYTHING, 'a')).recent).toEqual([
      { state: 'ready', from: formatTime(NOW) },
    ]);
  });

  test('activity sent twice is widened, not doubled', async () => {
    const line = sampleActivity('k', { count: 3 });
    await t.commit([sampleResource('a', { activity: [line, line] })]);
    await t.commit([
      sampleUpdate('a', { activity: [{ ...line, count: 2, lastAt: NOW + SECOND }] }),
    ]);
    expect(await t.store.activity(EVERYTHING, 'a', { limit: 9 })).toMatchObject({
      activity: [{ count: 3, firstAt: formatTime(NOW), lastAt: formatTime(NOW + SECOND) }],
      total: 1,
    });
  });

  test('a finding that is sent again keeps its row, until the engine closes it', async () => {
    const judged = (since, summary) =>
      sampleVerdict({ findings: [sampleFinding({ since, summary })] });
    await t.commit([sampleResource('a', { verdict: judged(NOW - HOUR, 'old') })]);
    await t.commit([sampleUpdate('a', { verdict: judged(NOW - HOUR, 'new') })], {
      at: NOW + SECOND,
    });
    const kept = { since: formatTime(NOW - HOUR), summary: 'new', openedAt: formatTime(NOW) };
    expect((await timeline()).findings).toMatchObject([{ ...kept, closedAt: null }]);

    const closed = [
      { rule: 'missing-reference', target: '', at: NOW + MINUTE, resolution: 'fixed' },
    ];
    await t.commit([sampleUpdate('a', { closed, verdict: judged(NOW + HOUR, 'again') })], {
      at: NOW + HOUR,
    });
    expect((await timeline()).findings).toMatchObject([
      { ...kept, closedAt: formatTime(NOW + MINUTE), resolution: 'fixed' },
      { since: formatTime(NOW + HOUR), closedAt: null },
    ]);
    const changed = async (from, to) => {
      const query = { from: formatTime(NOW + from), to: formatTime(NOW + to), limit: 9 };
      return (await t.store.findings(EVERYTHING, query)).findings.map(({ summary }) => summary);
    };
    expect(await changed(0, HOUR)).toEqual(['again', 'new']);
    expect(await changed(0, 1)).toEqual(['new']);
    expect(await changed(1, 2)).toEqual([]);
    const page = await t.store.findings(EVERYTHING, { limit: 1 });
    const rest = await t.store.findings(EVERYTHING, { limit: 1, cursor: page.next });
    expect(rest).toMatchObject({ findings: [{ summary: 'new' }], total: 2, next: null });
  });

  test('a deleted resource keeps its page, and its history if it is seen again as new', async () => {
    const verdict = sampleVerdict({ findings: [sampleFinding()] });
    await t.commit([sampleResource('a', { verdict, spans: [sampleSpan(1)] })]);
    await t.commit([sampleUpdate('a', { goneAt: NOW + SECOND })]);
    expect([await t.ids(), await t.ids({ deleted: true }), await t.writer.recall()]).toEqual([
      [],
      ['a'],
      [],
    ]);
    expect((await timeline()).findings).toMatchObject([{ resolution: 'unobserved' }]);

    await t.commit([
      sampleResource('a', { goneAt: null, spans: [sampleSpan(1, { from: NOW + MINUTE })] }),
    ]);
    expect((await timeline()).conditions[0].spans).toMatchObject([
      { to: formatTime(NOW + SECOND) },
      { to: null },
    ]);
    expect(await t.writer.recall()).toMatchObject([{ lastSerial: 1, openSpans: [{ serial: 1 }] }]);
  });

  test('a restart recalls what was open, and the time between is a gap', async () => {
    const verdict = sampleVerdict({
      findings: [sampleFinding()],
      links: [sampleLink(sampleKey('b'))],
    });
    const spans = [sampleSpan(1, { reason: 'Fine' }), sampleSpan(2, { to: NOW })];
    const identity = { uid: 'u', createdAt: NOW - DAY, memory: { seen: 1 } };
    const gaps = [{ kind: sampleKey(''), from: NOW - MINUTE, to: null, why: 'forbidden' }];
    await t.commit([sampleResource('a', { verdict, spans, ...identity })], { gaps });
    await t.writer.close();

    const writer = await writerFor(await openForTest(t.location));
    expect(await writer.recall()).toEqual([
      {
        id: 'a',
        key: sampleKey('a'),
        changedAt: NOW,
        ...identity,
        verdict,
        openSpans: [spans[0]],
        lastSerial: 2,
      },
    ]);
    expect(await t.store.sources(EVERYTHING)).toMatchObject([
      { state: 'connecting', ready: false },
    ]);
    await writer.commit(sampleBatch([], { at: NOW + HOUR }));
    expect((await timeline()).gaps).toMatchObject([
      { why: 'forbidden', to: formatTime(NOW) },
      { from: formatTime(NOW), to: formatTime(NOW + HOUR) },
    ]);
  });

  test('any text from a cluster is stored, and wildcards in a search are plain', async () => {
    const odd = "a\0b\ud800'; --%_\\";
    const long = Array.from({ length: 3000 }, (_, i) => i.toString(36)).join('');
    const key = sampleKey(odd + long, { namespace: odd, kind: long });
    const finding = sampleFinding({ summary: odd, target: odd });
    const change = sampleResource('a', {
      key,
      verdict: sampleVerdict({ findings: [finding], links: [sampleLink(key)] }),
      spans: [
        sampleSpan(1, { message: odd, generation: 1e30 }),
        sampleSpan(2, { generation: 1e17 }),
      ],
      activity: [sampleActivity(odd + long, { text: odd })],
    });
    await t.commit([change, sampleResource('plain')]);
    await t.commit([change]);

    expect((await objectAt()).object).toMatchObject({ kind: long, metadata: { namespace: odd } });
    expect((await timeline()).findings).toMatchObject([{ summary: odd, closedAt: null }]);
    expect((await timeline()).conditions[0].spans[0].message).toBe("a\uFFFDb\uFFFD'; --%_\\");
    for (const q of ['%', '_', '\\', odd, 'A\0B']) expect(await t.ids({ q })).toEqual(['a']);
    expect(await t.ids({ name: key.name, namespace: odd })).toEqual(['a']);
    expect(await t.store.resource(EVERYTHING, odd)).toBeUndefined();
  });
});
