import { afterEach, describe, expect, it, vi } from 'vitest';
import { DAY, HOUR } from '@/lib/model/time';
import { DemoSource } from './demo-source';
import { playNamespacePools } from './incidents/namespace-pools';
import { playRabbitMq } from './incidents/rabbitmq';
import { SimulatedCluster } from './simulation/cluster';
import { HISTORY_LENGTH } from './simulation/recurrence';

const OPENING = Date.parse('2025-03-04T12:00:00Z');
const OUTAGE = { from: OPENING - 2 * HOUR, to: OPENING - HOUR };

function newCluster() {
  const cluster = new SimulatedCluster('test', OPENING - HISTORY_LENGTH);
  playRabbitMq(cluster);
  playNamespacePools(cluster);
  return cluster;
}

let source;
afterEach(() => source?.stop());

async function replay(cluster = newCluster()) {
  const seen = [];
  source = new DemoSource(cluster, () => OPENING, OUTAGE);
  source.start((observations) => seen.push(...observations));
  await vi.waitUntil(() => source.now() === OPENING, { timeout: 20_000 });
  return seen;
}

async function answersTo(act, seen) {
  seen.length = 0;
  act();
  await vi.waitUntil(() => seen.length > 0, { timeout: 20_000 });
  return seen;
}

describe('DemoSource', () => {
  it('replays its history in order, and times nothing inside the outage', async () => {
    const seen = await replay();
    const times = seen.flatMap(({ at }) => at ?? []);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(times.filter((at) => at > OUTAGE.from && at < OUTAGE.to)).toEqual([]);
    const states = seen.filter(({ type }) => type === 'connection').map(({ state }) => state);
    expect(states).toEqual(['live', 'stale', 'live']);
  });

  it('answers demands', async () => {
    const cluster = newCluster();
    const seen = await replay(cluster);
    const secrets = { group: '', kind: 'Secret', namespace: 'shop' };
    const pod = cluster
      .all()
      .find(({ kind, metadata }) => kind === 'Pod' && /topology/.test(metadata.name));
    const target = { namespace: 'rabbitmq-system', pod: pod.metadata.name, container: 'manager' };
    const answers = await answersTo(() => {
      source.want({ type: 'kind', ...secrets });
      source.want({ type: 'object', key: { ...secrets, name: 'invoices-uri' } });
      source.want({ type: 'object', key: { ...secrets, name: 'orders-uri' } });
      source.want({ type: 'logs', containers: [{ ...target, restarts: 0 }] });
    }, seen);
    expect(answers).toMatchObject([
      { type: 'object', supporting: true },
      { type: 'coverage', state: 'listed', selected: false },
      { type: 'object', object: { data: { srcUri: '', destUri: '' } } },
      { type: 'gone' },
      { type: 'log' },
      { type: 'log-coverage', state: 'following' },
    ]);
    expect(answers[0].object).not.toHaveProperty('data');
  });

  it('drops a kind that is no longer selected', async () => {
    const seen = await replay();
    const exclude = () => source.reselect({ select: [], exclude: ['queues.rabbitmq.com'] });
    expect(await answersTo(exclude, seen)).toMatchObject([{ kind: 'Queue', state: 'dropped' }]);
  });

  it('holds no more after a week than on the first day', () => {
    const cluster = newCluster();
    cluster.schedule.advanceTo(OPENING);
    const first = cluster.all().length;
    cluster.schedule.advanceTo(OPENING + 7 * DAY);
    expect(cluster.all().length).toBeLessThan(first + 10);
  });
});
