import { expect, onTestFinished, test, vi } from 'vitest';
import { formatTime, MINUTE } from '@/lib/model/time';
import { EVERYTHING } from '../scope';
import {
  NOW,
  sampleBatch,
  sampleFinding,
  sampleKey,
  sampleResource,
  sampleVerdict,
} from '../testing/batches';
import { onBothDatabases, openForTest, scopeOf, writerFor } from '../testing/on-both-databases';

const faulty = (name) =>
  sampleResource(name, { verdict: sampleVerdict({ findings: [sampleFinding()] }) });

onBothDatabases((t) => {
  test('a source has one writer, and another takes over when it closes', async () => {
    const standby = await openForTest(t.location);
    const identity = { key: 'prod', cluster: 'prod', type: 'cluster' };
    expect(await standby.openSource(identity)).toBeUndefined();
    await t.writer.close();
    await writerFor(standby);
    await expect(t.commit([faulty('a')])).rejects.toThrow('another collector has taken it over');
    await t.writer.lost;
    expect(await t.ids()).toEqual([]);
  });

  test('a commit is heard by another connection, and a heartbeat is no change', async () => {
    const heard = [];
    const reader = await openForTest(t.location);
    reader.onCommit((sequence) => heard.push(sequence));
    await expect.poll(() => heard).toHaveLength(1);
    await t.commit([faulty('a')]);
    await t.commit([sampleResource('b')]);
    await t.commit();
    await expect.poll(() => heard.at(-1)).toBe(heard[0] + 2);
    expect(await reader.sequence()).toBe(heard[0] + 2);
    expect(await reader.changesSince(EVERYTHING, heard[0])).toEqual({
      sequence: heard[0] + 2,
      topics: ['resources', 'findings', 'sources', 'kinds'],
      resources: ['a', 'b'],
    });
    expect(await reader.changesSince(EVERYTHING, heard[0] + 2)).toBeUndefined();
  });

  test('too many changes, or a sequence that is not kept, mean that everything changed', async () => {
    await t.commit(Array.from({ length: 201 }, (_, i) => sampleResource(`r${i}`)));
    for (const after of [1, -5, 999]) {
      expect(await t.store.changesSince(EVERYTHING, after)).toMatchObject({
        sequence: 2,
        resources: null,
      });
    }
  });

  test('a batch that fails leaves nothing behind', async () => {
    await expect(
      t.commit([faulty('a')], { gaps: [{ from: NOW, to: null, why: null }] }),
    ).rejects.toThrow();
    expect([await t.ids(), await t.store.sequence()]).toEqual([[], 1]);
  });

  test('collectors and editors that write at once keep the totals exact', async () => {
    const others = await Promise.all([1, 2].map(() => openForTest(t.location)));
    const writers = [t.writer, await writerFor(others[0], 'lab')];
    const mute = { rule: 'missing-reference', reason: 'known' };
    await Promise.all([
      ...writers.map(async (writer, w) => {
        for (let i = 0; i < 20; i++) await writer.commit(sampleBatch([faulty(`${w}-${i}`)]));
      }),
      (async () => {
        for (let i = 0; i < 4; i++) {
          const { id } = await others[1].addMute(EVERYTHING, mute);
          await others[1].removeMute(EVERYTHING, id);
        }
        await others[1].setConfigMutes([mute]);
      })(),
    ]);
    expect(await t.store.inbox(EVERYTHING, { limit: 9 })).toMatchObject({ total: 0, muted: 40 });
    expect([(await t.ids()).length, await t.ids({ severity: 'info' })]).toEqual([40, []]);
  });

  test('a source whose collector stops committing is stale, with a gap', async () => {
    await t.commit([sampleResource('a')]);
    vi.setSystemTime(Date.now() + MINUTE);
    onTestFinished(() => vi.useRealTimers());
    expect(await t.store.sources(EVERYTHING)).toMatchObject([
      { state: 'stale', since: formatTime(NOW) },
    ]);
    expect((await t.store.timeline(EVERYTHING, 'a', {})).gaps).toMatchObject([{ to: null }]);
    await t.commit();
    expect(await t.store.sources(EVERYTHING)).toMatchObject([{ state: 'live' }]);
  });

  test('a retired cluster keeps its history, and comes back only if it answers', async () => {
    await t.commit([faulty('a')]);
    expect(await t.store.removeSource(EVERYTHING, 'prod')).toBe(true);
    expect([await t.ids(), await t.store.sources(EVERYTHING)]).toEqual([[], []]);
    expect((await t.store.timeline(EVERYTHING, 'a', {})).findings).toMatchObject([
      { resolution: 'unobserved' },
    ]);

    await t.writer.close();
    const writer = await writerFor(t.store);
    await writer.commit(sampleBatch([], { status: { ...sampleBatch().status, state: 'stale' } }));
    expect(await t.store.sources(EVERYTHING)).toEqual([]);
    await writer.commit(sampleBatch([faulty('a')]));
    expect(await t.store.sources(EVERYTHING)).toMatchObject([{ resources: 1 }]);
  });

  test('rivals are other clusters’ claims on the same thing, never an upload’s', async () => {
    const claim = (resourceId, identity) => ({
      resourceId,
      key: sampleKey('stack'),
      identity,
      activeFrom: NOW,
      activeTo: NOW,
    });
    const [lab, upload] = [
      await writerFor(t.store, 'lab'),
      await writerFor(t.store, 'dump', { owner: null, bytes: 1 }),
    ];
    await t.commit([], { claims: [claim('a', 'stack')] });
    await lab.commit(sampleBatch([], { claims: [claim('b', 'stack'), claim('c', 'another')] }));
    await upload.commit(sampleBatch([], { claims: [claim('d', 'stack')] }));
    expect(await t.writer.rivals()).toEqual([
      { ...claim('b', 'stack'), source: 'lab', cluster: 'lab' },
    ]);
    expect(await upload.rivals()).toEqual([]);
    await lab.commit(sampleBatch([], { claims: [claim('b', null)] }));
    expect(await t.writer.rivals()).toEqual([]);
  });

  test('the doctor command has the collector’s flags, and the kinds chosen since', async () => {
    const selection = { select: ['*.fluxcd.io'], exclude: [] };
    const flags = { namespaces: ['shop'], selection, logs: false };
    const identity = { key: 'lab', cluster: 'lab', type: 'cluster', context: 'my lab', flags };
    const writer = await t.store.openSource(identity);
    onTestFinished(() => writer.close());
    const commandFor = async (scope) => (await t.store.sources(scope))[0].doctorCommand;
    expect(await commandFor(EVERYTHING)).toBe(
      "crosscheck doctor --context 'my lab' --namespace shop --select '*.fluxcd.io' --no-logs",
    );
    await t.store.setSelection(EVERYTHING, 'lab', { select: ['keda.sh'], exclude: [] });
    expect(await commandFor(EVERYTHING)).toContain('shop --select keda.sh --no-logs');
    expect(await commandFor(scopeOf('ana', { source: 'lab', namespace: 'a' }))).toBeUndefined();
  });
});
