import { afterAll, beforeAll, expect, it } from 'vitest';
import { startControlPlane } from '../../lab/control-plane/control-plane';
import { startCrosscheck } from '../../lab/crosscheck-process';
import { startPostgres } from '../../lab/postgres';

let cluster, postgres, widgets, web, holder, standby;

async function expectToAppear(name) {
  await cluster.api.create(widgets.object(name));
  await expect.poll(async () => (await web.get(`resources?name=${name}`)).total).toBe(1);
}

beforeAll(async () => {
  cluster = await startControlPlane();
  postgres = await startPostgres();
  widgets = await cluster.api.createCrd({ group: 'widgets.test', kind: 'Widget' });
  const env = { CROSSCHECK_DATABASE_URL: await postgres.createDatabase() };
  const collector = ['--role', 'collector', '--kubeconfig', cluster.kubeconfig()];
  web = await startCrosscheck(['--role', 'web'], { env });
  holder = await startCrosscheck(collector, { env });
  await holder.ready();
  standby = await startCrosscheck(collector, { env });
  await standby.ready();
});

afterAll(async () => {
  await Promise.all([web, holder, standby].map((crosscheck) => crosscheck?.stop()));
  await Promise.all([cluster?.stop(), postgres?.stop()]);
});

it('shows in a web process what one collector sees, while another stands by', async () => {
  await expectToAppear('first');
  expect(standby.stdout).toContain('standing by');
  expect((await fetch(`${holder.url}/api/v1/resources`)).status).toBe(404);
});

it('hands the cluster to the standby when its collector is killed', async () => {
  await holder.signal('SIGKILL');
  await expectToAppear('second');
});

it('goes on after the database restarts', async () => {
  await postgres.restart();
  await expectToAppear('third');
  await expect.poll(() => web.get('sources')).toMatchObject({ sources: [{ state: 'live' }] });
});
