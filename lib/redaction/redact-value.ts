import { asText, isObject } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { MASK, isCredential, sensitivityOf } from './credential-names';
import type { Sensitivity } from './credential-names';
import { redactText } from './redact-text';

/** Deeper than any real object. What lies below is masked, so that recursion cannot overflow. */
const MAX_DEPTH = 200;

const CONTAINER_LISTS = new Set(['containers', 'initContainers', 'ephemeralContainers']);
const UNTOUCHED = new Set(['managedFields', 'labels', 'matchLabels', 'ownerReferences']);
const REFERENCE_FIELD = /(?:Refs?|Reference|Selectors?|[sS]ecretKeys|Hashes)$/;
const COPY_ANNOTATION =
  /last-?applied(?!-(?:time|hash|rev|gen))|\/(?:original(?:-diff)?|applied)$/i;
const COPY_OF_AN_OBJECT = /^\s*\{[^]*"(?:spec|metadata|data)": ?\{|^apiVersion: /;

/** Copies an object only if a field changes. A field that becomes undefined is left out. */
function mapFields(
  object: JsonObject,
  change: (value: Json, key: string) => Json | undefined,
): JsonObject {
  let changes: Map<string, Json | undefined> | undefined;
  for (const key in object) {
    const value = object[key];
    if (value === undefined) continue;
    const changed = change(value, key);
    if (changed !== value) (changes ??= new Map()).set(key, changed);
  }
  if (!changes) return object;
  const entries = new Map([...Object.entries(object), ...changes]);
  return Object.fromEntries([...entries].filter(([, value]) => value !== undefined));
}

function mapItems(items: Json[], change: (item: Json, index: number) => Json): Json[] {
  const changed = items.map(change);
  return changed.some((item, index) => item !== items[index]) ? changed : items;
}

function withoutLiteralEnvironment(container: Json): Json {
  if (!isObject(container) || !Array.isArray(container.env)) return container;
  const env = mapItems(container.env, (variable) =>
    isObject(variable)
      ? mapFields(variable, (value, key) => (key === 'value' ? undefined : value))
      : variable,
  );
  return env === container.env ? container : { ...container, env };
}

function withoutCopies(annotations: JsonObject): JsonObject {
  return mapFields(annotations, (value, key) => {
    const isCopy = COPY_ANNOTATION.test(key) || COPY_OF_AN_OBJECT.test(asText(value) ?? '');
    return isCopy ? undefined : value;
  });
}

/** In `passwordSecret: {secretName, password}` and its like, `password` names a key of the Secret. */
function namesKeys(object: JsonObject, field: string): boolean {
  if (REFERENCE_FIELD.test(field) || object.remoteRef !== undefined) return true;
  return Boolean(object.secretName) && /secret$/i.test(field);
}

function sensitivityIn(object: JsonObject, field: string, key: string): Sensitivity {
  if (key === 'value') {
    const label = object.name ?? object.key;
    const labelled = typeof label === 'string' ? sensitivityOf(label) : 'none';
    return labelled === 'none' ? sensitivityOf(field) : 'value';
  }
  const sensitivity = sensitivityOf(key);
  return sensitivity === 'none' || namesKeys(object, field) ? 'none' : sensitivity;
}

function redactFields(object: JsonObject, field: string, depth: number): JsonObject {
  const isSecret = object.kind === 'Secret';
  return mapFields(object, (value, key) => {
    if (typeof value !== 'object' || value === null) {
      return redactScalar(value, sensitivityIn(object, field, key));
    }
    if (UNTOUCHED.has(key)) return value;
    if (Array.isArray(value)) return redactList(value, key, depth + 1);
    if (key === 'stringData' || (isSecret && key === 'data')) return mapFields(value, () => MASK);
    return redactValue(key === 'annotations' ? withoutCopies(value) : value, key, depth + 1);
  });
}

/** The argument after `--password` is its value. */
function sensitivityAfter(previous: Json | undefined, item: Json): Sensitivity {
  if (typeof previous !== 'string' || !/^--?[\w.-]+$/.test(previous)) return 'none';
  return typeof item === 'string' && item.startsWith('-') ? 'none' : sensitivityOf(previous);
}

function redactList(list: Json[], field: string, depth: number): Json[] {
  const items = CONTAINER_LISTS.has(field) ? mapItems(list, withoutLiteralEnvironment) : list;
  const listed = sensitivityOf(field);
  return mapItems(items, (item, index) => {
    if (typeof item === 'object') return redactValue(item, field, depth + 1);
    const previous = index > 0 ? items[index - 1] : undefined;
    return redactScalar(item, listed === 'none' ? sensitivityAfter(previous, item) : listed);
  });
}

function redactScalar(value: string | number | boolean | null, sensitivity: Sensitivity): Json {
  if (typeof value === 'number') return sensitivity === 'value' ? MASK : value;
  if (typeof value !== 'string') return value;
  return isCredential(sensitivity, value) ? MASK : redactText(value);
}

/** Redacts what was found under `field`. Whatever needs no change is shared with the input. */
export function redactValue(value: Json, field: string, depth: number): Json {
  if (depth > MAX_DEPTH) return MASK;
  if (Array.isArray(value)) return redactList(value, field, depth);
  return isObject(value) ? redactFields(value, field, depth) : redactScalar(value, 'none');
}
