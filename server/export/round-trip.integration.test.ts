import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { shownOf } from '@/e2e/integration/captures/shown';
import { HOUR, MINUTE } from '@/lib/model/time';
import { rightToLogs } from '@/lib/model/verdict';
import { resolveConfig } from '@/server/config/config';
import { commitCapture } from '@/server/sources/capture/commit-capture';
import { judgeCapture } from '@/server/sources/capture/judge-capture';
import { EVERYTHING } from '@/server/store/scope';
import * as sample from '@/server/store/testing/batches';
import { onBothDatabases, scopeOf } from '@/server/store/testing/on-both-databases';
import { exportText } from './export-text';

const { NOW, sampleKey, sampleResource, sampleUpdate, sampleVerdict, sampleFinding } = sample;
const { settings } = await resolveConfig({});

onBothDatabases((fixture) => {
  const exported = async (scope = EVERYTHING, filter = {}) =>
    buffer(exportText(await fixture.store.export(scope, filter)));

  async function open(bytes) {
    const { restored, warnings } = await judgeCapture([{ name: 'saved', bytes }], { settings });
    const [{ identity, batches }] = restored;
    const writer = await fixture.store.openSource(identity);
    await commitCapture(writer, batches).finally(() => writer.close());
    return { source: identity.key, warnings };
  }

  function shown(source) {
    const { store } = fixture;
    return shownOf({
      resources: () =>
        store.resources(EVERYTHING, { source, sort: 'name', limit: 1000, deleted: true }),
      timeline: (id) => store.timeline(EVERYTHING, id, {}),
      activity: (id) => store.activity(EVERYTHING, id, { limit: 1000 }),
      object: (id, revision) => store.objectAt(EVERYTHING, id, { revision }),
    });
  }

  it('opens version 1 with its history', async () => {
    const { source } = await open(
      readFileSync(new URL('fixtures/version-1.jsonl', import.meta.url)),
    );
    expect(await shown(source)).toMatchObject([
      {
        resource: { name: 'orders', findings: [{ rule: 'missing-reference' }] },
        timeline: {
          observedFrom: '2026-03-01T10:30:00Z',
          conditions: [{ spans: [{ reason: 'Connecting' }, { status: 'True' }] }],
          findings: [{ resolution: 'fixed' }, { openedAt: '2026-03-01T11:41:00Z' }],
          revisions: [{ number: 7 }, { number: 8 }],
          gaps: [{ from: '2026-03-01T11:15:00Z' }],
        },
        activity: { activity: [{ count: 19 }] },
        objects: [{ spec: { prefetch: 10 } }, { spec: { prefetch: 20 } }],
      },
      { resource: { name: 'refunds', deletedAt: '2026-03-01T11:30:00Z' } },
    ]);
    const [{ id }] = await fixture.store.controllers(EVERYTHING);
    expect(await fixture.store.controller(EVERYTHING, id)).toMatchObject({
      kinds: [{ kind: 'Relay' }],
      happenings: [{ type: 'restart' }],
      errors: [{ text: 'the broker is slow' }],
    });
  });

  it('gives back what was stored, over several pages and with folded revisions', async () => {
    const start = NOW - HOUR;
    const crowd = Array.from({ length: 55 }, (_, index) => sampleResource(`crowd-${index}`));
    await fixture.commit([...crowd, sampleResource('busy', { revisions: [] })], { at: start });
    for (let step = 0; step < 58; step++) {
      const at = start + step * MINUTE;
      const body = sample.sampleBody(sampleKey('busy'), { status: { note: `no\u00A0${step}` } });
      const change = sampleUpdate('busy', {
        revisions: [sample.sampleRevision(body, at)],
        spans: [sample.sampleSpan(step, { from: at, to: at + MINUTE })],
        activity: [sample.sampleActivity(`line-${step}`, { firstAt: at, lastAt: at })],
        verdict: sampleVerdict({ findings: step % 3 ? [] : [sampleFinding({ since: at - 5 })] }),
      });
      await fixture.commit([change], { at });
    }
    const gaps = [{ from: start, to: start + MINUTE, why: 'asleep' }];
    await fixture.commit([sampleUpdate('crowd-1', { goneAt: NOW })], { gaps });

    const { source, warnings } = await open(await exported());
    const stored = await shown('prod');
    expect([stored.length, stored[0].timeline.findings.length, warnings]).toEqual([56, 20, []]);
    expect(await shown(source)).toEqual(stored);
  });

  it('names a cluster that was left out, unless another was asked for', async () => {
    await fixture.commit([sampleResource('mine')]);
    const scope = { ...scopeOf('ada', { namespace: 'default' }), leftOut: ['far'] };
    expect((await open(await exported(scope))).warnings).toEqual([
      "saved: lacks cluster far, where its exporter's rights could not be checked",
    ]);
    expect(String(await exported(scope, { cluster: 'prod' }))).not.toContain('"far"');
  });

  it('holds only what the scope and the filter allow', async () => {
    const hidden = { text: 'from a log', needs: rightToLogs('operators') };
    const evidence = [
      { source: 'log', at: NOW, ...hidden },
      { source: 'status', at: NOW, text: 'from the status' },
    ];
    await fixture.commit([
      sampleResource('mine', {
        verdict: sampleVerdict({ findings: [sampleFinding({ evidence })] }),
        activity: [sample.sampleActivity('line', hidden)],
      }),
      sampleResource('theirs', { key: sampleKey('theirs', { namespace: 'other' }) }),
    ]);
    const scope = scopeOf('ada', { namespace: 'default' });
    const bytes = await exported(scope);
    expect(String(bytes)).toContain('from the status');
    expect(String(bytes)).not.toMatch(/from a log|theirs/);
    expect((await open(bytes)).warnings).toEqual([expect.stringContaining('lacks 2 pieces')]);
    expect(await fixture.store.export(scope, { namespace: 'other' })).toBeUndefined();
    expect(String(await exported(EVERYTHING, { namespace: 'other' }))).not.toContain('mine');
  });

  it('says that the cluster was stale', async () => {
    const status = { ...sample.sampleBatch().status, state: 'stale', why: 'no answer' };
    await fixture.commit([sampleResource('old')], { status });
    const { source } = await open(await exported());
    const sources = await fixture.store.sources(EVERYTHING);
    expect(sources.find(({ key }) => key === source).warnings).toEqual([
      expect.stringMatching(/stale since .*: no answer/),
    ]);
  });
});
