import { asObject, isObject } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { KindProfile } from '@/lib/profiles/schema';
import { readBlock, readParts } from './blocks';
import type { Block } from './blocks';
import { readCounts } from './counts';
import { findObservedGeneration } from './generation';
import { pauseIn } from './judge-block';
import { judgeStatus, profiledState } from './judge-status';
import { lanesOf, toLane } from './lanes';
import type { StatusReading } from './reading';
import { asRun, isFinished } from './runs';
import type { Signal } from './signal';
import { findSuspension, isSwitchedOff } from './suspension';
import type { Switch } from './suspension';
import { judgeWorkload } from './workloads';

type Report = StatusReading['underlying'];

const DEEPEST_VALUE = 8;

/** Whether anything was written beyond the zero values that a schema or Go fills in. */
function holdsValue(value: Json | undefined, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value) && value !== -1;
  return depth > DEEPEST_VALUE || Object.values(value).some((item) => holdsValue(item, depth + 1));
}

function statusOf({ status }: KubeObject): JsonObject {
  if (isObject(status)) return status;
  return typeof status === 'string' ? { status } : {};
}

function unreadable(block: Block, hasStatus: boolean): Report {
  const unread = block.states[0] ?? block.conditions.current[0];
  const text = hasStatus ? 'no readable status' : 'no status';
  return { state: 'unknown', claim: unread?.claim ?? { text } };
}

function overriding(object: KubeObject, set?: Switch, pause?: Signal): Report | undefined {
  const { deletionTimestamp } = object.metadata;
  if (deletionTimestamp) {
    const since = parseTime(deletionTimestamp);
    const claim = { field: 'metadata.deletionTimestamp', text: 'being deleted', since };
    return { state: 'deleting', claim };
  }
  return set ? { state: 'suspended', claim: { ...set, since: pause?.claim.since } } : pause;
}

/** What an object says about itself, by the conventions that operators share. */
export function readStatus(object: KubeObject, profile: KindProfile): StatusReading {
  const status = profile.status?.none ? {} : statusOf(object);
  const block = readBlock(status, 'status', profile);
  const parts = readParts(status, profile);
  const counts = readCounts(object, profile);
  const profiled = profiledState(object, profile);
  const lanes = lanesOf(block, parts).filter(({ type }) => type !== profiled?.key);
  if (profiled) lanes.unshift(toLane('state', profiled.key, profiled.value, profiled));
  const hasStatus = lanes.length > 0 || counts !== undefined || holdsValue(status);

  let signal: Signal | undefined = profiled;
  if (!profile.status?.state && hasStatus) {
    signal = judgeWorkload({ object, status, block, counts });
    signal ??= judgeStatus(block, parts, counts, profile);
    signal &&= asRun(object.kind, status, signal);
  }
  const underlying = signal
    ? { state: signal.state, claim: signal.claim }
    : unreadable(block, hasStatus);
  const finished = signal !== undefined && isFinished(object.kind, status, signal);
  const suspension = finished ? undefined : findSuspension(object, profile);
  const pause = finished ? undefined : pauseIn(block);
  const { state, claim } = overriding(object, suspension, pause) ?? underlying;
  const conditions = [block, ...parts].flatMap((one) => one.conditions.current);
  const isScaledToNothing = counts?.desired === 0 || asObject(object.spec)?.replicas === 0;

  return {
    state,
    claim,
    underlying,
    hasStatus,
    lanes,
    observedGeneration: findObservedGeneration(object, profile, conditions),
    suspension: suspension && { field: suspension.field },
    finished,
    disabled: isSwitchedOff(object) || isScaledToNothing || saysOff(block),
    idle: state === 'progressing' && (signal?.openEnded === true || signal?.meaning === 'waiting'),
    contradictions: [...(signal?.contradictions ?? []), ...block.conditions.duplicates],
    counts,
  };
}

function saysOff({ states, conditions }: Block): boolean {
  return (
    states.some(({ primary, meaning }) => primary && meaning === 'off') ||
    conditions.current.some(({ role, meaning }) => role !== 'step' && meaning === 'off')
  );
}
