import { asObject, asText, isObject } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { groupOf, keyOf, kindName, toKubeObject } from '@/lib/model/kube';
import type { ListPiece, Piece } from './piece';

interface Listed {
  apiVersion: string;
  kind: string;
}

const WATCH_EVENTS = ['ADDED', 'MODIFIED', 'DELETED'];

/** The objects in a parsed document: one, a list of any sort, or a watch event. */
export function piecesOf(value: unknown, whole = true, listed?: Listed): Piece[] {
  if (Array.isArray(value)) return listPieces({ items: value }, whole);
  if (!isObject(value)) return [];
  if (isWatchEvent(value)) {
    const deleted = value.type === 'DELETED';
    return piecesOf(value.object).map((piece) =>
      piece.type === 'object' ? { ...piece, deleted } : piece,
    );
  }
  if (isList(value)) return listPieces(value, whole);

  const object = toKubeObject(value, listed);
  if (object) return [{ type: 'object', object }];
  const name = asText(asObject(value.metadata)?.name);
  if (name) return [{ type: 'kindless', value, name }];
  const kind = asText(value.kind);
  if (!kind || !isObject(value.status)) return [];
  return [
    { type: 'problem', line: 1, text: `an object of kind ${kind} has no name, and was left out` },
  ];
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

function hasNextPage(list: JsonObject): boolean {
  const token = asText(asObject(list.metadata)?.continue);
  return token !== undefined && token !== 'null';
}

function listPieces(list: JsonObject, readWhole: boolean): Piece[] {
  const kind = /^(.+)List$/.exec(asText(list.kind) ?? '')?.[1];
  const listed = kind ? { kind, apiVersion: asText(list.apiVersion) ?? 'v1' } : undefined;
  const items = Array.isArray(list.items) ? list.items : [];
  const whole = readWhole && !hasNextPage(list);
  const pieces = items
    .flatMap((item) => piecesOf(item, true, listed))
    .map((piece) =>
      piece.type === 'object' ? { ...piece, listed: whole, savedSingly: !whole } : piece,
    );
  // A plain List may be any handful of objects, so it says nothing unless it is broken.
  if (!listed && whole) return pieces;

  const lists = new Map<string, ListPiece>();
  const listOf = (group: string, kind: string): ListPiece => {
    const name = kindName({ group, kind });
    const found = lists.get(name) ?? { type: 'list', group, kind, namespaces: [], whole };
    lists.set(name, found);
    return found;
  };
  if (listed) listOf(groupOf(listed.apiVersion), listed.kind);
  for (const piece of pieces) {
    if (piece.type !== 'object') continue;
    const key = keyOf(piece.object);
    const { namespaces } = listOf(key.group, key.kind);
    if (namespaces.at(-1) !== key.namespace) namespaces.push(key.namespace);
  }
  return [...pieces, ...lists.values()];
}
