import { valueAt, valuesAt } from '@/lib/model/field-path';
import { asNumber, asObject } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { memoised } from '@/lib/model/words';
import type { KindProfile } from '@/lib/profiles/schema';
import type { StatusReading } from './reading';
import { byConvention } from './signal';
import type { Signal } from './signal';
import { meaningOf } from './words';

export type Counts = NonNullable<StatusReading['counts']>;

interface Counter {
  ready: string;
  desired: string[];
  /** The key of the members that there are in the status, and of those asked for in the spec. */
  members: string;
}

/** Counts whose names do not follow the pattern of `readyReplicas`. */
const IRREGULAR = new Map<string, Omit<Counter, 'ready'>>([
  ['availableReplicas', { desired: ['desiredReplicas'], members: 'replicas' }],
  ['replicasReady', { desired: ['desiredReplicas'], members: 'replicas' }],
  ['availableNodes', { desired: ['desiredNodes', 'expectedNodes'], members: 'nodes' }],
  ['numberReady', { desired: ['desiredNumberScheduled'], members: 'currentNumberScheduled' }],
  ['ready', { desired: ['desired', 'total'], members: 'size' }],
]);

const counterOf = memoised((ready): Counter | undefined => {
  const irregular = IRREGULAR.get(ready);
  if (irregular) return { ready, ...irregular };
  const noun = /^ready([A-Z]\w*)$/.exec(ready)?.[1];
  if (!noun) return undefined;
  const desired = ['desired', 'expected', 'total'].map((prefix) => prefix + noun);
  return { ready, desired, members: noun.charAt(0).toLowerCase() + noun.slice(1) };
});

function poolCounts(
  object: KubeObject,
  pool: NonNullable<KindProfile['pool']>,
): Counts | undefined {
  const desired = asNumber(valueAt(object, pool.size));
  const ready = asNumber(valueAt(object, pool.ready));
  if (desired === undefined || ready === undefined) return undefined;
  return { desired, ready, field: pool.ready };
}

const IN_USE = ['allocated', 'reserved', 'claimed', 'busy'];

function countInUse(block: JsonObject, { members }: Counter): number {
  const noun = members.charAt(0).toUpperCase() + members.slice(1);
  return IN_USE.reduce((sum, word) => sum + (asNumber(block[word + noun] ?? block[word]) ?? 0), 0);
}

const FRACTION = /^(\d+)\/(\d+)$/;

/** A count written for a column of `kubectl get`: `ready: 2/3`. */
function asFraction(value: Json | undefined, field: string): Counts | undefined {
  const match = typeof value === 'string' ? FRACTION.exec(value) : null;
  return match ? { desired: Number(match[2]), ready: Number(match[1]), field } : undefined;
}

/** The members that a status, or a part of one, counts. */
export function countsIn(block: JsonObject, path: string, spec?: JsonObject): Counts | undefined {
  // Go leaves out a count of zero, but then another count shows that the operator keeps them.
  const isZeroLeftOut =
    block.availableReplicas === undefined && (block.updatedReplicas ?? block.unavailableReplicas);
  const keys = Object.keys(block).filter(
    (key) => counterOf(key) && asNumber(block[key]) !== undefined,
  );
  if (keys.includes('readyReplicas') || isZeroLeftOut) keys.unshift('readyReplicas');
  for (const counter of keys.map(counterOf)) {
    if (!counter) continue;
    const current = asNumber(block[counter.members]);
    const stated = counter.desired
      .map((key) => asNumber(block[key]))
      .find((count) => count !== undefined);
    const desired = stated ?? asNumber(spec?.[counter.members]) ?? current;
    if (desired === undefined) continue;
    const free = asNumber(block[counter.ready]) ?? 0;
    // A pool does not count members that are in use as ready. If the counts add up, they are well.
    const usable = free + countInUse(block, counter);
    const ready = usable === current ? usable : free;
    return { desired, current, ready, field: `${path}.${counter.ready}` };
  }
  for (const key in block) {
    const fraction = asFraction(block[key], key);
    if (fraction && /ready|replicas/i.test(key)) return { ...fraction, field: `${path}.${key}` };
  }
  return undefined;
}

export function readCounts(object: KubeObject, profile: KindProfile): Counts | undefined {
  if (profile.pool) return poolCounts(object, profile.pool);
  const status = asObject(object.status);
  if (!status) return undefined;
  const counts = countsIn(status, 'status', asObject(object.spec));
  const written = profile.status?.readyCounts?.flatMap((path) => valuesAt(object, path)) ?? [];
  const [first] = written;
  if (!first) return counts;
  const ready = written.reduce((sum, { value }) => sum + (asNumber(value) ?? 0), 0);
  return asFraction(first.value, first.field) ?? (counts && { ...counts, ready });
}

export function judgeCounts({ desired, current, ready, field }: Counts): Signal {
  const grounds = byConvention('the count of its ready members');
  const claim = { field, text: `${ready} of ${desired} ready`, grounds };
  if (ready >= desired) return { state: 'ready', claim };
  // Members that exist and of which none is ready are more than a step on the way.
  return {
    state: 'progressing',
    meaning: ready === 0 && current !== 0 ? 'lacking' : 'unready',
    claim,
  };
}

/** Whether a status has a summary that counts other resources by their state. */
export function talliesOthers(status: JsonObject): boolean {
  const tallies = Object.entries(asObject(status.summary) ?? {});
  return tallies.filter(([key, value]) => typeof value === 'number' && meaningOf(key)).length > 1;
}
