import { afterAll, beforeAll, expect, it } from 'vitest';
import { tokenOf } from '../../lab/control-plane/kubeconfig';
import { startCrosscheck } from '../../lab/crosscheck-process';
import { startPostgres } from '../../lab/postgres';
import { Caller, PROXY } from '../../lab/sign-in/caller';
import { OTHER, PlantedCluster, WIDGETS } from '../../lab/sign-in/planted-cluster';

const [IN_EAST, IN_WEST] = [`east/${OTHER.name}`, `west/${OTHER.name}`];

let cluster, postgres, web, east, west, standby, ana;

const bearing = (token, headers) =>
  new Caller(web.url, { authorization: `Bearer ${token}`, ...headers });

// One API server under two names, so that a token would pass in both if both were asked.
beforeAll(async () => {
  [cluster, postgres] = await Promise.all([PlantedCluster.start(), startPostgres()]);
  const env = { CROSSCHECK_DATABASE_URL: await postgres.createDatabase() };
  const collect = async (context) => {
    const kubeconfig = cluster.plane.kubeconfig({ context });
    const collector = await startCrosscheck(['--role', 'collector', '--kubeconfig', kubeconfig], {
      env,
    });
    await collector.ready();
    return collector;
  };
  const config = cluster.config({ proxy: PROXY, kubernetesTokens: { audiences: ['crosscheck'] } });
  [web, east, west] = await Promise.all([
    startCrosscheck(['--role', 'web', '--config', config], { env }),
    collect('east'),
    collect('west'),
  ]);
  standby = await collect('east');
  await cluster.plane.api.grant('ana', [WIDGETS], OTHER.namespace);
  ana = new Caller(web.url, { 'x-user': 'ana' });
});

afterAll(async () => {
  await Promise.all([web, east, west, standby].map((crosscheck) => crosscheck?.stop()));
  await Promise.all([cluster?.stop(), postgres?.stop()]);
});

it('has collectors answer for a web process that has no credentials', async () => {
  await expect.poll(() => ana.names()).toEqual([IN_EAST, IN_WEST]);
});

it('gives a token sight of its own cluster only, and only if it was made for us', async () => {
  const { api } = cluster.plane;
  await api.grant('system:serviceaccount:default:script', [WIDGETS], OTHER.namespace);
  const forApiServer = await api.serviceAccountToken('default', 'script');
  const request = { spec: { audiences: ['crosscheck'] } };
  const path = '/api/v1/namespaces/default/serviceaccounts/script/token';
  const { token } = (await api.request('POST', path, request)).status;

  const inWest = { 'x-crosscheck-cluster': 'west' };
  await expect.poll(() => bearing(token, inWest).names()).toEqual([IN_WEST]);
  expect(await bearing(token).status('resources')).toBe(400);
  expect(await bearing(forApiServer, inWest).status('resources')).toBe(401);
  expect(await bearing(tokenOf('admin'), inWest).status('resources')).toBe(401);
});

it('leaves out a cluster with no collector, and has a standby answer for a killed one', async () => {
  await Promise.all([east.signal('SIGKILL'), west.signal('SIGTERM')]);
  await expect.poll(() => standby.stdout).toContain('everything is judged');
  await expect
    .poll(async () => (await ana.api('session')).unverified)
    .toEqual([{ cluster: 'west', why: 'no collector is running for it' }]);
  expect(await ana.names()).toEqual([IN_EAST]);
  expect(await bearing('any', { 'x-crosscheck-cluster': 'west' }).status('resources')).toBe(503);
});

it('answers again after the database restarts', async () => {
  await postgres.restart();
  await cluster.plane.api.grant('bo', [WIDGETS], OTHER.namespace);
  await expect.poll(() => new Caller(web.url, { 'x-user': 'bo' }).names()).toEqual([IN_EAST]);
});
