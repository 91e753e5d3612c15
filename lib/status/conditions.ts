import { childPath } from '@/lib/model/field-path';
import { asNumber, asText, isObject } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { KindProfile } from '@/lib/profiles/schema';
import { meaningOfCondition, typeOfCondition } from './condition-meaning';
import type { ConditionType, Role } from './condition-meaning';
import type { Contradiction } from './reading';
import {
  byConvention,
  byProfile,
  byWords,
  isBusy,
  isError,
  isFailed,
  isOlder,
  isReady,
} from './signal';
import type { Signal } from './signal';
import { meaningOf } from './words';

/** What reading a status needs to know about the object that it belongs to. */
export interface Subject {
  kind: string;
  profile: KindProfile;
}

const PROFILE_LISTS = ['advisory', 'failure', 'failsWhenTrue', 'failsWhenFalse', 'ready'] as const;
type ProfileList = (typeof PROFILE_LISTS)[number];

export interface Condition extends Signal {
  type: string;
  /** `True`, `False`, `Unknown`, or whatever else was written. */
  status: string;
  role: Role;
  /** The list in which the profile names its type. */
  listedAs?: ProfileList;
  observedGeneration?: number;
  /** When the controller last confirmed it, if it says so. */
  confirmedAt?: Time;
}

export interface Conditions {
  /** The newest of each type. */
  newest: Condition[];
  /** Types that are given twice with different values. */
  duplicates: Contradiction[];
  hasRepeats?: boolean;
}

const NONE: Conditions = { newest: [], duplicates: [] };
const STATUSES = new Map(['True', 'False', 'Unknown'].map((one) => [one.toLowerCase(), one]));

function typeInProfile(
  usual: ConditionType,
  list: ProfileList | undefined,
  ready: string[] = [],
): ConditionType {
  switch (list) {
    case 'advisory':
      return { role: 'advisory', isWhole: false };
    case 'failure':
      return { role: 'failure', isWhole: true };
    case 'failsWhenTrue':
      return { role: 'failure', isWhole: false };
    case 'failsWhenFalse':
      return { role: 'goal', isWhole: false };
    case 'ready':
      return usual.role === 'sync' || (usual.role === 'summary' && ready.length === 1)
        ? usual
        : { role: 'goal', isWhole: true };
    case undefined:
      // A profile that names the ready conditions takes that job from `Ready`.
      return usual.role === 'summary' && ready.length > 0
        ? { role: 'other', isWhole: false }
        : usual;
  }
}

function failsByProfile(
  list: ProfileList | undefined,
  status: string,
  usual: Pick<Signal, 'state' | 'meaning'>,
): boolean {
  if (list === 'failure') return status !== 'False';
  if (list === 'failsWhenTrue') return status === 'True';
  // Its reason may still say that it is switched off, or on its way.
  return (
    list === 'failsWhenFalse' && status === 'False' && usual.state !== 'unknown' && !isBusy(usual)
  );
}

const isListedOnlyIfSo = (role: Role, type: string): boolean =>
  role === 'failure' || type === 'Running';

function toCondition(entry: JsonObject, field: string, subject: Subject): Condition | undefined {
  const type = asText(entry.type);
  if (!type) return undefined;
  const lists = subject.profile.status?.conditions;
  const listedAs = lists && PROFILE_LISTS.find((list) => lists[list]?.includes(type));
  const { role, isWhole } = typeInProfile(
    typeOfCondition(type, subject.kind),
    listedAs,
    lists?.ready,
  );

  // Some operators list a condition only while it holds, and give it no status.
  const written =
    asText(entry.status ?? entry.state) ?? (isListedOnlyIfSo(role, type) ? 'True' : 'Unknown');
  const status = STATUSES.get(written.toLowerCase()) ?? written;
  const reason = asText(entry.reason);
  const message = asText(entry.message);
  const severity = asText(entry.severity);
  const usual = meaningOfCondition({ type, role, isWhole, status, reason, message, severity });
  const { state, meaning } = failsByProfile(listedAs, status, usual)
    ? ({ state: 'failed', meaning: 'failed' } as const)
    : usual;

  const byUsualMeans = isWhole ? byConvention : byWords;
  const grounds = (listedAs ? byProfile : byUsualMeans)(`the ${type} condition`);
  const updatedAt = parseTime(entry.lastUpdateTime);
  const since = parseTime(entry.lastTransitionTime) ?? updatedAt;
  return {
    type,
    status,
    role,
    isWhole,
    listedAs,
    state,
    meaning,
    claim: { field, text: `${type}=${status}`, reason, message, since, grounds },
    observedGeneration: asNumber(entry.observedGeneration),
    confirmedAt: parseTime(entry.lastHeartbeatTime) ?? parseTime(entry.lastProbeTime) ?? updatedAt,
  };
}

function entriesOf(value: Json | undefined, path: string): [field: string, entry: Json][] {
  if (Array.isArray(value)) return value.map((entry, index) => [`${path}[${index}]`, entry]);
  if (!isObject(value)) return [];
  if (typeof value.type === 'string') return [[path, value]];
  return Object.entries(value).map(([type, entry]) => [
    childPath(path, type),
    isObject(entry) ? { type, ...entry } : { type, status: entry },
  ]);
}

function duplicatesIn(listed: Condition[], newest: Condition[]): Contradiction[] {
  const repeats = newest.map((kept) => listed.filter(({ type }) => type === kept.type));
  // An operator that repeats a type more often is keeping a history.
  if (repeats.some(({ length }) => length > 2)) return [];
  return newest.flatMap((kept, index) => {
    const other = repeats[index]?.find(({ status }) => status !== kept.status);
    if (!other || kept.role === 'advisory') return [];
    const { field, text, message } = other.claim;
    return [{ field, text, message, since: kept.claim.since, basis: 'declared' }];
  });
}

/** Reads conditions that are written as a list, as a map by type, or as a single one. */
export function readConditions(
  value: Json | undefined,
  path: string,
  subject: Subject,
): Conditions {
  if (value === undefined) return NONE;
  const listed = entriesOf(value, path)
    .map(([field, entry]) => (isObject(entry) ? toCondition(entry, field, subject) : undefined))
    .filter((condition) => condition !== undefined);
  if (listed.length < 2) return { newest: listed, duplicates: [] };
  const byType = new Map<string, Condition>();
  for (const condition of listed) {
    const rival = byType.get(condition.type);
    if (!rival || !isOlder(condition, rival)) byType.set(condition.type, condition);
  }
  if (byType.size === listed.length) return { newest: listed, duplicates: [] };
  const newest = [...byType.values()];
  return { newest, duplicates: duplicatesIn(listed, newest), hasRepeats: true };
}

/** Some operators append each phase as a True condition, and never take an earlier one back. */
export function isJournalEndingIn(phase: string, { newest, hasRepeats }: Conditions): boolean {
  const entry = newest.find(({ type }) => type.toLowerCase() === phase.toLowerCase());
  if (!entry || newest.some((one) => one.status !== 'True' || isOlder(entry, one))) return false;
  return hasRepeats ?? newest.some((one) => one.role === 'activity' && isOlder(one, entry));
}

/** Goals that a working resource cannot do without, as opposed to features that may be unused. */
const VITAL =
  /(Ready|Available|Healthy|Synced|Reconciled|Valid|Validated|Accepted|Succeeded|Connected|Reachable|ResolvedRefs?)$/;

export const isVital = ({ role, isWhole, type }: Condition): boolean =>
  role === 'sync' || (role === 'goal' && (isWhole === true || VITAL.test(type)));

/** Operators check these on every pass, so their age does not make them history. */
function isMaintained(condition: Condition, recovery: Condition): boolean {
  const { type, status, role, isWhole, claim } = condition;
  if (condition.listedAs?.startsWith('failsWhen')) return true;
  // A workload's `Progressing` stays True between rollouts, so only its reason moves.
  if (type === 'Progressing') return claim.reason?.endsWith('Updated') ?? false;
  if (role === 'failure') return /(Degraded|Stalled)$/.test(type);
  if (recovery.role !== 'summary') return isVital(condition);
  // `Ready` vouches for steps that were under way. One that failed is set True again when it works.
  return isVital(condition)
    ? isWhole || isFailed(condition)
    : isError(condition) && status === 'False';
}

function isSupersededBy(condition: Condition, recovery: Condition): boolean {
  const isPeer = condition.role === recovery.role && condition.isWhole;
  const isBehind = (condition.observedGeneration ?? Infinity) < (recovery.observedGeneration ?? 0);
  if (isBehind && !isPeer) return true;
  if ((condition.confirmedAt ?? 0) > (recovery.claim.since ?? Infinity)) return false;
  return isOlder(condition, recovery) && !isMaintained(condition, recovery);
}

const RECOVERY_ROLES: Role[] = ['summary', 'goal', 'sync'];

/** Leaves out the errors and the work in progress that are older than the recovery. */
export function withoutHistory(conditions: Condition[]): Condition[] {
  if (conditions.every(isReady)) return conditions;
  const whole = conditions.filter(({ isWhole }) => isWhole);
  const leading = RECOVERY_ROLES.find((wanted) => whole.some(({ role }) => role === wanted));
  const recoveries = whole.filter((one) => one.role === leading && isReady(one));
  const isOver = conditions.some((one) => isReady(one) && one.status === 'True' && endsRun(one));
  return conditions.filter((one) => {
    if (isReady(one)) return true;
    // What has completed is rightly no longer running.
    if (isOver && one.status === 'False' && /(Running|Started)$/.test(one.type)) return false;
    return !recoveries.some((recovery) => isSupersededBy(one, recovery));
  });
}

/** It says that the whole is over, however that went. */
export const isEnding = (one: Condition): boolean =>
  one.isWhole === true && one.status === 'True' && /(Complete|Finishe)d?$/.test(one.type);

const endsRun = ({ type }: Condition): boolean => meaningOf(type) === 'done';
