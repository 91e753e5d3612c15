import { childPath } from '@/lib/model/field-path';
import { asObject, asText, isObject } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { memoised, splitWords, wordSet } from '@/lib/model/words';
import type { KindProfile } from '@/lib/profiles/schema';
import { readConditions } from './conditions';
import type { Conditions } from './conditions';
import { LATEST_PASS, readFields } from './fields';
import type { Fields } from './fields';
import type { Signal } from './signal';

/** A status, or a part of one that has conditions or a state of its own. */
export interface Block extends Fields {
  conditions: Conditions;
  /** Tells a part from its siblings, and stays the same when their order changes. */
  label: string;
}

const DEEPEST_PART = 3;
const MOST_ITEMS = 64;

/** Keys under which lie the past, copies of other objects, or an outside system's own fields. */
const NOT_PARTS = wordSet(`
  conditions condition history histories last previous prev recent past old deprecated events
  attempts results runs backups backup snapshots restores inventory resources related provider
  metadata spec template labels annotations tags config configuration params parameters outputs
  versions revisions migration proposed desired beta alpha`);

const holdsParts = memoised((key) => !splitWords(key).some((word) => NOT_PARTS.has(word)));

export function readBlock(
  source: JsonObject,
  path: string,
  profile: KindProfile,
  label = '',
): Block {
  const key = source.conditions === undefined && source.condition ? 'condition' : 'conditions';
  const conditions = readConditions(source[key], `${path}.${key}`, profile);
  const { states, flags, errors } = readFields(source, path);
  return { states, flags, errors, conditions, label };
}

function nameOf(item: JsonObject): string | undefined {
  const parent = asObject(item.parentRef ?? item.ancestorRef);
  if (!parent) return asText(item.name ?? item.routerName ?? item.id);
  return [parent.namespace, parent.name, parent.sectionName].map(asText).filter(Boolean).join('/');
}

/** The latest pass, and a second list of conditions, count only where they tell of a failure. */
function failedAside(
  key: string,
  value: Json,
  field: string,
  label: string,
  profile: KindProfile,
): Block[] {
  const isFailed = ({ meaning }: Signal): boolean => meaning === 'failed';
  if (isObject(value) && key.startsWith('last') && LATEST_PASS.test(key)) {
    const block = readBlock(value, field, profile, label);
    return block.states.some(isFailed) ? [block] : [];
  }
  if (!key.endsWith('Conditions') || !holdsParts(key.replace(/Conditions$/, ''))) return [];
  const conditions = readConditions(value, field, profile);
  const block = { states: [], flags: [], errors: [], conditions, label };
  return conditions.current.some(isFailed) ? [block] : [];
}

/** The parts of a status: one for each parent, listener or component. */
export function readParts(status: JsonObject, profile: KindProfile): Block[] {
  const parts: Block[] = [];

  const visit = (source: JsonObject, path: string, label: string, depth: number): void => {
    const block = readBlock(source, path, profile, label);
    const speaks = block.conditions.current.length > 0 || block.states.length > 0;
    if (speaks || block.errors.length > 0) parts.push(block);
    // A part that speaks for itself has already summed up whatever lies below it.
    else if (depth < DEEPEST_PART) descend(source, path, `${label}.`, depth);
  };

  const descend = (source: JsonObject, path: string, prefix: string, depth: number): void => {
    for (const key in source) {
      const value = source[key];
      if (typeof value !== 'object' || value === null) continue;
      const field = childPath(path, key);
      if (!holdsParts(key)) {
        parts.push(...failedAside(key, value, field, prefix + key, profile));
        continue;
      }
      if (!Array.isArray(value)) visit(value, field, prefix + key, depth + 1);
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
