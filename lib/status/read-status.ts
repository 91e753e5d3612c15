import { asNumber, asObject, isObject } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { KindProfile } from '@/lib/profiles/schema';
import { readBlock, readParts } from './blocks';
import type { Block } from './blocks';
import { readCounts } from './counts';
import type { Counts } from './counts';
import { findObservedGeneration } from './generation';
import { judgeStatus, profiledState } from './judge-status';
import { lanesOf } from './lanes';
import type { StatusReading } from './reading';
import { asRun } from './runs';
import { CONVENTIONAL } from './signal';
import type { Signal } from './signal';
import { findOffSwitch, findRolloutPause, findSuspension } from './suspension';
import type { Switch } from './suspension';
import { judgeWorkload } from './workloads';

type Report = Pick<StatusReading, 'state' | 'claim'>;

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

function unreadable(object: KubeObject, block: Block, hasStatus: boolean): Report {
  const off = findOffSwitch(object);
  if (off) return { state: 'suspended', claim: off };
  const unread = block.states[0] ?? block.conditions.current[0];
  const text = hasStatus ? 'no readable status' : 'no status';
  return { state: 'unknown', claim: unread?.claim ?? { text } };
}

function deletion({ metadata: { deletionTimestamp } }: KubeObject): Report | undefined {
  if (!deletionTimestamp) return undefined;
  const since = parseTime(deletionTimestamp);
  const claim = { field: 'metadata.deletionTimestamp', text: 'being deleted', since };
  return { state: 'deleting', claim };
}

function pause({ conditions }: Block, set: Switch | undefined): Report | undefined {
  const said = conditions.current.find(
    ({ meaning, role }) => meaning === 'paused' && role !== 'step',
  );
  return set ? { state: 'suspended', claim: { ...set, since: said?.claim.since } } : said;
}

function isDisabled(object: KubeObject, { states, conditions }: Block, counts?: Counts): boolean {
  return (
    (counts?.desired ?? asNumber(asObject(object.spec)?.replicas)) === 0 ||
    findOffSwitch(object) !== undefined ||
    states.some(({ primary, meaning }) => primary && meaning === 'off') ||
    conditions.current.some(({ role, meaning }) => role !== 'step' && meaning === 'off')
  );
}

/** The field that decides may say only "pending", and leave it to a condition to say what for. */
function waitsByDesign(signal: Signal | undefined, { conditions }: Block): boolean {
  if (signal?.openEnded || signal?.meaning === 'waiting') return true;
  return conditions.current.some(({ meaning }) => meaning === 'waiting');
}

/** What an object says about itself, by the conventions that operators share. */
export function readStatus(object: KubeObject, profile: KindProfile): StatusReading {
  const status = profile.status?.none ? {} : statusOf(object);
  const block = readBlock(status, 'status', profile);
  const parts = readParts(status, profile);
  const counts = readCounts(object, profile);
  const profiled = profiledState(object, profile);
  const lanes = lanesOf(block, parts, profiled);
  const hasStatus =
    lanes.length + block.flags.length > 0 || counts !== undefined || holdsValue(status);

  let signal: Signal | undefined = profiled;
  if (!profile.status?.state && hasStatus) {
    signal = judgeWorkload({ object, status, block, counts });
    signal ??= judgeStatus(block, parts, counts, profile);
    signal &&= asRun(object.kind, status, block.conditions.current, signal);
  }
  const underlying = signal ?? unreadable(object, block, hasStatus);
  const finished = signal?.finished ?? false;
  const suspension = finished ? undefined : findSuspension(object, profile);
  const { state, claim } =
    deletion(object) ?? pause(block, suspension ?? findRolloutPause(object)) ?? underlying;
  const ofParts = parts.flatMap((part) => part.conditions.current);
  const conditions = block.conditions.current.concat(ofParts);

  return {
    state,
    claim: {
      ...claim,
      grounds:
        profiled || CONVENTIONAL.test(claim.text)
          ? { basis: 'declared', on: profiled ? 'a profile' : 'an API convention' }
          : { basis: 'guessed', on: 'the words of its status' },
    },
    sumsUpOthers: false,
    isInventoryOnly: hasStatus && !signal && lanes.length === 0,
    hasStatus,
    lanes,
    observedGeneration: findObservedGeneration(object, profile, conditions),
    suspension: suspension && { field: suspension.field },
    finished,
    running: signal?.running ?? false,
    disabled: isDisabled(object, block, counts),
    idle: state === 'progressing' && waitsByDesign(signal, block),
    contradictions: [...(signal?.contradictions ?? []), ...block.conditions.duplicates],
    counts,
  };
}
