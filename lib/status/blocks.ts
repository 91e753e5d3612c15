import { childPath } from '@/lib/model/field-path';
import { asObject, asText, isObject } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { memoised, splitWords, wordSet } from '@/lib/model/words';
import { readConditions } from './conditions';
import type { Conditions, Subject } from './conditions';
import { countsIn, judgeCounts } from './counts';
import { endOf, LATEST_PASS, readFields } from './fields';
import type { Fields } from './fields';
import { isError, isFailed } from './signal';
import type { Signal } from './signal';

/** A status, or a part of one that has conditions or a state of its own. */
export interface Block extends Fields {
  conditions: Conditions;
}

/** The block about one parent, listener, component or operation. */
export interface Part extends Block {
  /** Tells a part from its siblings, and stays the same when their order changes. */
  label: string;
  /** It repeats the status of another Kubernetes object. */
  isCopy: boolean;
  /** It tells of an operation that is over. */
  hasEnded: boolean;
  /** It is a step that goes on until a person ends it. */
  awaitsPerson?: boolean;
  /** Set where it counts members of its own, and not all of them are ready. */
  shortfall?: Signal;
}

const DEEPEST_PART = 3;
const MOST_ITEMS = 64;

/** Keys under which lie the past, an inventory, settings, or an outside system's own fields. */
const NOT_PARTS = wordSet(`
  conditions condition history histories last previous prev recent past old deprecated events
  attempts results runs backups backup snapshots restores inventory resources related provider
  metadata spec template labels annotations tags config configuration params parameters outputs
  versions revisions migration proposed desired beta alpha`);

const holdsParts = memoised((key) => !splitWords(key).some((word) => NOT_PARTS.has(word)));

export function readBlock(source: JsonObject, path: string, subject: Subject): Block {
  const key = source.conditions === undefined && source.condition ? 'condition' : 'conditions';
  const conditions = readConditions(source[key], `${path}.${key}`, subject);
  const { states, flags, errors } = readFields(source, path, subject.kind);
  return { states, flags, errors, conditions };
}

/** Gives nothing for an object that says nothing about its own state. */
function readPart(
  source: JsonObject,
  path: string,
  label: string,
  subject: Subject,
): Part | undefined {
  const { conditions, states, flags, errors } = readBlock(source, path, subject);
  const counts = countsIn(source, path);
  const shortfall = counts && counts.ready < counts.desired ? judgeCounts(counts) : undefined;
  const speaks = conditions.newest.length + states.length + errors.length > 0;
  if (!speaks && !shortfall && !flags.some(isFailed)) return undefined;
  const isCopy = typeof source.kind === 'string' && typeof source.name === 'string';
  const hasEnded = endOf(source) !== undefined;
  const awaitsPerson = !hasEnded && /^(suspend|approval|manual)/i.test(asText(source.type) ?? '');
  return { conditions, states, flags, errors, label, isCopy, hasEnded, awaitsPerson, shortfall };
}

function nameOf(item: JsonObject): string | undefined {
  const parent = asObject(item.parentRef ?? item.ancestorRef);
  if (!parent) return asText(item.name ?? item.id);
  return [parent.namespace, parent.name, parent.sectionName].map(asText).filter(Boolean).join('/');
}

/** The latest pass, a provider's own state and a second list of conditions count only as failures. */
function failedAside(
  key: string,
  value: Json,
  path: string,
  label: string,
  subject: Subject,
): Part[] {
  const isLatestPass = key.startsWith('last') && LATEST_PASS.test(key);
  if (isObject(value) && (isLatestPass || /provider/i.test(key))) {
    const part = readPart(value, path, label, subject);
    const states = part?.states.filter((state) => state.isWhole && isError(state)) ?? [];
    return part && states.length > 0 ? [{ ...part, states, flags: [], errors: [] }] : [];
  }
  if (!key.endsWith('Conditions') || !holdsParts(key.replace(/Conditions$/, ''))) return [];
  const conditions = readConditions(value, path, subject);
  if (!conditions.newest.some(isError)) return [];
  return [{ states: [], flags: [], errors: [], conditions, label, isCopy: false, hasEnded: false }];
}

export function readParts(status: JsonObject, subject: Subject): Part[] {
  const parts: Part[] = [];

  const visit = (source: JsonObject, path: string, label: string, depth: number): void => {
    const part = readPart(source, path, label, subject);
    if (part) parts.push(part);
    // A part that speaks for itself has already summed up whatever lies below it.
    else if (depth < DEEPEST_PART) descend(source, path, `${label}.`, depth);
  };

  const descend = (source: JsonObject, path: string, prefix: string, depth: number): void => {
    for (const key in source) {
      const value = source[key];
      if (typeof value !== 'object' || value === null) continue;
      const field = childPath(path, key);
      if (!holdsParts(key)) parts.push(...failedAside(key, value, field, prefix + key, subject));
      else if (!Array.isArray(value)) visit(value, field, prefix + key, depth + 1);
      else {
        value.slice(0, MOST_ITEMS).forEach((item, index) => {
          if (!isObject(item)) return;
          visit(item, `${field}[${index}]`, `${prefix}${key}[${nameOf(item) ?? index}]`, depth + 1);
        });
      }
    }
  };

  descend(status, 'status', '', 0);
  return parts;
}
