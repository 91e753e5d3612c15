import { expect, test } from 'vitest';
import { EVERYTHING } from '../scope';
import {
  sampleBatch,
  sampleFinding,
  sampleKey,
  sampleResource,
  sampleVerdict,
} from '../testing/batches';
import { onBothDatabases, writerFor } from '../testing/on-both-databases';

const inbox = (store, filter) => store.inbox(EVERYTHING, { limit: 10, ...filter });

onBothDatabases((t) => {
  test('a search finds a name as it is printed, and the text of a failure', async () => {
    const claim = { text: 'Ready=False', message: 'failed to parse uri' };
    const verdict = sampleVerdict({ reported: 'failed', claim });
    await t.commit([
      sampleResource('a', { key: sampleKey('returns', { namespace: 'shop' }), verdict }),
      sampleResource('b', { key: sampleKey('returns', { namespace: 'depot' }) }),
    ]);
    for (const q of ['shop/returns', 'Pipe shop/returns', 'shop/', 'op/ret', 'parse uri']) {
      expect(await t.ids({ q }), q).toEqual(['a']);
      expect((await inbox(t.store, { q })).total, q).toBe(1);
    }
    for (const q of ['shop/orders', 'Valve shop/returns', 'returns/shop']) {
      expect(await t.ids({ q }), q).toEqual([]);
    }
  });

  test('the key of an upload selects all of its clusters, and no other source', async () => {
    for (const key of ['up.1', 'up.2', 'upper']) {
      const writer = await writerFor(t.store, key, { owner: null, bytes: 1 });
      await writer.commit(sampleBatch([sampleResource(key)]));
    }
    expect((await t.ids({ source: 'up' })).sort()).toEqual(['up.1', 'up.2']);
    expect(await t.ids({ source: 'up.2' })).toEqual(['up.2']);
  });

  test('a mute of the leading finding takes those that it explains out of every list', async () => {
    const findings = [
      sampleFinding(),
      sampleFinding({ rule: 'error-logs', causedBy: 'missing-reference' }),
    ];
    await t.commit([sampleResource('a', { verdict: sampleVerdict({ findings }) })]);
    const { id } = await t.store.addMute(EVERYTHING, {
      rule: 'missing-reference',
      kind: 'pipes',
      reason: 'known',
    });
    expect(await inbox(t.store)).toMatchObject({ total: 0 });
    expect(await t.ids({ severity: 'info' })).toEqual([]);

    await t.store.removeMute(EVERYTHING, id);
    expect(await inbox(t.store)).toMatchObject({ total: 1, muted: 0 });
  });

  test('a retired cluster is still named', async () => {
    await t.commit();
    await t.store.removeSource(EVERYTHING, 'prod');
    expect(await t.store.retiredClusters(EVERYTHING)).toEqual(['prod']);
  });
});
