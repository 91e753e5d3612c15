import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { TOPICS } from '@/lib/api/overview';
import { EVERYTHING } from '@/server/store/scope';
import { ChangeStream } from './change-stream';

const NOTHING = { everything: false, user: 'nobody', grants: [] };
const NEVER = new Promise(() => undefined);
let commits, notify, changesSince, stream;

beforeEach(() => {
  vi.useFakeTimers();
  commits = [];
  changesSince = vi.fn(async (scope, after) => {
    const resources = commits.slice(after);
    if (!scope.everything || resources.length === 0) return undefined;
    return { sequence: commits.length, topics: ['resources'], resources };
  });
  const onCommit = (listener) => ((notify = listener), () => {});
  const store = { sequence: async () => commits.length, changesSince, onCommit };
  stream = new ChangeStream(store, (error) => expect.unreachable(error));
});

afterEach(() => {
  stream.close();
  vi.useRealTimers();
});

function commit(id) {
  notify(commits.push(id));
}

function read(body) {
  const events = [];
  void (async () => {
    for await (const chunk of body) {
      const [, id, event, data] = /^id: (\d+)\nevent: (\w+)\ndata: (.*)\n\n$/.exec(String(chunk));
      events.push({ id: Number(id), event, ...JSON.parse(data) });
    }
  })();
  return events;
}

const changesIn = (events) => events.filter(({ event }) => event === 'change');
const pass = (time) => vi.advanceTimersByTimeAsync(time);

it('coalesces a burst, and loses none of it', async () => {
  const events = read(await stream.open(EVERYTHING, undefined, NEVER));
  for (let index = 0; index < 100; index++) {
    commit(`r${index}`);
    await pass(5);
  }
  await pass(200);
  expect(changesIn(events).length).toBeLessThanOrEqual(6);
  expect(changesIn(events).flatMap(({ resources }) => resources)).toEqual(commits);
});

it('resumes after a sequence number', async () => {
  ['a', 'b', 'c'].forEach(commit);
  const events = read(await stream.open(EVERYTHING, 1, NEVER));
  await pass(300);
  expect(changesIn(events)).toMatchObject([{ id: 3, resources: ['b', 'c'] }]);
});

it('tells a browser that knew another database that everything changed', async () => {
  const events = read(await stream.open(EVERYTHING, 99, NEVER));
  await pass(300);
  expect(changesIn(events)).toMatchObject([{ id: 0, topics: TOPICS, resources: null }]);
});

it('queues nothing for a browser that does not read, and catches it up in one event', async () => {
  const body = await stream.open(EVERYTHING, undefined, NEVER);
  for (let index = 0; index < 100; index++) {
    commit(`r${index}`);
    await pass(1000);
  }
  const events = read(body);
  await pass(300);
  expect(events).toMatchObject([{ event: 'ping' }, { event: 'change', resources: commits }]);
});

it('reads the store once for 200 browsers, and apart for another scope', async () => {
  const browsers = [];
  for (let count = 0; count < 200; count++)
    browsers.push(read(await stream.open(EVERYTHING, undefined, NEVER)));
  const outsider = read(await stream.open(NOTHING, undefined, NEVER));
  await pass(300);
  commit('a');
  await pass(300);
  expect(changesSince).toHaveBeenCalledTimes(2);
  expect(browsers.map((events) => changesIn(events).length)).toEqual(Array(200).fill(1));
  expect(changesIn(outsider)).toEqual([]);
});

it('pings every 10 seconds, and announces what had no commit', async () => {
  const events = read(await stream.open(EVERYTHING, undefined, NEVER));
  await pass(20_000);
  stream.announce('sources');
  await pass(300);
  expect(events.map(({ event }) => event)).toEqual(['ping', 'ping', 'ping', 'change']);
  expect(events.at(-1).topics).toEqual(['sources']);
});

it('forgets a browser that left', async () => {
  const reader = (await stream.open(EVERYTHING, undefined, NEVER)).getReader();
  await reader.read();
  await reader.cancel();
  commit('a');
  await pass(300);
  expect(changesSince).not.toHaveBeenCalled();
});

it('closes a stream at its end, and reads the store for it no more', async () => {
  const reader = (await stream.open(EVERYTHING, undefined, Promise.resolve())).getReader();
  commit('a');
  await pass(300);
  await reader.read();
  expect(await reader.read()).toMatchObject({ done: true });
  expect(changesSince).not.toHaveBeenCalled();
});
