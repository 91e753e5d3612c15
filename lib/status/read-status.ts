/**
 * Reads what an object says about itself. The first of these that says something gives the state:
 *
 * 1. Its metadata and spec: it is being deleted, or somebody has paused it.
 * 2. Its profile.
 * 3. API conventions: the documented status of a built-in kind; then the `Ready` condition; then a
 *    phase; then `Available`, `Degraded`, `Stalled`, `Reconciling` and the other conditions about
 *    the whole resource; then a boolean such as `ready`; then a count of ready members.
 * 4. Words: the wording of its other conditions, its other fields and its parts.
 *
 * The first three are declared, and the last is a guess. The claim's `grounds` say which it was.
 * What comes later in the order can still make a reading worse, or contradict it, but it never
 * turns a failure into `ready`.
 */
import { compact } from '@/lib/model/compact';
import type { LaneReading } from '@/lib/model/history';
import { asNumber, asObject, isObject } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { KindProfile } from '@/lib/profiles/schema';
import { readBlock, readParts } from './blocks';
import type { Block, Part } from './blocks';
import { readBuiltIn } from './built-in';
import { judgeCounts, readCounts, talliesOthers } from './counts';
import type { Counts } from './counts';
import { decideStatus } from './decide';
import { byReason, failuresInMetadata, holdsState, nestedStates } from './fields';
import type { StateField } from './fields';
import { findObservedGeneration } from './generation';
import { failedChecks, profiledField, withProfile } from './profiled';
import type { StatusReading } from './reading';
import { asRun, runByTimes, saysRunning } from './runs';
import { byConvention, byProfile, isError, TONE_OF_STATE } from './signal';
import type { Decision, Signal } from './signal';
import { findOffSwitch, findRolloutPause, findSuspension } from './suspension';
import type { Switch } from './suspension';

type Report = Pick<StatusReading, 'state' | 'claim'>;

const DEEPEST_VALUE = 8;
/** More would bury the resource's own lanes, and cost a span for each member of a large list. */
const MOST_LANES = 40;

/** Whether anything was written beyond the zero values that a schema or Go fills in. */
function holdsValue(value: Json | undefined, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value) && value !== -1;
  return depth > DEEPEST_VALUE || Object.values(value).some((item) => holdsValue(item, depth + 1));
}

function statusOf({ status }: KubeObject): JsonObject {
  if (isObject(status)) return status;
  return typeof status === 'string' ? { status } : {};
}

function lanesOf(block: Block, parts: Part[], profiled?: StateField): LaneReading[] {
  const lanes: LaneReading[] = [];
  const add = (kind: LaneReading['kind'], type: string, status: string, signal: Signal): void => {
    const { reason, message, since } = signal.claim;
    lanes.push({ kind, type, status, tone: TONE_OF_STATE[signal.state], reason, message, since });
  };
  if (profiled) add('state', profiled.key, profiled.value, profiled);
  const labels = new Set<string>();
  const addBlock = ({ conditions, states }: Block, label: string): void => {
    if (lanes.length >= MOST_LANES || labels.has(label)) return;
    labels.add(label);
    const prefix = label && `${label}.`;
    for (const one of conditions.newest) add('condition', prefix + one.type, one.status, one);
    for (const one of states) {
      if (one.claim.field !== profiled?.claim.field && prefix + one.key !== profiled?.key) {
        add('state', prefix + one.key, one.value, one);
      }
    }
  };
  addBlock(block, '');
  for (const part of parts) addBlock(part, part.label);
  return lanes;
}

function deletion({ metadata: { deletionTimestamp } }: KubeObject): Report | undefined {
  if (!deletionTimestamp) return undefined;
  const claim = {
    field: 'metadata.deletionTimestamp',
    text: 'being deleted',
    since: parseTime(deletionTimestamp),
    grounds: byConvention('its deletionTimestamp'),
  };
  return { state: 'deleting', claim };
}

function pause({ conditions }: Block, set: Switch | undefined): Report | undefined {
  const said = conditions.newest.find(
    ({ meaning, role, isWhole }) => meaning === 'paused' && (isWhole || role !== 'goal'),
  );
  return set ? { state: 'suspended', claim: { ...set, since: said?.claim.since } } : said;
}

const desiredOf = (object: KubeObject, counts?: Counts): number | undefined =>
  counts?.desired ?? asNumber(asObject(object.spec)?.replicas);

function decideByConvention(
  object: KubeObject,
  status: JsonObject,
  block: Block,
  parts: Part[],
  counts: Counts | undefined,
): Decision | undefined {
  const nested = nestedStates(status);
  const whole = nested.length > 0 ? { ...block, states: [...block.states, ...nested] } : block;
  const members = counts && judgeCounts(counts);
  const decision = decideStatus(whole, parts, members);
  // Nothing is available of what was scaled to nothing.
  const isScaledAway =
    desiredOf(object, counts) === 0 && decision?.claim.text === 'Available=False';
  if (!isScaledAway || isError(decision)) return decision;
  return judgeCounts(counts ?? { desired: 0, ready: 0, field: 'spec.replicas' });
}

function unreadable(
  object: KubeObject,
  block: Block,
  hasStatus: boolean,
  profile: KindProfile,
): Report {
  const off = findOffSwitch(object);
  if (off) return { state: 'suspended', claim: off };
  const unread = block.states[0] ?? block.conditions.newest[0];
  const text = hasStatus ? 'no readable status' : 'no status';
  const grounds = profile.status?.none
    ? byProfile('its kind having no status')
    : {
        basis: 'declared' as const,
        on: hasStatus ? 'a status that names no state' : 'an empty status',
      };
  return { state: 'unknown', claim: unread?.claim ?? { text, grounds } };
}

function isDisabled(object: KubeObject, { states, conditions }: Block, counts?: Counts): boolean {
  const isOff = ({ meaning }: Signal): boolean => meaning === 'off';
  return (
    desiredOf(object, counts) === 0 ||
    findOffSwitch(object) !== undefined ||
    states.some((one) => one.isWhole && isOff(one)) ||
    conditions.newest.some(isOff)
  );
}

function waitsByDesign(decision: Decision | undefined, { conditions, states }: Block): boolean {
  if (decision?.openEnded || decision?.meaning === 'waiting') return true;
  // Beside a phase of Ready, a middling health is where it rests, and no work is under way.
  const isAtRest = states.some(({ key, value }) => key === 'phase' && value === 'Ready');
  if (isAtRest && decision?.claim.field === 'status.health') return decision.meaning === 'unready';
  // The field that decides may say only "pending", and leave it to a condition to say what for.
  return conditions.newest.some(({ meaning }) => meaning === 'waiting');
}

const OUT_OF_SYNC = /^(out.?of.?sync|not.?(in.?sync|synced))$/i;

function findOutOfSync(blocks: Block[]): StatusReading['outOfSync'] {
  for (const { states, conditions } of blocks) {
    const field = states.find(({ value }) => OUT_OF_SYNC.test(value));
    const condition = conditions.newest.find(
      ({ type, status }) => status === 'True' && OUT_OF_SYNC.test(type),
    );
    const claim = (field ?? condition)?.claim;
    if (claim) return { field: claim.field, text: field?.value ?? claim.text, since: claim.since };
  }
  return undefined;
}

/** Whether there are facts in a status, and no place where a state would be written. */
function holdsOnlyFacts(status: JsonObject): boolean {
  const keys = Object.keys(status).filter((key) => key !== 'observedGeneration');
  return keys.length > 0 && !keys.some((key) => key === 'conditions' || holdsState(key));
}

export function readStatus(object: KubeObject, profile: KindProfile): StatusReading {
  const status = profile.status?.none ? {} : statusOf(object);
  const subject = { kind: object.kind, profile };
  const block = readBlock(status, 'status', subject);
  const parts = readParts(status, { kind: '', profile });
  const counts = readCounts(object, profile);
  const profiled = profiledField(object, profile);
  const lanes = lanesOf(block, parts, profiled);
  const hasStatus =
    lanes.length + block.flags.length > 0 || counts !== undefined || holdsValue(status);

  const builtIn = hasStatus ? readBuiltIn({ object, status, block, counts }) : undefined;
  const usual =
    builtIn ?? (hasStatus ? decideByConvention(object, status, block, parts, counts) : undefined);
  let decision = withProfile(object, profile.status ?? {}, {
    block,
    hasStatus,
    field: profiled,
    usual,
  });
  const run = { kind: object.kind, status, conditions: block.conditions.newest, profile };
  if (decision && !builtIn) decision = asRun(run, decision);
  // A state that we cannot read may be a failure, so its times do not stand in for it.
  if (
    block.states.length + block.conditions.newest.length === 0 &&
    (decision?.state ?? 'unknown') === 'unknown'
  ) {
    decision = runByTimes(run) ?? byReason(status) ?? decision;
  }
  const finished = decision?.finished ?? false;
  const suspension = finished ? undefined : findSuspension(object, profile);
  const { state, claim } =
    deletion(object) ??
    pause(block, suspension ?? findRolloutPause(object)) ??
    decision ??
    unreadable(object, block, hasStatus, profile);
  const conditions = block.conditions.newest.concat(...parts.map((part) => part.conditions.newest));
  const owesNone = Boolean(profile.status?.none) || Boolean(profile.status?.optional);
  const isCopied = ({ isCopy, conditions: { newest }, states }: Part): boolean =>
    isCopy && [...newest, ...states].some((one) => one.claim.field === claim.field);

  return {
    state,
    claim,
    hasStatus,
    hasLanes: lanes.length > 0,
    lanes: compact(lanes),
    readyAt: lanes.find(({ type, tone }) => type === 'Ready' && tone === 'good')?.since,
    observedGeneration: findObservedGeneration(object, profile, conditions),
    suspension: suspension && { field: suspension.field },
    finished,
    running: (decision?.running ?? false) && !parts.some(({ awaitsPerson }) => awaitsPerson),
    isReadyAsRunning:
      state === 'ready' && profile.status?.run === undefined && !profiled && saysRunning(claim),
    outOfSync: state === 'ready' ? findOutOfSync([block, ...parts]) : undefined,
    disabled: isDisabled(object, block, counts),
    idle: state === 'progressing' && waitsByDesign(decision, block),
    sumsUpOthers:
      profile.status?.sumsUpOthers ?? (parts.some(isCopied) || (!counts && talliesOthers(status))),
    isInventoryOnly:
      state === 'unknown' &&
      lanes.length === 0 &&
      (owesNone || (hasStatus && !decision && holdsOnlyFacts(status))),
    contradictions: compact([
      ...(decision?.contradictions ?? []),
      ...block.conditions.duplicates,
      ...(state === 'ready'
        ? [...failedChecks(object, profile), ...failuresInMetadata(object)]
        : []),
    ]),
    counts,
  };
}
