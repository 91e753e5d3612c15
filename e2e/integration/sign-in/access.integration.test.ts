import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { until } from '../../lab/control-plane/until';
import { startCrosscheck } from '../../lab/crosscheck-process';
import { PEER_HEADER } from '@/server/auth/identity/trusted-proxy';
import { ROUTES } from '@/server/web/api/routes';
import { packageRoot } from '@/server/common/package-root';
import { Caller, PROXY } from '../../lab/sign-in/caller';
import {
  ALL,
  EVENT_TEXT,
  EVENTS,
  GROUP,
  HIDDEN,
  LOG_TEXT,
  LOGS,
  OPERATOR,
  OTHER,
  PlantedCluster,
  TRACE,
  WIDGETS,
} from '../../lab/sign-in/planted-cluster';

const AUTH = {
  proxy: PROXY,
  kubernetesTokens: {},
  admins: { groups: ['platform'] },
  anonymousLinks: { previews: true, outsiders: true, maxLifetime: '1h' },
};
const MUTE = { rule: 'flapping', group: GROUP, kind: 'Widget', ...HIDDEN, reason: TRACE };
const SELECTION = { select: ['*'], exclude: [] };
const DELEGATOR = {
  apiGroups: ['authorization.k8s.io', 'authentication.k8s.io'],
  resources: ['subjectaccessreviews', 'tokenreviews'],
  verbs: ['create'],
};

let cluster, api, crosscheck, collector, stopDelegating, root, id, source;

const as = (user, headers) => new Caller(crosscheck.url, { 'x-user': user, ...headers });
const freeze = (caller, subject = { type: 'resource', id }) =>
  caller.api('snapshots', 'POST', { subject });
const activityOf = async (caller) => JSON.stringify(await caller.api(`resources/${id}/activity`));

beforeAll(async () => {
  cluster = await PlantedCluster.start();
  api = cluster.plane.api;
  collector = cluster.plane.newUser();
  await api.grant(collector, [ALL]);
  stopDelegating = await api.grant(collector, [DELEGATOR]);
  await api.grant('root', [ALL]);
  const kubeconfig = cluster.plane.kubeconfig({ user: collector, context: 'lab' });
  crosscheck = await startCrosscheck([
    '--kubeconfig',
    kubeconfig,
    '--config',
    cluster.config(AUTH),
  ]);
  await crosscheck.ready();
  root = as('root');
  await until('both Widgets', async () => (await root.names()).length === 2);
  [{ id, source }] = (await root.api(`resources?name=${HIDDEN.name}`)).resources;
  for (const text of [LOG_TEXT, EVENT_TEXT]) {
    await until(text, async () => (await activityOf(root)).includes(text));
  }
});

afterAll(async () => {
  await crosscheck?.stop();
  await cluster?.stop();
});

/** Every page under app/ and every route of the API, with parameters as Next.js writes them. */
function everyRoute() {
  const files = readdirSync(path.join(packageRoot, 'app'), { recursive: true });
  const routes = files.filter((file) => /(^|\/)(page|route)\.tsx?$/.test(file));
  const pages = routes.map((file) => `/${path.dirname(file).replace(/\(\w+\)\/?|^\.$/g, '')}`);
  const api = ROUTES.map((route) => route.path.replace(/\{(\w+)\}/g, '[$1]'));
  return [...pages, ...new Set(api), '/api/[[...unknown]]'];
}

/** A stream is read up to its first change, or its second ping. */
async function textOf(response) {
  if (response.headers.get('content-type') !== 'text/event-stream') return response.text();
  let text = '';
  for await (const chunk of response.body) {
    text += Buffer.from(chunk);
    if (/event: change|ping[^]*ping/.test(text)) break;
  }
  return text;
}

it('shows no trace of a resource on any route, to the anonymous or to a user with no rights', async () => {
  const snapshot = await freeze(root);
  const link = await root.api(`snapshots/${snapshot.id}/links`, 'POST', { type: 'outsider' });
  const [controller] = (await root.api('controllers')).controllers;
  const [problem] = (await root.api(`inbox?name=${HIDDEN.name}`)).problems;
  const mute = await root.api('mutes', 'POST', MUTE);
  const token = link.url.split('/').at(-1);
  const fill = (route, token) =>
    route
      .replace(/(?<=\/(r|resources)\/)\[id\]/, id)
      .replace(/(?<=\/(s|snapshots)\/)\[id\]/, snapshot.id)
      .replace(/(?<=\/controllers\/)\[id\]/, controller.id)
      .replace(/(?<=\/(p|problems)\/)\[id\]/, problem.id)
      .replace(/(?<=\/mutes\/)\[id\]/, mute.id)
      .replace(/\[cluster\].*/, `lab/${GROUP}/Widget/${HIDDEN.namespace}/${HIDDEN.name}`)
      .replace('[key]', source)
      .replace('[link]', link.id)
      .replace('[token]', token)
      .replace('[[...unknown]]', 'unknown')
      .replace(/\/stream$/, '/stream?after=0');
  const bodies = {
    '/api/v1/mutes': MUTE,
    '/api/v1/snapshots': { subject: { type: 'resource', id } },
    '/api/v1/snapshots/[id]/links': { type: 'outsider' },
    '/api/v1/sources/[key]/selection': SELECTION,
  };
  const unsigned = `${token.split('.').slice(0, 2).join('.')}.`;
  const page = { accept: 'text/html' };
  const callers = { anonymous: new Caller(crosscheck.url, page), nobody: as('nobody', page) };

  const routes = everyRoute();
  expect(routes).toEqual(expect.arrayContaining(['/', '/r/[id]', '/api/v1/stream']));
  for (const route of routes) {
    const url = fill(route, unsigned);
    expect(url, 'a new parameter needs a value here').not.toContain('[');
    // The same address works for someone with rights, so a refusal is not for a wrong address.
    const control = await root.fetch(fill(route, token));
    await control.body?.cancel();
    expect([200, 307, 405], route).toContain(route.includes('unknown') ? 200 : control.status);

    const methods = route.startsWith('/api/') ? ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] : ['GET'];
    for (const [who, caller] of Object.entries(callers)) {
      for (const method of methods) {
        const what = `${who}: ${method} ${route}`;
        const response = await caller.fetch(
          url,
          method,
          method === 'GET' ? undefined : bodies[route],
        );
        const answer = JSON.stringify([...response.headers]) + (await textOf(response));
        const mayEcho = (text) => url.includes(text);
        for (const trace of [TRACE, id, snapshot.id, mute.id, source, controller.id, problem.id]) {
          if (!mayEcho(trace)) expect(answer, what).not.toContain(trace);
        }
        expect(response.status, what).toBeLessThan(500);
        if (who === 'anonymous')
          expect(response.status, what).toBe(route.startsWith('/o/') ? 404 : 401);
        const isAboutOne =
          route.includes('[') &&
          (route.startsWith('/api/') || route.endsWith('.png') || route.startsWith('/c/'));
        const changes = method !== 'GET' && route !== '/api/v1/session';
        if (isAboutOne || changes) expect(response.status, what).toBeGreaterThanOrEqual(400);
      }
    }
  }
  expect(await callers.nobody.api('resources')).toMatchObject({ total: 0 });
  expect(await callers.nobody.api('inbox')).toMatchObject({ total: 0, muted: 0 });
  // These are served outside app/.
  const outside = ['/healthz', '/readyz', '/metrics'].map((url) => callers.anonymous.fetch(url));
  expect((await Promise.all(outside)).map(({ status }) => status)).toEqual([200, 200, 403]);
});

it('gives a namespace, its events and the logs each by their own right', async () => {
  const ana = as('ana');
  const snapshot = await freeze(root);
  const frozen = async () => JSON.stringify(await ana.api(`snapshots/${snapshot.id}`));
  await api.grant('ana', [WIDGETS], HIDDEN.namespace);
  await expect.poll(() => ana.names()).toEqual([`lab/${HIDDEN.name}`]);
  expect(await ana.api('sources')).toMatchObject({ sources: [{ resources: 1 }] });
  expect((await activityOf(ana)) + (await frozen())).not.toContain(EVENT_TEXT);

  await api.grant('ana', [EVENTS, LOGS], HIDDEN.namespace);
  await expect.poll(() => activityOf(ana)).toContain(EVENT_TEXT);
  expect((await activityOf(ana)) + (await frozen())).not.toContain(LOG_TEXT);

  await api.grant('ana', [LOGS], OPERATOR.namespace);
  await expect.poll(() => activityOf(ana)).toContain(LOG_TEXT);
  expect(await frozen()).toContain(LOG_TEXT);
});

it('shows no logs to someone who may only list everything', async () => {
  await api.grant('lister', [{ ...ALL, verbs: ['list'] }]);
  await expect.poll(() => as('lister').names()).toHaveLength(2);
  expect(await activityOf(as('lister'))).not.toContain(LOG_TEXT);
});

it("names an audit log's users only to someone with that permission", async () => {
  const config = cluster.config(AUTH);
  const auditLog = path.join(path.dirname(config), 'audit.log');
  const entry = {
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    auditID: 'one',
    stage: 'ResponseComplete',
    stageTimestamp: new Date().toISOString(),
    verb: 'patch',
    user: { username: 'night-shift' },
    objectRef: { apiGroup: GROUP, apiVersion: 'v1', resource: 'widgets', ...HIDDEN },
    responseStatus: { code: 200 },
  };
  writeFileSync(auditLog, `${JSON.stringify(entry)}\n`);
  const kubeconfig = cluster.plane.kubeconfig({ user: collector, context: 'lab' });
  const flags = ['--kubeconfig', kubeconfig, '--config', config, '--audit-log', auditLog];
  const audited = await startCrosscheck(flags);
  onTestFinished(() => audited.stop());
  await audited.ready();
  const auditor = new Caller(audited.url, { 'x-user': 'auditor' });

  await api.grant('auditor', [WIDGETS, EVENTS]);
  await expect.poll(() => auditor.names()).toHaveLength(2);
  await expect.poll(() => activityOf(auditor)).toContain(EVENT_TEXT);
  const timeline = JSON.stringify(await auditor.api(`resources/${id}/timeline`));
  expect((await activityOf(auditor)) + timeline).not.toContain('night-shift');
  await api.grant('auditor', [
    { apiGroups: ['audit.k8s.io'], resources: ['events'], verbs: ['list'] },
  ]);
  await expect.poll(() => activityOf(auditor)).toContain('night-shift patched it');
});

it('ends an open stream when a right is taken away', async () => {
  const revoke = await api.grant('bo', [WIDGETS]);
  await expect.poll(() => as('bo').names()).toHaveLength(2);
  const stream = await as('bo').fetch('/api/v1/stream?after=0');
  let hasEnded = false;
  const heard = stream.text().finally(() => (hasEnded = true));
  await revoke();
  await expect.poll(() => hasEnded).toBe(true);
  expect(await heard).toContain('event: change');
  expect(await as('bo').names()).toEqual([]);
});

it("takes a proxy's headers from no other address", async () => {
  const elsewhere = '192.0.2.1';
  const config = cluster.config({ proxy: { ...PROXY, trustedAddresses: [elsewhere] } });
  const demo = await startCrosscheck(['--demo', '--config', config]);
  onTestFinished(() => demo.stop());
  const headers = { 'x-user': 'root', 'x-forwarded-for': elsewhere, [PEER_HEADER]: elsewhere };
  expect(await new Caller(demo.url, headers).status('session')).toBe(401);
});

it('lets only an admin choose kinds, and gives an admin no sight', async () => {
  const admin = as('boss', { 'x-groups': 'staff, platform, system:masters' });
  const route = `sources/${source}/selection`;
  expect(await root.status(route, 'PUT', SELECTION)).toBe(404);
  expect(await root.status(`sources/${source}`, 'DELETE')).toBe(404);
  expect(await admin.status(route, 'DELETE')).toBe(204);
  expect(await admin.names()).toEqual([]);
});

it('lets an admin delete a snapshot without seeing it, and nobody else but its maker', async () => {
  const admin = as('boss', { 'x-groups': 'platform' });
  const route = `snapshots/${(await freeze(root)).id}`;
  expect(await as('lister').status(route)).toBe(200);
  expect(await as('lister').status(route, 'DELETE')).toBe(404);
  expect(await admin.status(route)).toBe(404);
  expect(JSON.stringify(await admin.api('snapshots'))).not.toContain(TRACE);
  expect(await admin.status(route, 'DELETE')).toBe(204);
  expect(await root.status(route)).toBe(404);

  const logged = () => crosscheck.stdout.match(/"user":"\w+","action":"removeSnapshot"/g);
  await expect.poll(logged).toEqual(['"user":"boss","action":"removeSnapshot"']);
});

it("takes a service account's token, with that account's rights", async () => {
  const bearing = (token) => new Caller(crosscheck.url, { authorization: `Bearer ${token}` });
  await api.grant('system:serviceaccount:default:script', [WIDGETS], OTHER.namespace);
  const script = bearing(await api.serviceAccountToken('default', 'script'));
  await expect.poll(() => script.names()).toEqual([`lab/${OTHER.name}`]);
  expect(await bearing('made-up').status('resources')).toBe(401);
});

it('shows an outsider one snapshot with no evidence, until it is revoked or expires', async () => {
  const snapshot = await freeze(root);
  expect(JSON.stringify(snapshot)).toContain(LOG_TEXT);
  const links = `snapshots/${snapshot.id}/links`;
  const make = (request) => root.api(links, 'POST', { type: 'outsider', ...request });
  const [link, preview] = [await make(), await make({ type: 'preview' })];

  const page = await (await fetch(link.url)).text();
  expect(page).toContain('secretRef');
  for (const text of [LOG_TEXT, EVENT_TEXT, OTHER.name, OPERATOR.name])
    expect(page).not.toContain(text);
  const previewPage = await (await fetch(preview.url)).text();
  expect(previewPage).not.toContain('secretRef');
  const picture = await fetch(/og:image" content="([^"]+)"/.exec(previewPage)[1]);
  expect([picture.status, picture.headers.get('content-type')]).toEqual([200, 'image/png']);

  expect(await root.status(`${links}/${link.id}`, 'DELETE')).toBe(204);
  expect((await fetch(link.url)).status).toBe(404);
  expect((await fetch(`${link.url}/preview.png`)).status).toBe(404);
  expect((await root.api(links)).links).toMatchObject([{ id: preview.id, createdBy: 'root' }]);

  const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();
  await expect(make({ expires: inSeconds(7200) })).rejects.toThrow('within the next 1h');
  const brief = await make({ expires: inSeconds(3) });
  await expect.poll(async () => (await fetch(brief.url)).status).toBe(404);
});

it('shows an outsider no more of a view than the maker of the link sees', async () => {
  const snapshot = await freeze(root, { type: 'view', filter: {} });
  await api.grant('cy', [WIDGETS], OTHER.namespace);
  await expect.poll(() => as('cy').names()).toHaveLength(1);
  const link = await as('cy').api(`snapshots/${snapshot.id}/links`, 'POST', { type: 'outsider' });
  const page = await (await fetch(link.url)).text();
  expect(page).toContain(OTHER.name);
  expect(page).not.toContain(HIDDEN.name);
});

it('shows the demo to anyone signed in, and makes no anonymous link unless told to', async () => {
  const demo = await startCrosscheck(['--demo', '--config', cluster.config({ proxy: PROXY })]);
  onTestFinished(() => demo.stop());
  const guest = new Caller(demo.url, { 'x-user': 'guest' });
  await expect.poll(async () => (await guest.api('resources')).total).toBeGreaterThan(0);
  const snapshot = await freeze(guest, { type: 'view', filter: {} });
  const making = guest.api(`snapshots/${snapshot.id}/links`, 'POST', { type: 'preview' });
  await expect(making).rejects.toThrow('allows no preview links');
});

it('denies, and says why, while the collector may not ask', async () => {
  await stopDelegating();
  const unverified = async () => (await root.api('session')).unverified;
  await expect
    .poll(unverified)
    .toEqual([{ cluster: 'lab', why: expect.stringContaining('system:auth-delegator') }]);
  const response = await root.fetch('/api/v1/resources');
  expect(response.headers.get('x-crosscheck-unverified')).toBe('1');
  expect(await response.json()).toMatchObject({ total: 0 });
  expect(await (await root.fetch('/resources')).text()).toContain('0 resources, without lab');
  await expect(root.api('export')).rejects.toThrow('could not be checked in lab');
  await expect(root.api('export?cluster=other')).rejects.toThrow('No resource matches');
  const snapshot = await freeze(root, { type: 'view', filter: {} });

  await api.grant(collector, [DELEGATOR]);
  await expect.poll(() => root.names()).toHaveLength(2);
  expect(await root.api(`snapshots/${snapshot.id}`)).toMatchObject({ leftOut: ['lab'] });
});
