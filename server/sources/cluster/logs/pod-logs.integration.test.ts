import { afterAll, beforeAll, expect, it } from 'vitest';
import { startControlPlane } from '@/e2e/lab/control-plane/control-plane';
import { startKubelet } from '@/e2e/lab/control-plane/kubelet';
import { MINUTE } from '@/lib/model/time';
import { watchCluster } from '../testing/watched-cluster';

let cluster, kubelet;

const streams = (proxy) =>
  proxy.requests.filter(({ query, isOpen }) => query.has('follow') && isOpen);

async function follow(pods, setup) {
  const watched = await watchCluster(cluster, setup);
  const demand = (wanted = pods) =>
    watched.source.want({ type: 'logs', containers: wanted.map(({ target }) => target) });
  demand();
  return { ...watched, demand };
}

beforeAll(async () => {
  cluster = await startControlPlane();
  kubelet = await startKubelet(cluster);
});
afterAll(async () => {
  kubelet?.stop();
  await cluster?.stop();
});

it('sends the last hour, the previous container included, before it says that it follows', async () => {
  const pod = await kubelet.runPod({ name: 'cold' });
  const crashedAt = Date.now() - 50 * MINUTE;
  pod.log('too old', Date.now() - 70 * MINUTE);
  pod.log('panic', crashedAt);
  await pod.crash();
  await pod.start();
  pod.log('started');
  const { mirror, proxy, demand } = await follow([pod, pod]);
  demand();
  await expect.poll(() => streams(proxy)).toHaveLength(1);
  pod.log('live');
  await expect.poll(() => mirror.lines('cold')).toEqual(['panic', 'started', 'live']);
  const ofLogs = mirror.observations.filter(({ origin }) => origin?.id === 'default/cold/manager');
  expect(ofLogs.map(({ state, lines }) => state ?? lines[0].text)).toEqual([
    'pending',
    'panic',
    'started',
    'following',
    'live',
  ]);
  expect(ofLogs[1].lines).toEqual([{ at: crashedAt, text: 'panic' }]);
});

it.each([true, false])(
  'loses and doubles no line across breaks and restarts (HTTP/2: %s)',
  async (http2) => {
    const name = `restless-${http2}`;
    const pod = await kubelet.runPod({ name });
    const { mirror, proxy } = await follow([pod], { http2 });
    const written = [];
    const write = (text, at) => (written.push(text), pod.log(text, at));
    const expectAll = () => expect.poll(() => mirror.lines(name)).toEqual(written);

    const instant = Date.now();
    write('same', instant);
    write('same', instant);
    await expectAll();
    proxy.link.cut();
    write('same', instant);
    await expectAll();

    proxy.link.refuse();
    write('last words');
    await pod.crash();
    await pod.start();
    write('reborn');
    proxy.link.restore();
    await expectAll();

    write('crash loop');
    await pod.crash();
    const asked = proxy.requests.length;
    await expect.poll(() => proxy.requests.length).toBeGreaterThan(asked + 6);
    await pod.start();
    write('well again');
    await expectAll();
  },
);

it('reads a rolled pod to its end, and repeats nothing when a pod is wanted again', async () => {
  const [old, fresh] = await Promise.all(['old', 'fresh'].map((name) => kubelet.runPod({ name })));
  const { mirror, proxy, demand } = await follow([old], { tuning: { logLinger: 1500 } });
  await expect.poll(() => streams(proxy)).toHaveLength(1);
  demand([fresh]);
  old.log('handing over');
  await expect.poll(() => mirror.logCoverage('old')?.state).toBe('ended');
  expect(mirror.lines('old')).toEqual(['handing over']);
  await expect
    .poll(() => streams(proxy).map(({ path }) => path.split('/').at(-2)))
    .toEqual(['fresh']);

  old.log('leader again');
  demand([old]);
  await expect.poll(() => mirror.lines('old')).toEqual(['handing over', 'leader again']);
});

it('goes on with a pod that comes back under its name', async () => {
  const pod = await kubelet.runPod({ name: 'stateful-0' });
  const { mirror } = await follow([pod]);
  await pod.delete();
  await expect.poll(() => mirror.logCoverage('stateful-0')?.state).toBe('ended');
  (await kubelet.runPod({ name: 'stateful-0' })).log('back');
  await expect.poll(() => mirror.lines('stateful-0')).toEqual(['back']);
});

it('reopens a stream that has gone deaf', async () => {
  const pod = await kubelet.runPod({ name: 'deaf' });
  const prepare = (proxy) =>
    proxy.inject({ when: ({ query }) => query.has('follow'), times: 1, hang: true });
  const { mirror, proxy } = await follow([pod], { prepare, tuning: { logIdleTimeout: 500 } });
  await expect.poll(() => proxy.requests.some(({ query }) => query.has('follow'))).toBe(true);
  pod.log('anyone?');
  await expect.poll(() => mirror.lines('deaf')).toEqual(['anyone?']);
});

it('cuts a 10 MB line short, and says so', async () => {
  const pod = await kubelet.runPod({ name: 'verbose' });
  pod.log('x'.repeat(10_000_000));
  pod.log('next');
  const { mirror } = await follow([pod]);
  await expect
    .poll(() => mirror.logCoverage('verbose'))
    .toMatchObject({ state: 'following', dropped: 1 });
  const [long, next] = mirror.lines('verbose');
  expect(long.length).toBeLessThanOrEqual(64 * 1024);
  expect(next).toBe('next');
});

it('bounds a flood and a long backlog, keeps errors and successes, and counts what it dropped', async () => {
  const pod = await kubelet.runPod({ name: 'flood' });
  for (const text of ['E0102 early', 'Synced', 'one', 'two', 'three']) pod.log(text);
  const tuning = { logBytesPerSecond: 2000, logBacklogLines: 2 };
  const { mirror, proxy } = await follow([pod], { tuning });
  await expect
    .poll(() => mirror.logCoverage('flood'))
    .toMatchObject({ dropped: 1, why: expect.stringContaining('last 2 lines') });
  expect(mirror.lines('flood')).toEqual(['E0102 early', 'Synced', 'two', 'three']);

  await expect.poll(() => streams(proxy)[0]?.isAnswered).toBe(true);
  for (let index = 0; index < 5000; index += 1) {
    pod.log(index % 500 === 499 ? `level=error line ${index}` : `line ${index}`);
  }
  pod.log('Successfully reconciled');
  await expect
    .poll(() => mirror.lines('flood').length + mirror.logCoverage('flood').dropped)
    .toBe(5006);
  expect(mirror.lines('flood').at(-1)).toBe('Successfully reconciled');
  expect(mirror.lines('flood').filter((line) => line.includes('error'))).toHaveLength(10);
  expect(mirror.lines('flood').length).toBeLessThan(1000);
});

it('polls the containers that are beyond the cap on streams', async () => {
  const names = ['many-0', 'many-1', 'many-2', 'many-3'];
  const pods = await Promise.all(names.map((name) => kubelet.runPod({ name })));
  const { mirror, proxy } = await follow(pods, { tuning: { logStreams: 2 } });
  await expect
    .poll(() => names.every((name) => mirror.logCoverage(name)?.state === 'following'))
    .toBe(true);
  for (const pod of pods) pod.log('heard');
  await expect.poll(() => names.flatMap((name) => mirror.lines(name))).toHaveLength(4);
  expect(streams(proxy)).toHaveLength(2);
});

it('says that logs are forbidden, and reads them once they are granted', async () => {
  const pod = await kubelet.runPod({ name: 'private' });
  const user = cluster.newUser();
  pod.log('secretive');
  const { mirror } = await follow([pod], { kubeconfig: { user } });
  await expect
    .poll(() => mirror.logCoverage('private'))
    .toMatchObject({ state: 'forbidden', why: expect.stringContaining('pods/log') });
  await cluster.api.grant(user, [{ apiGroups: [''], resources: ['pods/log'], verbs: ['get'] }]);
  await expect.poll(() => mirror.lines('private')).toEqual(['secretive']);
});

it('asks for no log with --no-logs', async () => {
  const pod = await kubelet.runPod({ name: 'unread' });
  const { mirror, proxy } = await follow([pod], { options: { logs: false } });
  await expect.poll(() => mirror.logCoverage('unread')?.why).toContain('--no-logs');
  expect(proxy.requests.filter(({ path }) => path.endsWith('/log'))).toEqual([]);
});
