import { expect, test } from 'vitest';
import { EVERYTHING } from '../scope';
import {
  sampleBatch,
  sampleBody,
  sampleFinding,
  sampleKey,
  sampleResource,
  sampleRevision,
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

  test("a list has the values of its kind's printer columns, with credentials masked", async () => {
    const printerColumns = ['broker', 'password'].map((name) => ({
      name,
      type: 'string',
      path: `.spec.${name}`,
    }));
    const kinds = [
      { group: 'example.com', kind: 'Pipe', plural: 'pipes', state: 'listed', printerColumns },
    ];
    const body = sampleBody(sampleKey('a'), { spec: { broker: 'depot', password: 'hunter2' } });
    await t.commit([sampleResource('a', { revisions: [sampleRevision(body)] })], { kinds });
    const { resources } = await t.store.resources(EVERYTHING, {
      sort: 'worst',
      limit: 1,
      cells: true,
    });
    expect(resources[0].cells).toEqual({
      broker: 'depot',
      password: expect.not.stringContaining('hunter2'),
    });
    expect(await t.store.kinds(EVERYTHING)).toMatchObject([{ printerColumns }]);
  });

  test('a retired cluster is still named', async () => {
    await t.commit();
    await t.store.removeSource(EVERYTHING, 'prod');
    expect(await t.store.retiredClusters(EVERYTHING)).toEqual(['prod']);
  });
});
