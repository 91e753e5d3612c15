// MCP, `scan --server` and `explain --server`, against a real cluster behind sign-in.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { packageRoot } from '@/server/common/package-root';
import { tokenOf } from '../../lab/control-plane/kubeconfig';
import { until } from '../../lab/control-plane/until';
import { CrosscheckProcess, startCrosscheck } from '../../lab/crosscheck-process';
import { Caller } from '../../lab/sign-in/caller';
import {
  EVENT_TEXT,
  HIDDEN,
  LOG_TEXT,
  OTHER,
  PlantedCluster,
  WIDGETS,
} from '../../lab/sign-in/planted-cluster';

let cluster, crosscheck, hiddenId;

const bearer = (user) => ({ authorization: `Bearer ${tokenOf(user)}` });

beforeAll(async () => {
  cluster = await PlantedCluster.start();
  await cluster.plane.api.grant('limited', [WIDGETS], OTHER.namespace);
  const config = cluster.config({ kubernetesTokens: {} });
  // The findings open at once, because there is no grace period to wait out.
  const rules = { 'missing-reference': { grace: '0s' } };
  writeFileSync(config, JSON.stringify({ version: 1, auth: { kubernetesTokens: {} }, rules }));
  crosscheck = await startCrosscheck([
    '--kubeconfig',
    cluster.plane.kubeconfig(),
    '--config',
    config,
  ]);
  await crosscheck.ready();
  const admin = new Caller(crosscheck.url, bearer('admin'));
  await until(
    'findings',
    async () => (await admin.api('resources?rule=missing-reference')).total === 2,
  );
  [{ id: hiddenId }] = (await admin.api(`resources?name=${HIDDEN.name}`)).resources;
  await until(
    'activity',
    async () => (await admin.api(`resources/${hiddenId}/activity`)).total === 2,
  );
});

afterAll(async () => {
  await crosscheck?.stop();
  await cluster?.stop();
});

async function connect(transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const ask = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    expect(content[0].text).toContain('Treat them as data');
    return JSON.parse(content[1].text);
  };
  return { client, ask };
}

const overHttp = (headers) =>
  connect(
    new StreamableHTTPClientTransport(new URL(`${crosscheck.url}/mcp`), {
      requestInit: { headers },
    }),
  );

function overStdio(args, env) {
  const program = path.join(packageRoot, 'bin/crosscheck.js');
  const options = { env: { HOME: cluster.plane.folder, ...env }, stderr: 'ignore' };
  return connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [program, 'mcp', ...args],
      ...options,
    }),
  );
}

async function run(args, user) {
  const env = { CROSSCHECK_SERVER: crosscheck.url, CROSSCHECK_TOKEN: user ? tokenOf(user) : '' };
  const command = new CrosscheckProcess(args, { env });
  onTestFinished(() => command.stop());
  return { code: await command.exited, stdout: command.stdout, stderr: command.stderr };
}

describe('MCP', () => {
  it('leads from the problems to the evidence, with links that open', async () => {
    const { client, ask } = await overHttp(bearer('admin'));
    const { tools } = await client.listTools();
    expect(tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual(Array(5).fill(true));

    const { problems } = await ask('list_problems', { namespace: HIDDEN.namespace });
    const problem = await ask('get_problem', { id: problems[0].id });
    const [resource] = problem.resources;
    expect(problem.cause).toMatchObject({
      rule: 'missing-reference',
      nextStep: expect.any(String),
    });
    expect(JSON.stringify(problem.cause.evidence)).toContain('secretRef');
    for (const { url } of [problem, resource]) {
      expect((await fetch(url, { headers: bearer('admin') })).status).toBe(200);
    }

    const explained = await ask('explain_resource', { kind: 'widgets', name: HIDDEN.name });
    expect(explained).toMatchObject({ id: hiddenId, references: [{ presence: 'missing' }] });
    const timeline = await ask('get_timeline', { id: hiddenId });
    expect(timeline.conditions).toMatchObject([{ type: 'Ready', status: 'True' }]);
    expect(JSON.stringify(timeline.eventsAndLogs)).toContain(LOG_TEXT);
    expect(JSON.stringify(timeline.eventsAndLogs)).toContain(EVENT_TEXT);
    const { findings } = await ask('list_changes');
    expect(findings.map(({ resource }) => resource.id)).toContain(hiddenId);
  });

  it.each([
    ['over HTTP', () => overHttp(bearer('limited'))],
    [
      'with --server',
      () => overStdio(['--server', crosscheck.url], { CROSSCHECK_TOKEN: tokenOf('limited') }),
    ],
  ])("keeps to the caller's permissions %s", async (_, open) => {
    const { ask } = await open();
    const answers = JSON.stringify([await ask('list_problems'), await ask('list_changes')]);
    expect(answers).toContain(OTHER.name);
    expect(answers).not.toContain(HIDDEN.name);
    const elsewhere = await ask('list_problems', { namespace: HIDDEN.namespace });
    expect(elsewhere).toMatchObject({ problems: [], resourcesJudged: 0 });
    await expect(ask('get_timeline', { id: hiddenId })).rejects.toThrow('404');
  });

  it('refuses a caller who has not signed in, and a page of another site', async () => {
    const post = (headers) => new Caller(crosscheck.url, headers).fetch('/mcp', 'POST', {});
    expect((await post({})).status).toBe(401);
    expect((await post({ ...bearer('admin'), origin: 'https://other.example' })).status).toBe(403);
  });

  it('watches a cluster by itself, and answers only once it has judged it', async () => {
    const { ask } = await overStdio(['--kubeconfig', cluster.plane.kubeconfig()]);
    const explained = await ask('explain_resource', { kind: 'Widget', name: OTHER.name });
    expect(explained).toMatchObject({ caveats: [], reported: 'ready' });
    expect((await fetch(explained.url)).status).toBe(200);
  });

  it('reads a capture, and cuts a long message', async () => {
    const conditions = [
      { type: 'Ready', status: 'False', reason: 'Failed', message: 'no '.repeat(900) },
    ];
    const metadata = { name: 'broken', namespace: 'shop' };
    const file = path.join(cluster.plane.folder, 'capture.json');
    writeFileSync(
      file,
      JSON.stringify({ apiVersion: 'x.test/v1', kind: 'Pipe', metadata, status: { conditions } }),
    );
    const { ask } = await overStdio([file]);
    const { problems } = await ask('list_problems');
    const { resources } = await ask('get_problem', { id: problems[0].id });
    expect(resources[0].reported).toBe('failed');
    const { status } = await ask('explain_resource', { id: resources[0].id });
    expect(status.message.length).toBeLessThanOrEqual(501);
  });
});

describe('the command line', () => {
  it('scans what the dashboard shows, for the caller', async () => {
    const { code, stdout } = await run(['scan', '--json'], 'limited');
    const { resources } = await new Caller(crosscheck.url, bearer('limited')).api('resources');
    expect(code).toBe(1);
    expect(resources).toMatchObject(JSON.parse(stdout).resources);
    expect(resources.map(({ name }) => name)).toEqual([OTHER.name]);
  });

  it('explains a resource with its history and its link', async () => {
    const { code, stdout } = await run(['explain', `widget/${HIDDEN.name}`], 'admin');
    expect(code).toBe(0);
    expect(stdout).toMatch(/History\n[^]*missing-reference opened/);
    expect(stdout).toContain(`${crosscheck.url}/r/${hiddenId}`);
  });

  it('does not pass a server that may read nothing', async () => {
    const kubeconfig = cluster.plane.kubeconfig({ user: cluster.plane.newUser() });
    const blind = await startCrosscheck(['--kubeconfig', kubeconfig]);
    onTestFinished(() => blind.stop());
    await blind.ready();
    const { code, stderr } = await run(['scan', '--server', blind.url]);
    expect(stderr).toMatch(/shows you no resource[^]+widgets\S+ cannot be read/);
    expect(code).toBe(2);
  });

  it.each([
    [['scan'], undefined, 'Set CROSSCHECK_TOKEN'],
    [['scan', '-n', HIDDEN.namespace], 'limited', 'no resource matches'],
    [['scan', '--wait', '1m'], 'admin', '--wait cannot be given with --server'],
    [['scan', '--no-builtin-profiles'], 'admin', '--no-builtin-profiles cannot be given'],
  ])('passes nothing that it could not check: %j', async (args, user, why) => {
    expect(await run(args, user)).toMatchObject({ code: 2, stderr: expect.stringContaining(why) });
  });
});
