import { parseYaml } from './parse-yaml';
import type { ListPiece, Piece } from './piece';
import { readBrokenList, readDocument, withoutManifests } from './read-document';
import type { ListText, Syntax } from './read-document';
import { indentOf, isBlank } from './section';
import type { Follower, SectionType } from './section';

const TOP_KEY = /^["']?([a-z][\w.-]*)["']? *:(?:\s|$)/;
const ITEM = /^- +["']?[a-z][\w.-]*["']?:(?:\s|$)|^-\s*$/;
const INNER_LINE = /^ +(?:- |[\w"./-]+:(?:\s|$))/;
const SEPARATOR = /^---(?:\s|$)/;
const END_MARK = /^\.\.\.\s*$/;
const OBJECT_MARK = /^[ -]*["']?(?:metadata|apiVersion)["']? *:/;
/** A part of a status, or an audit entry as `gcloud logging read` prints it. */
const OTHER_MARK =
  /^(?:"?(?:status|conditions)"?:\s*(?:$|[{[])|(?:phase|state|observedGeneration): |protoPayload:|[ -]{0,3}status: ["']?(?:True|False|Unknown))/;
/** kubectl does not mind how little the lines inside brackets are indented. */
const OPEN_FLOW = /[[{,]\s*$/;
/** Where one of these comes again, the next output was appended with no `---`. */
const OPENING_KEYS = ['apiVersion', 'kind', 'metadata', 'items', 'object', 'type'];
const LATER_KEYS = ['kind', 'metadata', 'spec', 'status'];

function follow(first: string): Follower {
  const firstKey = TOP_KEY.exec(first)?.[1];
  const seen = new Set([firstKey]);
  let marked = OBJECT_MARK.test(first);
  let previous = first;

  return (line, next) => {
    marked ||= OBJECT_MARK.test(line) && (line.startsWith(' ') || !seen.has('apiVersion'));
    const isInFlow = /^[\]}]/.test(line) || (/^["'{]/.test(line) && OPEN_FLOW.test(previous));
    previous = line;
    if (isInFlow || line === '' || /^[\s#]/.test(line) || END_MARK.test(line)) return true;
    if (SEPARATOR.test(line)) return false;
    if (/^-(?: |$)/.test(line)) return true;

    const key = TOP_KEY.exec(line)?.[1];
    if (key === undefined) {
      // A stray line within an object must fail it. To end here would pass off half as the whole.
      const nextKey = TOP_KEY.exec(next)?.[1] ?? '';
      const goesOn = INNER_LINE.test(next) || (LATER_KEYS.includes(nextKey) && !seen.has(nextKey));
      return marked && goesOn && !/^(?:[{[]\s*$|Name: |LAST SEEN)/.test(line);
    }
    if (firstKey === undefined) return false;
    if (seen.has(key)) return marked && key !== firstKey && !OPENING_KEYS.includes(key);
    seen.add(key);
    return true;
  };
}

function splitList(lines: string[]): ListText | undefined {
  const isBare = lines[0]?.startsWith('-') === true;
  const start = isBare ? 0 : lines.findIndex((line) => /^items:\s*$/.test(line)) + 1;
  const dash = /^ *-(?= |$)/.exec(lines[start] ?? '')?.[0];
  if (!dash || (!isBare && start === 0)) return undefined;

  const starts: number[] = [];
  let end = start;
  for (; end < lines.length; end++) {
    const line = lines[end] ?? '';
    if (line.startsWith(dash) && indentOf(line) === dash.length - 1) starts.push(end);
    else if (TOP_KEY.test(line)) break;
  }
  const items = starts.map((offset, index) => {
    const text = lines.slice(offset, starts[index + 1] ?? end).join('\n');
    return { offset, text: text.replace('-', ' ') };
  });
  return {
    envelope: [...lines.slice(0, start), ...lines.slice(end), 'listed: true'].join('\n'),
    items,
  };
}

const YAML: Syntax = { parse: parseYaml, splitList };

/** A list's `kind` follows its items. Without it, the last item may parse and still be half missing. */
function readCutList(lines: string[], begun?: ListPiece): Piece[] | undefined {
  const isCut =
    lines[0]?.startsWith('apiVersion:') && !lines.some((line) => /^["']?kind\b/.test(line));
  const list = isCut ? splitList(lines) : undefined;
  const last = list?.items.pop();
  if (!list || !last) return undefined;
  const text = 'the list is cut short, so its last item was left out';
  return readBrokenList(list, YAML, { type: 'problem', line: last.offset + 1, text }, begun);
}

/** A selection made with the mouse often leaves out the indentation of its first line. */
function readReindented([first = '', ...rest]: string[]): Piece[] | undefined {
  const margin = rest.reduce(
    (least, line) => (isBlank(line) ? least : Math.min(least, indentOf(line))),
    Infinity,
  );
  if (margin === 0 || margin === Infinity) return undefined;
  const pieces = readDocument([' '.repeat(margin) + first, ...rest], YAML);
  return pieces.length > 0 && pieces[0]?.type !== 'problem' ? pieces : undefined;
}

export const yamlSection: SectionType = {
  open: (line) => (TOP_KEY.test(line) || ITEM.test(line) ? follow(line) : undefined),
  confirm: (lines) => lines.some((line) => OBJECT_MARK.test(line) || OTHER_MARK.test(line)),
  syntax: YAML,
  read(raw, { inLog, list }) {
    // In a bug report, `...` far more often marks something left out than the end of a document.
    const lines = raw.map((line) => (END_MARK.test(line) ? '' : line));
    while (isBlank(lines.at(-1) ?? '-')) lines.pop();
    // A field that was cut out of JSON is YAML, but for the comma that led to the next field.
    if (lines[0]?.startsWith('"')) lines.push((lines.pop() ?? '').replace(/,\s*$/, ''));
    const pieces = readCutList(lines, list) ?? readDocument(lines, YAML, list);
    if (inLog) return withoutManifests(pieces);
    const isBroken = pieces.length === 1 && pieces[0]?.type === 'problem';
    return (isBroken && readReindented(lines)) || pieces;
  },
};
