import { valueAt } from '@/lib/model/field-path';
import { asNumber, asObject } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import type { KindProfile } from '@/lib/profiles/schema';
import type { StatusReading } from './reading';
import type { Signal } from './signal';

export type Counts = NonNullable<StatusReading['counts']>;

/** The names under which operators count one sort of member. */
const COUNTERS = [
  {
    ready: ['readyReplicas', 'availableReplicas', 'replicasReady'],
    desired: ['desiredReplicas'],
    asked: 'replicas',
    current: 'replicas',
  },
  {
    ready: ['numberReady'],
    desired: ['desiredNumberScheduled'],
    current: 'currentNumberScheduled',
  },
  { ready: ['readyInstances'], desired: [], asked: 'instances', current: 'instances' },
  { ready: ['readyNodes', 'availableNodes'], desired: ['expectedNodes', 'desiredNodes'] },
  { ready: ['readyMachineCount'], desired: ['machineCount'] },
  { ready: ['ready'], desired: ['desired', 'total'], asked: 'size', current: 'size' },
];

/** Members that were ready and have been handed out or put to sleep still fill their places well. */
const SET_ASIDE = ['allocatedReplicas', 'reservedReplicas', 'standbyReplicas', 'standby'];

function numberAt(block: JsonObject | undefined, key: string | undefined): number | undefined {
  return key === undefined ? undefined : asNumber(block?.[key]);
}

function poolCounts(
  object: KubeObject,
  pool: NonNullable<KindProfile['pool']>,
): Counts | undefined {
  const desired = asNumber(valueAt(object, pool.size));
  const ready = asNumber(valueAt(object, pool.ready));
  if (desired === undefined || ready === undefined) return undefined;
  return { desired, ready, field: pool.ready };
}

const FRACTION = /^(\d+)\/(\d+)$/;

/** A count written for a column of `kubectl get`: `ready: 2/3`. */
function fractionIn(block: JsonObject, path: string): Counts | undefined {
  for (const key in block) {
    const value = block[key];
    const match = typeof value === 'string' ? FRACTION.exec(value) : null;
    if (!match || !/ready|replicas/i.test(key)) continue;
    return { desired: Number(match[2]), ready: Number(match[1]), field: `${path}.${key}` };
  }
  return undefined;
}

export function readCounts(object: KubeObject, profile: KindProfile): Counts | undefined {
  if (profile.pool) return poolCounts(object, profile.pool);
  const status = asObject(object.status);
  if (!status) return undefined;
  for (const counter of COUNTERS) {
    let key = counter.ready.find((name) => numberAt(status, name) !== undefined);
    // Go leaves out a count of zero, but then another shows that the operator counts them.
    if (counter.current === 'replicas' && (status.updatedReplicas ?? status.unavailableReplicas)) {
      key ??= counter.ready[0];
    }
    if (!key) continue;
    const current = numberAt(status, counter.current);
    const stated = counter.desired.find((name) => status[name] !== undefined);
    const desired =
      numberAt(status, stated) ?? numberAt(asObject(object.spec), counter.asked) ?? current;
    if (desired === undefined) continue;
    const setAside = SET_ASIDE.reduce((sum, name) => sum + (numberAt(status, name) ?? 0), 0);
    const ready = (numberAt(status, key) ?? 0) + setAside;
    return { desired, current, ready, field: `status.${key}` };
  }
  return fractionIn(status, 'status') ?? fractionIn(asObject(status.scale) ?? {}, 'status.scale');
}

export function judgeCounts({ desired, ready, field }: Counts): Signal {
  const claim = { field, text: `${ready} of ${desired} ready` };
  return { state: ready >= desired ? 'ready' : 'progressing', claim };
}
