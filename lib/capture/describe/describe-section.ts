// Turns the output of `kubectl describe` back into objects and events. The text is first read as a
// tree of indented lines (outline.ts). A custom resource is printed field by field, so nearly all of
// it can be restored (custom-object.ts). Built-in kinds each have a layout of their own, from which
// only what the rules need is read (built-in-object.ts).
import { asObject } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { toKubeObject } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import { AGES, readAges, searchedPart } from '../event-table';
import { looksLikeLog } from '../log-lines';
import type { Piece } from '../piece';
import { isBlank } from '../section';
import type { Follower, SectionType } from '../section';
import { builtInFields } from './built-in-object';
import { customFields } from './custom-object';
import { childOf, outlineOf, pairsOf, valueOf } from './outline';
import type { Entry } from './outline';

const OPENING = /^Name:\s+\S+\s*$/;
const SECOND_LINE = /^(?:Namespace|Labels|Roles|Selector|IsDefaultClass|API Version|Kind):/;
const OTHER_OUTPUT =
  /^(?:apiVersion: |---\s*$|[{[]\s*$|(?:NAMESPACE\s+)?(?:LAST SEEN|NAME)\s\s|Error from server)/;
const EVENT_ROW = new RegExp(
  String.raw`^\s*(?<type>[A-Z]\w+)\s+(?:(?<reason>\S.{0,128}?)\s+)??${AGES}(?<rest>\s.*)$`,
);
const SECRET_KEY = /^([\w.-]+):\s+\S/;

const FIELD = /^ +\S[^:]{0,300}:(?: {2,}(.*))?$/;
/** A value that begins as YAML or JSON does. Its later lines look like other output of kubectl. */
const START_OF_A_DOCUMENT = /^(?:---|#|[{[]\s*$|(?:- )?[a-z][\w.-]*:(?: |$))/;

function follow(): Follower {
  let part: 'fields' | 'secret' | 'config' | 'events' = 'fields';
  let typed = false;
  let inDocument = false;
  return (line, next) => {
    if (OPENING.test(line) && (part !== 'config' || SECOND_LINE.test(next))) return false;
    if (line.startsWith('Events:')) part = 'events';
    else if (part === 'events') return /^\s/.test(line) || EVENT_ROW.test(searchedPart(next));
    else if (part === 'secret')
      return isBlank(line) || line.startsWith('====') || isSecretKey(line);
    else if (part === 'fields') {
      typed ||= line.startsWith('Type:');
      if (line.trimEnd() === 'Data') part = typed ? 'secret' : 'config';
      const value = FIELD.exec(searchedPart(line))?.[1];
      if (value !== undefined) inDocument = START_OF_A_DOCUMENT.test(value);
      return (
        (inDocument && !looksLikeLog(line)) ||
        (/^\s+\S/.test(next) && !/^[{[]/.test(line)) ||
        !(OTHER_OUTPUT.test(line) || looksLikeLog(line))
      );
    }
    return true;
  };
}

function isSecretKey(line: string): boolean {
  return /^[\w.-]+:\s+\d+ bytes\s*$|^token:/.test(line);
}

/** Only the names of the keys are kept: a service account's token is printed whole. */
function dataFields(root: Entry, lines: string[]): JsonObject {
  const type = valueOf(root, 'Type');
  const keys = lines.flatMap((line, index) => {
    if (!type && lines[index + 1]?.trimEnd() === '----') return [line.trimEnd().slice(0, -1)];
    return isSecretKey(line) ? (SECRET_KEY.exec(line)?.slice(1) ?? []) : [];
  });
  const data = Object.fromEntries(keys.map((key) => [key, '']));
  return { apiVersion: 'v1', kind: type ? 'Secret' : 'ConfigMap', type, data };
}

function readObject(lines: string[]): KubeObject | undefined {
  const dataAt = lines.findIndex(
    (line, index) => line.trimEnd() === 'Data' && lines[index + 1]?.startsWith('===='),
  );
  const root = outlineOf(dataAt < 0 ? lines : lines.slice(0, dataAt));
  const described = childOf(root, 'Kind') ? customFields(root) : builtInFields(root);
  const fields = dataAt < 0 ? described : dataFields(root, lines.slice(dataAt));
  const metadata = {
    ...asObject(fields?.metadata),
    name: valueOf(root, 'Name'),
    namespace: valueOf(root, 'Namespace'),
    labels: pairsOf(childOf(root, 'Labels'), '='),
    annotations: pairsOf(childOf(root, 'Annotations'), ':'),
  };
  return toKubeObject({ ...fields, metadata });
}

function readEvent(line: string, { apiVersion, kind, metadata }: KubeObject): Piece[] {
  const row = EVENT_ROW.exec(searchedPart(line))?.groups;
  const ages = row && readAges(row);
  if (!row || !ages) return [];
  const rest = (row.rest ?? '').trim();
  const [, reporter, message = rest] = /^(.+?)\s{2,}(.*)$/.exec(rest) ?? [];
  const { name, namespace = '', uid } = metadata;
  const about = { apiVersion, kind, name, namespace, uid };
  return [
    {
      type: 'event-row',
      about,
      eventType: row.type ?? '',
      reason: row.reason ?? '',
      reporter,
      message,
      ...ages,
    },
  ];
}

/** One object, and its events, as `kubectl describe` prints them. */
export const describeSection: SectionType = {
  open: (line) => (OPENING.test(line) ? follow() : undefined),
  confirm: (lines) =>
    SECOND_LINE.test(lines.find((line, index) => index > 0 && !isBlank(line)) ?? ''),
  read(lines) {
    const found = lines.findLastIndex((line) => line.startsWith('Events:'));
    const eventsAt = found < 0 ? lines.length : found;
    const object = readObject(lines.slice(0, eventsAt));
    if (!object) {
      const name = lines[0]?.replace(/^Name:\s+/, '').trim();
      const text = `the kind of ${name} cannot be told from its description; use kubectl get -o yaml`;
      return [{ type: 'problem', line: 1, text }];
    }
    const events = lines.slice(eventsAt).flatMap((line) => readEvent(line, object));
    return [{ type: 'object', object, described: true }, ...events];
  },
};
