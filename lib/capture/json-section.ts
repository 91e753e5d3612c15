import { parseCommandLine } from './kubectl-command';
import { refusalsIn } from './kubectl-errors';
import { LIMITS } from './limits';
import { looksLikeLog } from './log-lines';
import { parseYaml } from './parse-yaml';
import { isApiValue, problemAt, readDocument, withoutManifests } from './read-document';
import type { ListText, Parsed, Syntax } from './read-document';
import { ONE_LINE, indentOf, isBlank } from './section';
import type { Follower, SectionType } from './section';

const OPENING = /^(?:\{\s*(?:"|$|apiVersion:|kind:)|\[\s*(?:[{"[]|$))/;
/** A status or a condition has a `message`, as many a log line has, but no level or time of logging. */
const STATUS_FIELD = /"status": ?"(?:True|False|Unknown)"|"(?:phase|state|observedGeneration)":/;
const LOG_FIELD = /"(?:msg|level|log\.level|ts|time|@?timestamp)":/;
/** Kubernetes' own name for the items of a list, and those of the exports of audit logs. */
const ITEMS_OPENING = /"(?:items|events|records|results)": *\[\s*$/;
const AUDIT_MARK = /"(?:auditID|AuditId)[\\"]+ ?:|"protoPayload" ?:/;
const LONE_BRACKET = /^[{[]\s*$/;
const UNQUOTED_MASK = /(: ?)(\*{3}\w*\*{3})(?=,?\s*$)/gm;

const [QUOTE, BACKSLASH, OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [...'"\\{}[]'].map(
  (character) => character.charCodeAt(0),
);

/** Follows the nesting of JSON, line by line, to find where its values end without parsing them. */
class JsonScanner {
  depth = 0;
  deepest = 0;

  /** Returns the offset after each bracket that closes an outermost value. */
  scan(line: string): number[] {
    const ends: number[] = [];
    for (let index = 0; index < line.length; index++) {
      const code = line.charCodeAt(index);
      if (code === QUOTE) {
        index = endOfString(line, index);
      } else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
        this.deepest = Math.max(this.deepest, ++this.depth);
      } else if ((code === CLOSE_BRACE || code === CLOSE_BRACKET) && --this.depth === 0) {
        ends.push(index + 1);
      }
    }
    return ends;
  }
}

function endOfString(line: string, start: number): number {
  for (let end = line.indexOf('"', start + 1); end >= 0; end = line.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (line.charCodeAt(end - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return line.length;
}

function follow(first: string): Follower {
  const scanner = new JsonScanner();
  scanner.scan(first);
  let previous = first;
  return (line) => {
    if (scanner.depth <= 0) return false;
    if (isBlank(line)) return true;
    // A document that was cut short must not swallow what was appended to it.
    if (!mayFollow(previous, line)) return false;
    scanner.scan(line);
    previous = line;
    return true;
  };
}

function mayFollow(previous: string, line: string): boolean {
  if (/^[\s}\]",]/.test(line)) return true;
  if (!/^(?:[{[\d-]|true|false|null)/.test(line)) return false;
  const ending = previous.trimEnd().slice(-2);
  return /[[:]$|[}\]],$/.test(ending) || (ending.endsWith(',') && indentOf(previous) === 0);
}

/** `-o jsonpath` ends with no line break, so zsh's mark for that or the next prompt follows it. */
const isFromShell = (text: string): boolean => text === '%' || parseCommandLine(text)?.verb === '';

/** Several values may follow each other with no line break, which reads as a list of them. */
function parseJson(text: string): Parsed {
  const scanner = new JsonScanner();
  const ends = scanner.scan(text);
  if (scanner.deepest > LIMITS.nesting) {
    return problemAt(1, `JSON nests past the limit of ${LIMITS.nesting} levels`);
  }
  try {
    if (ends.length < 2 || scanner.depth !== 0) return { value: JSON.parse(text) };
    return {
      value: ends.map((end, index): unknown => JSON.parse(text.slice(ends[index - 1], end))),
    };
  } catch {
    if (scanner.depth > 0)
      return problemAt(text.trimEnd().split('\n').length, 'the JSON is cut short');
    const end = ends.at(-1);
    if (end && isFromShell(text.slice(end).trim())) return parseJson(text.slice(0, end));
    // JSON is YAML, whose parser forgives a trailing comma and tells the line without quoting it.
    const parsed = parseYaml(text.replace(UNQUOTED_MASK, '$1"$2"'));
    if ('value' in parsed) return parsed;
    return problemAt(parsed.problem.line, parsed.problem.text.replace('YAML', 'JSON'));
  }
}

function splitList(lines: string[]): ListText | undefined {
  const topIndent = indentOf(lines[1] ?? '');
  const opensItems = (line: string, index: number): boolean =>
    (index === 0 || indentOf(line) === topIndent) && ITEMS_OPENING.test(line);
  const start = lines[0]?.trim() === '[' ? 1 : lines.findIndex(opensItems) + 1;
  // Each item either opens on a line of its own and is indented, or is all on one line.
  const [opening] = /^\s+[{[](?=\s*$)|^\s*\{(?=.*\},?\s*$)/.exec(lines[start] ?? '') ?? [];
  if (start === 0 || opening === undefined) return undefined;

  const starts: number[] = [];
  let end = start;
  for (; end < lines.length; end++) {
    const line = lines[end] ?? '';
    if (line.startsWith(opening)) starts.push(end);
    else if (indentOf(line) < Math.max(1, opening.length - 1) && line.trimStart().startsWith(']'))
      break;
  }
  const items = starts.map((offset, index) => {
    const text = lines
      .slice(offset, starts[index + 1] ?? end)
      .join('\n')
      .trimEnd();
    return { offset, text: text.endsWith(',') ? text.slice(0, -1) : text };
  });
  return { envelope: [...lines.slice(0, start), ...lines.slice(end)].join('\n'), items };
}

const JSON_SYNTAX: Syntax = { parse: parseJson, splitList };

/** Only a line that could be either is parsed to tell. */
function isLogLine(line: string): boolean {
  if (STATUS_FIELD.test(line) && !LOG_FIELD.test(line)) return false;
  if (!line.includes('"metadata"') && !line.includes('"items"')) return looksLikeLog(line);
  if (/^\{\s*"(?:apiVersion|kind|items)"/.test(line)) return false;
  const parsed = parseJson(line);
  return 'value' in parsed ? !isApiValue(parsed.value) : looksLikeLog(line);
}

export const jsonSection: SectionType = {
  open(line, { inLog }) {
    if (!OPENING.test(line)) return undefined;
    if (LONE_BRACKET.test(line)) return follow(line);
    if (isLogLine(line)) return undefined;
    if (!inLog) return follow(line);
    return line.includes('"metadata"') ? ONE_LINE : undefined;
  },
  syntax: JSON_SYNTAX,
  read(lines, { inLog, list }) {
    const pieces = readDocument(lines, JSON_SYNTAX, list);
    if (inLog) return withoutManifests(pieces);
    // A support bundle keeps what it could not list as JSON of no fixed shape.
    return pieces.every(({ type }) => type === 'list')
      ? [...pieces, ...lines.flatMap(refusalsIn)]
      : pieces;
  },
};

/** A line of an audit log. An export may put a time or a node's name before it, or make CSV of it. */
export const auditLineSection: SectionType = {
  open: (line) =>
    AUDIT_MARK.test(line) && /requestURI|methodName/i.test(line) ? ONE_LINE : undefined,
  read([line = '']) {
    const json = /^\[\s*[{"].*\]\s*$/.test(line)
      ? line
      : line.slice(line.indexOf('{'), line.lastIndexOf('}') + 1 || undefined);
    return readDocument([json.startsWith('{""') ? json.replaceAll('""', '"') : json], JSON_SYNTAX);
  },
};
