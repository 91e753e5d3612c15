import { childPath } from '@/lib/model/field-path';
import { asNumber, asText, isObject } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { parseTime } from '@/lib/model/time';
import type { KindProfile } from '@/lib/profiles/schema';
import { roleOf } from './condition-role';
import type { ConditionRole } from './condition-role';
import { signalOf } from './condition-signal';
import type { Contradiction } from './reading';
import type { Signal } from './signal';

export interface Condition extends Signal {
  type: string;
  /** `True`, `False`, `Unknown`, or whatever else was written. */
  status: string;
  role: ConditionRole;
  observedGeneration?: number;
}

export interface Conditions {
  /** The newest of each type. */
  current: Condition[];
  /** Types given twice with different values. */
  duplicates: Contradiction[];
  /** Set where a type is given more than once. */
  hasRepeats?: boolean;
}

const STATUSES = new Map([
  ['true', 'True'],
  ['false', 'False'],
  ['unknown', 'Unknown'],
]);

function statusOf(entry: JsonObject, role: ConditionRole): string {
  const written = asText(entry.status ?? entry.state);
  // Some operators list only what is wrong, with no status.
  if (written === undefined) return role === 'failure' ? 'True' : 'Unknown';
  return STATUSES.get(written.toLowerCase()) ?? written;
}

function toCondition(
  entry: JsonObject,
  field: string,
  profile: KindProfile,
): Condition | undefined {
  const type = asText(entry.type);
  if (!type) return undefined;
  const role = roleOf(type, profile);
  const status = statusOf(entry, role);
  const reason = asText(entry.reason);
  const message = asText(entry.message);
  const since = parseTime(entry.lastTransitionTime) ?? parseTime(entry.lastUpdateTime);
  const severity = asText(entry.severity);
  const { state, meaning } = signalOf({ type, role, status, reason, message, severity }, profile);
  const claim = { field, text: `${type}=${status}`, reason, message, since };
  const observedGeneration = asNumber(entry.observedGeneration);
  return { type, status, role, state, meaning, claim, observedGeneration };
}

function listConditions(value: Json | undefined, path: string, profile: KindProfile): Condition[] {
  const listed: (Condition | undefined)[] = [];
  if (Array.isArray(value)) {
    value.forEach((entry, index) => {
      if (isObject(entry)) listed.push(toCondition(entry, `${path}[${index}]`, profile));
    });
  } else if (isObject(value) && typeof value.type === 'string') {
    listed.push(toCondition(value, path, profile));
  } else if (isObject(value)) {
    for (const [type, entry] of Object.entries(value)) {
      const fields = isObject(entry) ? entry : { status: entry };
      listed.push(toCondition({ type, ...fields }, childPath(path, type), profile));
    }
  }
  return listed.filter((condition) => condition !== undefined);
}

export function isOlder(signal: Signal, than: Signal): boolean {
  return (signal.claim.since ?? Infinity) < (than.claim.since ?? -Infinity);
}

function duplicatesIn(listed: Condition[], current: Condition[]): Contradiction[] {
  const repeats = current.map((kept) => listed.filter(({ type }) => type === kept.type));
  // An operator that repeats a type more often is keeping a history.
  if (repeats.some(({ length }) => length > 2)) return [];
  return current.flatMap((kept, index) => {
    const other = repeats[index]?.find(({ status }) => status !== kept.status);
    if (!other || kept.role === 'advisory') return [];
    const { field, text, message } = other.claim;
    return [{ field, text, message, since: kept.claim.since, basis: 'declared' as const }];
  });
}

/** Reads conditions as a list, a map by type, or a single one. */
export function readConditions(
  value: Json | undefined,
  path: string,
  profile: KindProfile,
): Conditions {
  const listed = listConditions(value, path, profile);
  if (listed.length < 2) return { current: listed, duplicates: [] };
  const newest = new Map<string, Condition>();
  for (const condition of listed) {
    const rival = newest.get(condition.type);
    if (!rival || !isOlder(condition, rival)) newest.set(condition.type, condition);
  }
  if (newest.size === listed.length) return { current: listed, duplicates: [] };
  const current = [...newest.values()];
  return { current, duplicates: duplicatesIn(listed, current), hasRepeats: true };
}
