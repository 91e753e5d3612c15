import { asObject, asText, isObject } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { toKubeObject } from '@/lib/model/kube';
import { BUILT_IN_KINDS } from '@/lib/references/built-in-kinds';
import { auditEntriesIn } from './audit/audit-entries';
import { fragmentOf } from './fragments';
import type { ListPiece, Piece, ProblemPiece } from './piece';

export type Parsed = { value: unknown } | { problem: ProblemPiece };

export interface ListText {
  /** The list's own fields, with no items. */
  envelope: string;
  /** Each with the index of its first line. */
  items: { offset: number; text: string }[];
}

export interface Syntax {
  parse(text: string): Parsed;
  /** Undefined if the lines are not a list with each item on lines of its own. */
  splitList(lines: string[]): ListText | undefined;
}

const WATCH_EVENTS = ['ADDED', 'MODIFIED', 'DELETED'];

export function problemAt(line: number, text: string): Parsed {
  return { problem: { type: 'problem', line, text } };
}

export const newList = (): ListPiece => ({ type: 'list', whole: false });

/**
 * Reads one document. Of a broken list, it keeps every item that can be read. `begun` is the list
 * whose earlier items were read already, and are no longer among the lines.
 */
export function readDocument(lines: string[], syntax: Syntax, begun?: ListPiece): Piece[] {
  const parsed = syntax.parse(lines.join('\n'));
  if ('value' in parsed) return piecesOf(parsed.value, begun);
  const text = syntax.splitList(lines);
  return text ? readBrokenList(text, syntax, parsed.problem, begun) : [parsed.problem];
}

export function readBrokenList(
  text: ListText,
  syntax: Syntax,
  fault: ProblemPiece,
  list = newList(),
): Piece[] {
  const envelope = syntax.parse(text.envelope);
  if ('value' in envelope && isObject(envelope.value)) list.of = listedKind(envelope.value);
  const pieces = readItems(text.items, syntax, list);
  return list.hasBrokenItem ? [...pieces, list] : [...pieces, list, fault];
}

export function readItems(items: ListText['items'], syntax: Syntax, list: ListPiece): Piece[] {
  return items.flatMap(({ offset, text }) => {
    const parsed = syntax.parse(text);
    if ('value' in parsed) return itemPieces(parsed.value, list);
    list.hasBrokenItem = true;
    return { ...parsed.problem, line: parsed.problem.line + offset };
  });
}

/** The objects in a parsed document: one, a list of any sort, or a watch event. */
function piecesOf(value: unknown, list = newList()): Piece[] {
  const fields = Array.isArray(value) ? { items: value } : value;
  const conditions = Array.isArray(value) ? fragmentOf(value) : undefined;
  if (conditions) return [conditions];
  if (!isObject(fields) || !isList(fields)) return itemPieces(value);
  list.of = listedKind(fields);
  list.whole = !list.hasBrokenItem && !hasNextPage(fields);
  const items = Array.isArray(fields.items) ? fields.items : [];
  return [...items.flatMap((item) => itemPieces(item, list)), list];
}

function itemPieces(value: unknown, list?: ListPiece): Piece[] {
  if (Array.isArray(value) || (isObject(value) && isList(value))) return piecesOf(value);
  if (!isObject(value)) return auditEntriesIn(value).map((entry) => ({ type: 'audit', entry }));
  if (isWatchEvent(value)) {
    const deletion = value.type === 'DELETED' ? {} : undefined;
    return itemPieces(value.object).map((piece) =>
      piece.type === 'object' ? { ...piece, deletion } : piece,
    );
  }

  const object = toKubeObject(value, list?.of ?? builtInKindOf(value));
  if (object) return [{ type: 'object', object, list }];
  if (asText(asObject(value.metadata)?.name))
    return [{ type: 'kindless', json: JSON.stringify(value), list }];
  const entries = auditEntriesIn(value);
  if (entries.length > 0) return entries.map((entry) => ({ type: 'audit', entry }));
  const fragment = fragmentOf(value);
  return fragment ? [fragment] : [];
}

/** People leave out the `apiVersion`, which would make a Deployment a kind that nobody knows. */
function builtInKindOf({ apiVersion, kind }: JsonObject): ListPiece['of'] {
  const known = apiVersion ? undefined : BUILT_IN_KINDS.find((each) => each.kind === kind);
  return known?.group ? { apiVersion: `${known.group}/v1`, kind: known.kind } : undefined;
}

/** Tells an object from a line of a JSON log that happens to have some of the same keys. */
export function isApiValue(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(isApiValue);
  if (!isObject(value) || 'msg' in value || 'level' in value) return false;
  return isWatchEvent(value) || isList(value) || isObject(value.metadata);
}

/** A controller may log a manifest. Only what came from an API server has a uid. */
export function withoutManifests(pieces: Piece[]): Piece[] {
  return pieces.filter((piece) =>
    piece.type === 'object' ? piece.object.metadata.uid !== undefined : piece.type === 'list',
  );
}

function isWatchEvent(value: JsonObject): boolean {
  return WATCH_EVENTS.includes(asText(value.type) ?? '') && isObject(value.object);
}

function isList(value: JsonObject): boolean {
  const hasItems = Array.isArray(value.items) || value.items === null;
  return hasItems && asObject(value.metadata)?.name === undefined;
}

function listedKind(list: JsonObject): ListPiece['of'] {
  const kind = /^(.+)List$/.exec(asText(list.kind) ?? '')?.[1];
  return kind ? { kind, apiVersion: asText(list.apiVersion) ?? 'v1' } : undefined;
}

/** Harvester's bundles write "null" for an empty token. */
function hasNextPage(list: JsonObject): boolean {
  const token = asText(asObject(list.metadata)?.continue);
  return token !== undefined && token !== 'null';
}
