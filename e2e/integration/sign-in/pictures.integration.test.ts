import { hash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { until } from '../../lab/control-plane/until';
import { startCrosscheck } from '../../lab/crosscheck-process';
import { packageRoot } from '@/server/common/package-root';
import { Caller, PROXY } from '../../lab/sign-in/caller';
import { ALL, HIDDEN, PlantedCluster } from '../../lab/sign-in/planted-cluster';

let cluster, planted, bare;

const as = (user, { url }) => new Caller(url, { 'x-user': user });

beforeAll(async () => {
  cluster = await PlantedCluster.start();
  await cluster.plane.api.grant('root', [ALL]);
  const kubeconfig = cluster.plane.kubeconfig({ context: 'lab' });
  const args = ['--kubeconfig', kubeconfig, '--config', cluster.config({ proxy: PROXY })];
  planted = await startCrosscheck(args);
  bare = await startCrosscheck([...args, '--namespace', 'kube-public']);
  await Promise.all([planted.ready(), bare.ready()]);
  await until('findings', async () => (await as('root', planted).api('inbox')).total > 0);
  await until('both Widgets', async () => (await as('root', planted).names()).length === 2);
});

afterAll(async () => {
  await Promise.all([planted?.stop(), bare?.stop()]);
  await cluster?.stop();
});

async function pictureAt(url, caller) {
  const response = await caller.fetch(url);
  const bytes = Buffer.from(await response.arrayBuffer());
  return { status: response.status, size: bytes.length, digest: hash('sha256', bytes) };
}

it('draws the same for a user with no rights, whether or not a resource exists', async () => {
  const root = as('root', planted);
  const [{ id }] = (await root.api(`resources?name=${HIDDEN.name}`)).resources;
  const snapshot = await root.api('snapshots', 'POST', { subject: { type: 'view', filter: {} } });
  const files = readdirSync(path.join(packageRoot, 'app'), { recursive: true });
  // A signed link does not depend on who opens it.
  const urls = files
    .filter((file) => file.endsWith('.png') && !file.startsWith('o/'))
    .map((file) => `/${file}`.replace('/r/[id]', `/r/${id}`).replace('[id]', snapshot.id));
  expect(urls).toContain('/resources/preview.png');

  for (const url of [...urls, `/resources/preview.png?name=${HIDDEN.name}`]) {
    // A picture has the time in it, so the two must be asked for within one second.
    const hidden = await until(`equal answers at ${url}`, async () => {
      const callers = [as('nobody', planted), as('nobody', bare)];
      const [first, second] = await Promise.all(callers.map((caller) => pictureAt(url, caller)));
      return first.digest === second.digest && first.status === second.status && first;
    });
    expect(hidden.status, url).toBe(url.startsWith('/resources/') ? 200 : 404);
    const shown = await pictureAt(url, root);
    expect(shown.status, url).toBe(200);
    expect(shown.size, url).toBeGreaterThan(1.2 * hidden.size);
  }
});
