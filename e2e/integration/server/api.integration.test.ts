import { get } from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startCrosscheck } from '../../lab/crosscheck-process';
import { ROUTES } from '@/server/web/api/routes';

let demo, resource;
const MUTE = { rule: 'flapping', name: 'no-such-resource', reason: 'a test' };

beforeAll(async () => {
  demo = await startCrosscheck(['--demo']);
  await demo.ready();
  [resource] = (await demo.get('resources')).resources;
});
afterAll(() => demo.stop());

async function expectProblem(answer, status, detail) {
  const response = await answer;
  expect(response.status).toBe(status);
  expect(response.headers.get('content-type')).toBe('application/problem+json');
  expect(await response.json()).toMatchObject({ status, detail: expect.stringMatching(detail) });
}

async function nextChange(response) {
  let text = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    const changes = [...text.matchAll(/id: (\d+)\nevent: change\ndata: (.*)\n\n/g)];
    const found = changes.find(([, , data]) => JSON.parse(data).topics.includes('mutes'));
    if (found) return { id: Number(found[1]), ...JSON.parse(found[2]) };
  }
}

describe('routes', () => {
  const jsonReads = ROUTES.filter(({ id, method, answer }) => {
    return method === 'GET' && answer?.parse && id !== 'listAnonymousLinks';
  });

  async function idFor(path) {
    if (path.includes('controllers')) return (await demo.get('controllers')).controllers[0].id;
    if (path.includes('problems')) return (await demo.get('inbox')).problems[0].id;
    if (!path.includes('snapshots')) return resource.id;
    const subject = { type: 'resource', id: resource.id };
    return (await (await demo.send('POST', 'snapshots', { subject })).json()).id;
  }

  it.each(jsonReads)('$path answers as its schema says', async ({ path, answer }) => {
    const response = await fetch(demo.url + path.replace('{id}', await idFor(path)));
    expect(response.status).toBe(200);
    expect(answer.safeParse(await response.json()).error).toBeUndefined();
  });

  it('has no anonymous links, as every link opens without sign-in', async () => {
    const links = `${demo.url}/api/v1/snapshots/${await idFor('snapshots')}/links`;
    await expectProblem(fetch(links), 404, /Sign-in is off/);
  });

  it('describes every route in OpenAPI', async () => {
    const { paths } = await demo.get('openapi.json');
    for (const { path, method, id } of ROUTES) {
      expect(paths[path][method.toLowerCase()].operationId).toBe(id);
    }
    const limit = paths['/api/v1/resources'].get.parameters.find(({ name }) => name === 'limit');
    expect(limit.schema).toMatchObject({ type: 'integer', maximum: 1000 });
  });

  it('takes an empty filter for none', async () => {
    const query = `resources?cluster=&namespace=&rule=&limit=&cursor=&name=${resource.name}`;
    expect((await demo.get(query)).resources.map(({ id }) => id)).toContain(resource.id);
  });

  it.each([
    ['gzip, br', 'gzip'],
    ['gzip;q=0', null],
    ['identity', null],
  ])('answers a client that takes %s', async (takes, encoding) => {
    const headers = { 'accept-encoding': takes };
    const response = await fetch(`${demo.url}/api/v1/resources`, { headers });
    expect(response.headers.get('content-encoding')).toBe(encoding);
    expect((await response.json()).total).toBeGreaterThan(0);
  });

  it('serves no cached answer from before a change', async () => {
    const { name, findings } = resource;
    const countMuted = async () => (await demo.get('resources?muted=true')).total;
    const before = await countMuted();
    const added = await demo.send('POST', 'mutes', { ...MUTE, name, rule: findings[0].rule });
    expect(await countMuted()).toBeGreaterThan(before);
    await demo.send('DELETE', `mutes/${(await added.json()).id}`);
    expect(await countMuted()).toBe(before);
  });

  it('redirects a name to its page', async () => {
    const { cluster, group, kind, namespace, name, id } = resource;
    const segments = [cluster, group || '-', kind, namespace ?? '-', name].map(encodeURIComponent);
    const response = await fetch(`${demo.url}/c/${segments.join('/')}`, { redirect: 'manual' });
    expect([response.status, response.headers.get('location')]).toEqual([307, `/r/${id}`]);
  });

  it('adds and lifts a mute', async () => {
    const added = await demo.send('POST', 'mutes', MUTE);
    expect(added.status).toBe(201);
    const { id } = await added.json();
    expect((await demo.send('DELETE', `mutes/${id}`)).status).toBe(204);
    await expectProblem(demo.send('DELETE', `mutes/${id}`), 404, /does not exist/);
  });
});

describe('errors', () => {
  it.each([
    ['/api/v1/resources?limit=many', 400, /limit/],
    ['/api/v1/resources?cursor=nonsense', 400, /cursor/],
    ['/api/v1/resources?labels=%3D%3D%3D', 400, /selector/i],
    ['/api/v1/resources?q=%00', 400, /NUL/],
    ['/api/v1/resources/%E0%A4', 400, /escape/],
    ['/api/v1/resources/none', 404, /does not exist/],
    ['/api/v1/nothing', 404, /No such route/],
    ['/api', 404, /No such route/],
    ['/c/prod/-/Namespace/-/none', 404, /Namespace none/],
  ])('GET %s is a %i', (path, status, detail) =>
    expectProblem(fetch(demo.url + path), status, detail),
  );

  it('names the methods that a route takes', async () => {
    await expectProblem(demo.send('PATCH', 'mutes', {}), 405, /GET, POST/);
    await expectProblem(fetch(`${demo.url}/`, { method: 'POST' }), 405, /POST/);
  });

  it('names the field of a bad body', async () => {
    await expectProblem(demo.send('POST', 'mutes', { rule: 'flapping' }), 400, /reason/);
    await expectProblem(demo.send('POST', 'mutes'), 400, /not JSON/);
  });

  it('refuses a large body', () =>
    expectProblem(demo.send('POST', 'mutes', 'x'.repeat(70_000)), 413, /64 KiB/));

  it('reads a body that states no length, up to the same limit', async () => {
    const post = (value) =>
      fetch(`${demo.url}/api/v1/mutes`, {
        method: 'POST',
        headers: { 'x-crosscheck': '1' },
        body: new Blob([JSON.stringify(value)]).stream(),
        duplex: 'half',
      });
    expect((await post(MUTE)).status).toBe(201);
    await expectProblem(post('x'.repeat(70_000)), 413, /64 KiB/);
  });
});

describe('guards', () => {
  const post = (headers) =>
    fetch(`${demo.url}/api/v1/mutes`, { method: 'POST', headers, body: JSON.stringify(MUTE) });

  it.each(['/', '/api/v1/resources', '/healthz'])('refuses a foreign Host on %s', async (path) => {
    const response = await new Promise((resolve) =>
      get(demo.url + path, { headers: { host: 'other.example' } }, resolve),
    );
    expect(response.resume().statusCode).toBe(403);
  });

  it("refuses what another site's page could send", async () => {
    await expectProblem(post({}), 403, /X-Crosscheck/);
    await expectProblem(
      post({ 'x-crosscheck': '1', origin: 'http://other.example' }),
      403,
      /other/,
    );
    expect((await post({ 'x-crosscheck': '1', origin: demo.url })).status).toBe(201);
  });

  it('gives every script a nonce that is new for each page', async () => {
    const pages = await Promise.all([fetch(demo.url), fetch(demo.url)]);
    const policies = pages.map(({ headers }) => headers.get('content-security-policy'));
    const [nonce, other] = policies.map((policy) => /script-src 'nonce-([^']+)'/.exec(policy)[1]);
    const scripts = (await pages[0].text()).match(/<script[^>]*>/g);
    expect(scripts.filter((script) => !script.includes(nonce))).toEqual([]);
    expect(nonce).not.toBe(other);
    expect(policies[0]).not.toContain('unsafe-eval');
  });
});

describe('the stream', () => {
  it('tells of a change, and tells it again to whoever resumes from before it', async () => {
    const stream = `${demo.url}/api/v1/stream`;
    const live = await fetch(stream);
    await demo.send('POST', 'mutes', MUTE);
    const { id } = await nextChange(live);

    await demo.send('POST', 'mutes', MUTE);
    const byQuery = await nextChange(await fetch(`${stream}?after=${id}`));
    const byHeader = await nextChange(await fetch(stream, { headers: { 'last-event-id': id } }));
    expect(byQuery.sequence).toBeGreaterThan(id);
    expect(byHeader.sequence).toBeGreaterThan(id);
  });
});
