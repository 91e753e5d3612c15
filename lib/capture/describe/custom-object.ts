import type { Json, JsonObject } from '@/lib/model/json';
import type { Entry } from './outline';

/** A list of one map is printed just as a map is, so only its name can tell. */
const LIST_KEY =
  /^(?:ancestors|containers|dependsOn|entries|env|envFrom|history|listeners|managedFields|parents|ports|rules|tolerations|volumes)$|(?:[cC]onditions|Refs|References|Statuses|Secrets|[a-z]sFrom|finalizers)$/;
const TEXT_KEY = /^(?:message|reason|name|namespace|resourceVersion)$/;
const SHOWN_APART = ['Name', 'Namespace', 'Labels', 'Annotations', 'Events'];

/** `Last Transition Time` was `lastTransitionTime`. A label that kubectl left alone stays. */
export function keyOfLabel(label: string): string {
  if (!/^[A-Z][A-Za-z -]*$/.test(label)) return label;
  const parts = label.split(' - ').map((part) => {
    const [first = '', ...rest] = part.split(' ');
    return first.toLowerCase() + rest.join('');
  });
  return parts.join('-');
}

/** The fields of an object that kubectl has no describer of its own for. */
export function customFields(root: Entry): JsonObject {
  const entries = root.children.filter(
    ({ label }) => label !== undefined && !SHOWN_APART.includes(label),
  );
  return Object.fromEntries(entries.map(toField));
}

function toField(entry: Entry): [string, Json] {
  const key = keyOfLabel(entry.label ?? '');
  return [key, toValue(key, entry)];
}

function toValue(key: string, { value, padded, children }: Entry): Json {
  if (value !== '') return TEXT_KEY.test(key) ? value : toScalar(value);
  if (children.length === 0) {
    if (padded || TEXT_KEY.test(key)) return '';
    return LIST_KEY.test(key) ? [] : {};
  }
  if (!children.some(isField)) return children.map(toItem);

  const fields = children.filter(({ label }) => label !== undefined).map(toField);
  const repeats = new Set(fields.map(([name]) => name)).size < fields.length;
  const isList = repeats || (LIST_KEY.test(key) && !isMapOfMaps(children));
  return isList ? splitItems(fields) : Object.fromEntries(fields);
}

/** An item of a list may have a colon in it too, but no padding or fields after that. */
function isField({ label, value, text, children }: Entry): boolean {
  if (label === undefined) return false;
  return (
    /^[A-Z]/.test(label) || children.length > 0 || value === '' || text.startsWith(`${label}:  `)
  );
}

function toItem({ text, value }: Entry): Json {
  const lineBreak = value.indexOf('\n');
  return lineBreak < 0 ? toScalar(text) : text + value.slice(lineBreak);
}

/** Some operators key their conditions, or their ports, by name. */
function isMapOfMaps(children: Entry[]): boolean {
  return children.every(
    (child) => child.children.length > 0 && !/(?:Ref|s)$/.test(child.label ?? ''),
  );
}

/** Nothing marks where an item ends, but each has its keys in order. */
function splitItems(fields: [string, Json][]): JsonObject[] {
  const items: [string, Json][][] = [];
  for (const field of fields) {
    const item = items.at(-1);
    const previous = item?.at(-1);
    if (item && previous && previous[0] < field[0]) item.push(field);
    else items.push([field]);
  }
  return items.map((item) => Object.fromEntries(item));
}

function toScalar(text: string): Json {
  if (text === '<nil>') return null;
  if (text === 'true' || text === 'false') return text === 'true';
  // `1.20` and `007` would not survive as numbers, so they were text.
  return /^-?\d+(?:\.\d+)?$/.test(text) && String(Number(text)) === text ? Number(text) : text;
}
