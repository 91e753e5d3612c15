import { pino } from 'pino';
import { expect, it, onTestFinished } from 'vitest';
import { ProfileSet } from '@/lib/profiles/profile-set';
import { anvil, ready } from '@/server/engine/testing/observations';
import { EVERYTHING } from '@/server/store/scope';
import { openForTest, temporaryFolder } from '@/server/store/testing/on-both-databases';
import { SourceKeeper } from './source-keeper';

const poll = (probe) => expect.poll(probe, { timeout: 30_000 });

function newSource() {
  const source = {
    identity: { key: 'lab', cluster: 'lab', type: 'cluster' },
    now: () => Date.now(),
    start: (observe) => (source.observe = observe),
    want() {},
    async stop() {},
  };
  return source;
}

async function startKeeper() {
  const store = await openForTest({ dataDir: temporaryFolder() });
  const stopping = new AbortController();
  const [sources, troubles] = [[newSource()], []];
  const keeping = new SourceKeeper(sources[0], {
    store,
    settings: { profiles: new ProfileSet([]), rules: {} },
    selection: { select: [], exclude: [] },
    signal: stopping.signal,
    log: pino({ enabled: false }),
    answerReviews: async () => undefined,
    reportError: expect.unreachable,
    renew: async () => sources[sources.push(newSource()) - 1],
    onProgress() {},
    onTrouble: (_, trouble) => troubles.push(trouble?.why),
  }).keep();
  const stop = () => {
    stopping.abort();
    return keeping;
  };
  onTestFinished(stop);
  const stored = async () => (await store.resources(EVERYTHING, { sort: 'name', limit: 1 })).total;
  await poll(() => store.sources(EVERYTHING)).toHaveLength(1);
  await poll(() => sources[0].observe).toBeDefined();
  return { sources, troubles, stop, stored };
}

it('saves what it has just seen before it stops', async () => {
  const { sources, stop, stored } = await startKeeper();
  sources[0].observe([anvil({ status: ready() })]);
  await stop();
  expect(await stored()).toBe(1);
});

it('says that collecting failed, and starts over with no restart', async () => {
  const { sources, troubles, stored } = await startKeeper();
  sources[0].observe([{ type: 'object', object: null }]);
  await poll(() => sources[1]?.observe).toBeDefined();
  sources[1].observe([anvil({ status: ready() })]);
  await poll(stored).toBe(1);
  expect(troubles).toEqual([expect.stringContaining('Collecting failed'), undefined]);
});
