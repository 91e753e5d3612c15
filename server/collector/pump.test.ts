import { afterEach, expect, it, vi } from 'vitest';
import { isReady } from './collect';
import { Committer } from './committer';
import { Pump } from './pump';

const STATUS = { state: 'live', since: 0, ready: true, unread: [], warnings: [] };
const poll = (probe) => expect.poll(probe, { timeout: 30_000 });
let end;
afterEach(() => end?.abort());

/** Its engine passes each observation on as a changed resource. */
function startPump({ type = 'cluster', commit = async () => {} } = {}) {
  const pending = [];
  const rig = { now: 0, saved: [], failures: [] };
  const engine = {
    observe: (observations) => pending.push(...observations),
    nextDeadline: () => (pending.length > 0 ? rig.now : undefined),
    flush(limit = Infinity) {
      const rest = { kinds: [], controllers: [], gaps: [], claims: [] };
      return { at: rig.now, status: STATUS, resources: pending.splice(0, limit), ...rest };
    },
  };
  const source = { identity: { type }, now: () => rig.now, start: (it) => (rig.observe = it) };
  const writer = { commit: (batch) => commit(batch).then(() => rig.saved.push(batch)) };
  const listener = { committed() {}, failed: (why) => rig.failures.push(why) };
  end = new AbortController();
  rig.pump = new Pump(source, engine, new Committer(writer, listener, end.signal), end);
  rig.running = rig.pump.run().catch(() => {});
  rig.changes = () => rig.saved.flatMap(({ resources }) => resources);
  return rig;
}

const numbers = (count) => Array.from({ length: count }, (_, index) => index);

it('commits a large list in slices, in order', async () => {
  const rig = startPump();
  rig.observe(numbers(4800));
  await poll(rig.changes).toEqual(numbers(4800));
  expect(Math.max(...rig.saved.map(({ resources }) => resources.length))).toBe(2000);
});

it('commits a heartbeat when nothing happens', async () => {
  const rig = startPump();
  await poll(() => rig.saved.length).toBe(2);
});

it("judges each step of the demo's replay at its own time", async () => {
  const rig = startPump({ type: 'demo' });
  for (const time of [10, 20]) {
    rig.now = time;
    rig.observe([time]);
  }
  await poll(rig.changes).toEqual([10, 20]);
  expect(rig.saved.map(({ at }) => at)).toEqual([0, 10, 20]);
});

it('says why a commit failed, and tries it again with nothing lost', async () => {
  const commit = vi.fn(async () => {});
  const rig = startPump({ commit });
  commit.mockRejectedValueOnce(new Error('the disk is full'));
  rig.observe(['a']);
  await poll(() => rig.failures).toEqual(['Changes cannot be saved: the disk is full']);
  rig.observe(['b']);
  await poll(rig.changes).toEqual(['a', 'b']);
});

it('gives up before what it cannot save fills the memory', async () => {
  const rig = startPump({ commit: () => Promise.reject(new Error('the disk is full')) });
  for (let page = 0; page <= 100; page++) rig.observe(numbers(500));
  await rig.running;
  expect(end.signal.reason.message).toMatch(/more has changed than can be held/);
});

it('saves what it has seen when it is stopped', async () => {
  const rig = startPump();
  rig.observe(numbers(600));
  end.abort();
  await rig.running;
  await rig.pump.drain();
  expect(rig.changes()).toHaveLength(600);
});

it.each([
  [['judged', 'reading'], false],
  [['failing'], false],
  [['judged', 'failing'], true],
  [['excused'], true],
])('with sources %j, ready is %s', (progress, ready) => {
  expect(isReady(progress)).toBe(ready);
});
