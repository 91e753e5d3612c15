import { EVENT_ID, YAMLException, getScalarValue, loadAll, parseEvents } from 'js-yaml';
import type { Event } from 'js-yaml';
import type { z } from 'zod';
import { UserError, messageOf } from '@/server/common/user-error';
import { readYamlText } from '@/server/common/yaml-text';

type Path = readonly PropertyKey[];

/** The index of the event after the node that starts at `index`. */
function skipNode(events: Event[], index: number): number {
  let depth = 0;
  do {
    const type = events[index++]?.type;
    if (type === EVENT_ID.MAPPING || type === EVENT_ID.SEQUENCE) depth++;
    if (type === EVENT_ID.POP) depth--;
  } while (depth > 0 && index < events.length);
  return index;
}

/** The index of a map's key, or of a list's item. */
function findChild(text: string, events: Event[], parent: number, step: PropertyKey): number {
  const isMap = events[parent]?.type === EVENT_ID.MAPPING;
  if (!isMap && events[parent]?.type !== EVENT_ID.SEQUENCE) return -1;
  let index = parent + 1;
  for (let position = 0; ; position++) {
    const event = events[index];
    if (!event || event.type === EVENT_ID.POP) return -1;
    const key = isMap && event.type === EVENT_ID.SCALAR ? getScalarValue(text, event) : position;
    if (key === step) return index;
    index = skipNode(events, isMap ? skipNode(events, index) : index);
  }
}

function offsetOf(event: Event | undefined): number {
  if (event?.type === EVENT_ID.SCALAR) return event.valueStart;
  return event && 'start' in event ? event.start : -1;
}

/** The line of the deepest part of the path that the file has. */
function lineOf(text: string, path: Path): number {
  const events = parseEvents(text, {});
  let node = 1;
  let offset = Math.max(0, offsetOf(events[node]));
  for (const step of path) {
    const child = findChild(text, events, node, step);
    if (child < 0) break;
    offset = Math.max(offset, offsetOf(events[child]));
    node = events[node]?.type === EVENT_ID.MAPPING ? child + 1 : child;
  }
  return text.slice(0, offset).split('\n').length;
}

function describeIssue(file: string, text: string, issue: z.core.$ZodIssue): string {
  const unknownKey = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const line = lineOf(text, [...issue.path, ...unknownKey]);
  const field = issue.path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
    .join('')
    .replace(/^\./, '');
  return [`${file}:${line}`, field, issue.message].filter(Boolean).join(': ');
}

function readText(file: string): string {
  try {
    return readYamlText(file);
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

function parseDocuments(file: string, text: string): unknown[] {
  try {
    return loadAll(text);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new UserError(`${file}:${(error.mark?.line ?? 0) + 1}: ${error.reason}`);
  }
}

/** Reads and checks a YAML file. Each fault is one line of the error: `FILE:LINE: FIELD: WHAT`. */
export function parseYamlFile<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
): z.output<Schema> {
  const text = readText(file);
  const documents = parseDocuments(file, text);
  if (documents.length > 1) {
    throw new UserError(`${file}: expected one YAML document, found ${documents.length}`);
  }
  // Compiling a validator costs more than it saves on a file that is read once.
  const result = schema.safeParse(documents[0] ?? {}, { jitless: true });
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => describeIssue(file, text, issue));
  throw new UserError(faults.join('\n'));
}
