import { expect, test } from 'vitest';
import {
  NOW,
  sampleFinding,
  sampleResource,
  sampleUpdate,
  sampleVerdict,
} from '../testing/batches';
import { onBothDatabases } from '../testing/on-both-databases';

onBothDatabases((t) => {
  test('alerts learn of findings and honest failures apart, and of what became of each', async () => {
    const failed = sampleVerdict({ reported: 'failed' });
    await t.commit([
      sampleResource('lying', { verdict: sampleVerdict({ findings: [sampleFinding()] }) }),
      ...['still', 'repaired', 'deleted'].map((name) => sampleResource(name, { verdict: failed })),
    ]);
    const { findings, failures } = await t.store.alerts.situation();
    expect(findings).toMatchObject([{ resource: { name: 'lying' } }]);
    await t.commit([
      sampleUpdate('repaired', { verdict: sampleVerdict() }),
      sampleUpdate('deleted', { goneAt: NOW }),
    ]);
    const all = [...findings, ...failures];
    const fates = await t.store.alerts.fates(all.map(({ id }) => id));
    expect(
      Object.fromEntries(all.map(({ id, resource }) => [resource.name, fates.get(id)])),
    ).toEqual({
      lying: 'open',
      still: 'open',
      repaired: 'fixed',
      deleted: 'unobserved',
    });
  });
});
