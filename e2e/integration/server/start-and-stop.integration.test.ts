import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { freePort, listen } from '../../lab/control-plane/ports';
import { CrosscheckProcess, startCrosscheck } from '../../lab/crosscheck-process';

const folder = mkdtempSync(path.join(tmpdir(), 'crosscheck-start-'));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, content) {
  const file = path.join(folder, name);
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  return file;
}

async function start(args, options) {
  const crosscheck = await startCrosscheck(args, options);
  onTestFinished(() => crosscheck.stop());
  return crosscheck;
}

async function expectRefusal(args, cause, env) {
  const crosscheck = new CrosscheckProcess(args, { env });
  onTestFinished(() => crosscheck.stop());
  expect(await crosscheck.exited).toBe(2);
  expect(crosscheck.stderr).toMatch(cause);
  expect(crosscheck.stderr).not.toMatch(/^\s+at /m);
  expect(crosscheck.stdout).not.toMatch(/demo/);
}

const broken = write('broken.yaml', 'clusters: [');
const kubeconfig = write('kubeconfig.json', {
  apiVersion: 'v1',
  kind: 'Config',
  'current-context': 'lab',
  clusters: [{ name: 'lab', cluster: { server: `https://127.0.0.1:${await freePort()}` } }],
  users: [{ name: 'lab', user: { token: 'none' } }],
  contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'lab' } }],
});
const capture = write('widget.json', {
  apiVersion: 'widgets.test/v1',
  kind: 'Widget',
  metadata: { name: 'blue', namespace: 'default', creationTimestamp: '2025-03-04T10:00:00Z' },
  status: { conditions: [{ type: 'Ready', status: 'True' }] },
});

describe('a start that cannot work names the cause', () => {
  it.each([
    ['a bad flag', ['--prot', '1'], /--prot/],
    ['an unknown command', ['scna'], /unknown command 'scna'/],
    ['a broken kubeconfig', ['--kubeconfig', broken], /broken\.yaml/],
    ['a missing kubeconfig', ['--kubeconfig', 'absent.yaml'], /absent\.yaml/],
    ['an unknown context', ['--kubeconfig', kubeconfig, '--context', 'prod'], /prod/],
    ['a context with no kubeconfig', ['--context', 'prod'], /kubeconfig/i],
    ['a broken config', ['--demo', '--config', broken], /broken\.yaml/],
    ['an open address', ['--demo', '--host', '0.0.0.0'], /--allow-unauthenticated-access/],
    ['a role with no database', ['--role', 'web'], /--database-url/],
    ['a missing capture', ['open', 'absent.yaml'], /absent\.yaml/],
  ])('%s', (_, args, cause) => expectRefusal(args, cause));

  it('a broken KUBECONFIG', () => expectRefusal([], /broken\.yaml/, { KUBECONFIG: broken }));

  it('a corrupt database, which is left as it is', async () => {
    const notes = 'not a database'.repeat(99);
    const database = write('crosscheck.db', notes);
    await expectRefusal(['--kubeconfig', kubeconfig, '--data-dir', folder], /db is corrupt/);
    expect(readFileSync(database, 'utf8')).toBe(notes);
  });

  it('a port in use', async () => {
    const squatter = createServer();
    const port = await listen(squatter);
    onTestFinished(() => squatter.close());
    await expectRefusal(['--demo', '--port', `${port}`], new RegExp(`port ${port} is in use`));
  });
});

it('plays the demo with no kubeconfig, says so, and leaves nothing after SIGTERM', async () => {
  const demo = await start([]);
  await demo.ready();
  const notice = expect.stringMatching(/No kubeconfig/);
  expect(await demo.get('session')).toMatchObject({ mode: 'demo', notice });

  const stream = await fetch(`${demo.url}/api/v1/stream`);
  const [code, events] = await Promise.all([demo.signal('SIGTERM'), stream.text()]);
  expect(code).toBe(0);
  expect(events).toContain('event: ping');
  expect(demo.stdout + demo.stderr).not.toMatch(/in time|"error"/);
  const left = readdirSync(demo.home, { recursive: true, withFileTypes: true });
  expect(left.filter((entry) => !entry.isDirectory())).toEqual([]);
});

it('exits when its collector thread dies', async () => {
  const fault = write(
    'fault.cjs',
    `const { isMainThread } = require('node:worker_threads');
    if (!isMainThread) setTimeout(() => { throw new Error('a fault in the thread'); }, 2000);`,
  );
  const env = { NODE_OPTIONS: `--require "${fault}"` };
  const crosscheck = new CrosscheckProcess(['--kubeconfig', kubeconfig], { env });
  onTestFinished(() => crosscheck.stop());
  expect(await crosscheck.exited).toBe(2);
  expect(crosscheck.stderr).toContain('a fault in the thread');
});

it('is healthy, not ready and not the demo while its cluster is down', async () => {
  const crosscheck = await start(['--kubeconfig', kubeconfig]);
  const sources = async () => (await crosscheck.get('sources')).sources;
  await expect.poll(sources).toMatchObject([{ cluster: 'lab', why: expect.any(String) }]);
  expect((await fetch(`${crosscheck.url}/healthz`)).status).toBe(200);
  expect((await fetch(`${crosscheck.url}/readyz`)).status).toBe(503);
  expect((await crosscheck.get('session')).mode).toBe('live');
});

it.each([
  ['demo', ['--demo']],
  ['captures', ['open', capture]],
])('keeps %s apart from real history, and starts on it again', async (use, args) => {
  const dataDir = path.join(folder, `data-${use}`);
  const first = await start([...args, '--data-dir', dataDir]);
  await first.ready();
  await first.send('POST', 'mutes', { rule: 'flapping', reason: 'kept' });
  const { sources } = await first.get('sources');
  await first.stop();

  const second = await start([...args, '--data-dir', dataDir]);
  await second.ready();
  expect((await second.get('mutes')).mutes).toMatchObject([{ reason: 'kept' }]);
  expect((await second.get('sources')).sources).toHaveLength(sources.length);
  expect(readdirSync(dataDir)).toEqual([use]);
});

it('opens a capture as of a time', async () => {
  const crosscheck = await start(['open', capture, '--at', '2025-03-05T00:00:00Z']);
  await crosscheck.ready();
  const { sources } = await crosscheck.get('sources');
  expect(sources).toMatchObject([{ state: 'capture', now: '2025-03-05T00:00:00Z' }]);
  const { resources } = await crosscheck.get('resources');
  expect(resources).toMatchObject([{ name: 'blue', reported: 'ready' }]);
  expect(existsSync(path.join(crosscheck.home, '.local'))).toBe(false);
});
