import { asNumber, isObject } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import { keyOf, keyText, toKubeObject } from '@/lib/model/kube';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';
import type { Observation } from '@/lib/model/observation';
import { SECOND, parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { placeRows } from './aged-events';
import type { AgedEvent } from './aged-events';
import { CaptureSelection } from './capture-selection';
import type { CaptureFilter } from './capture-selection';
import { historiesOf } from './histories';
import type { Life } from './histories';
import { KnownKinds, isBareCrd } from './known-kinds';
import { isInRancherBundle, listedNamespaceOf, pickingToolOf } from './layout';
import type { PickingTool } from './layout';
import type { ListPiece, ObjectPiece, Piece, RefusalPiece } from './piece';

export interface FilePieces {
  path: string;
  pieces: Piece[];
}

/** What the files of one cluster say, put together and turned into observations. */
export class CapturedCluster {
  readonly latest: KubeObject[];
  readonly agedEvents: AgedEvent[];
  /** Names in tables of events that fit several objects. */
  readonly ambiguousRows: string[];
  /** The files with an object whose kind nothing tells. */
  readonly kindless: { path: string; name: string }[] = [];
  /** NotFound answers that prove nothing, because their kind or their namespace is not known. */
  readonly unplacedAnswers: string[];
  private readonly tool: PickingTool | undefined;
  private readonly kinds = new KnownKinds();
  private readonly histories: Life[][];
  private readonly selection: CaptureSelection;

  constructor(
    private readonly files: FilePieces[],
    filter: CaptureFilter,
  ) {
    this.tool = pickingToolOf(files.map(({ path }) => path));
    const pieces = files.flatMap(({ path, pieces }) =>
      isInRancherBundle(path) ? pieces.map(fromRancherBundle) : pieces,
    );
    const objects = pieces.filter((piece) => piece.type === 'object');
    for (const { object } of objects) this.kinds.learn(object);
    this.histories = historiesOf(
      objects.concat(this.completed()).map((piece) => this.asSaved(piece)),
    );
    this.latest = this.histories.flatMap((lives) => lives.at(-1)?.latest ?? []);
    this.selection = new CaptureSelection(filter, this.kinds, this.latest);
    const rows = pieces.filter((piece) => piece.type === 'event-row');
    const { events, ambiguous } = placeRows(rows, this.latest);
    this.agedEvents = events;
    this.ambiguousRows = ambiguous;
    this.unplacedAnswers = pieces.flatMap((piece) =>
      piece.type === 'refusal' && piece.name !== undefined && !this.absentKey(piece)
        ? piece.why
        : [],
    );
  }

  /** Kinds and CRDs come first and Events last, so that each finds what it speaks of. */
  *objects(at: () => Time): Generator<Observation> {
    const rank = (lives: Life[]): number => {
      const kind = lives[0]?.latest.kind;
      return Number(kind === 'Event') - Number(kind === 'CustomResourceDefinition');
    };
    for (const kind of this.kinds.withoutCrd) yield { type: 'kind', kind };
    for (const lives of this.histories.toSorted((a, b) => rank(a) - rank(b))) {
      for (const [index, { revisions, latest, deleted, savedSingly }] of lives.entries()) {
        const supporting = !this.selection.has(latest);
        const unselected = supporting && !this.selection.isServedBy(latest);
        const flags = { supporting, unselected, savedSingly };
        for (const object of revisions) yield { type: 'object', object, ...flags };

        const successor = lives[index + 1]?.latest.metadata;
        if (!deleted && !successor) continue;
        const goneAt = parseTime(successor?.creationTimestamp) ?? deletionAskedAt(latest);
        yield { type: 'gone', key: keyOf(latest), uid: latest.metadata.uid, at: goneAt ?? at() };
      }
    }
  }

  coverage(at: Time): Observation[] {
    const all = this.files.flatMap(({ path, pieces }) =>
      pieces.flatMap((piece) => {
        if (piece.type === 'list') return this.listCoverage(piece, path, at);
        return piece.type === 'refusal' ? this.refusalCoverage(piece, at) : [];
      }),
    );
    // Last, so that one whole list outweighs another that is broken.
    const isListed = (item: Observation): number =>
      Number(item.type === 'coverage' && item.state === 'listed');
    return all.sort((a, b) => isListed(a) - isListed(b));
  }

  /** must-gather follows references one object at a time, and Insights keeps only a sample. */
  private asSaved(piece: ObjectPiece): ObjectPiece {
    const isPicked = this.tool === 'insights' || (this.tool === 'must-gather' && !piece.listed);
    return isPicked ? { ...piece, savedSingly: true } : piece;
  }

  private completed(): ObjectPiece[] {
    const bare = this.files.flatMap(({ path, pieces }) =>
      pieces.filter((piece) => piece.type === 'kindless').map((piece) => ({ path, piece })),
    );
    // A CRD may be what tells another's kind.
    bare.sort((a, b) => Number(isBareCrd(b.piece.value)) - Number(isBareCrd(a.piece.value)));
    return bare.flatMap(({ path, piece }): ObjectPiece[] => {
      const object = this.kinds.complete(piece);
      if (object) this.kinds.learn(object);
      else this.kindless.push({ path, name: piece.name });
      return object ? [{ type: 'object', object }] : [];
    });
  }

  private listCoverage(list: ListPiece, path: string, at: Time): Observation[] {
    const { group, kind, whole } = list;
    const selected = this.selection.hasKind(list);
    // must-gather lists only the CRDs that it was led to.
    const isTrimmed =
      this.tool === 'insights' ||
      (this.tool === 'must-gather' && kind === 'CustomResourceDefinition');
    if (isTrimmed || (selected && !whole)) return [];
    const state = whole ? 'listed' : 'failing';
    const why = whole ? undefined : `the list in ${path} is not whole`;
    return this.namespacesOf(list, path).map((namespace) => {
      return { type: 'coverage', group, kind, namespace, state, selected, at, why };
    });
  }

  private namespacesOf(list: ListPiece, path: string): string[] {
    const namespaced = this.kinds.get(list)?.namespaced;
    if (namespaced === false) return [''];
    // An empty namespace would stand for all of them.
    if (list.namespaces.length > 0) return [...new Set(list.namespaces)].filter(Boolean);
    const asked = listedNamespaceOf(path);
    return asked ? [asked] : [];
  }

  private refusalCoverage(refusal: RefusalPiece, at: Time): Observation[] {
    const { group, plural, namespace = '', name, why } = refusal;
    if (name !== undefined) {
      const key = this.absentKey(refusal);
      const isHeld = key && this.latest.some((object) => keyText(keyOf(object)) === keyText(key));
      return key && !isHeld ? [{ type: 'gone', key, at }] : [];
    }
    const known = this.kinds.withPlural(group, plural);
    if (!known) return [];
    const selected = this.selection.hasKind(known);
    const { kind } = known;
    return [{ type: 'coverage', group, kind, namespace, state: 'forbidden', selected, at, why }];
  }

  private absentKey({ group, plural, namespace, name = '' }: RefusalPiece): ObjectKey | undefined {
    const known = this.kinds.withPlural(group, plural);
    const place = known?.namespaced ? namespace : '';
    return known && place !== undefined
      ? { group, kind: known.kind, namespace: place, name }
      : undefined;
  }
}

/** A `deletionTimestamp` is the end of the grace period, which may be days after the capture. */
function deletionAskedAt({ metadata }: KubeObject): Time | undefined {
  const deadline = parseTime(metadata.deletionTimestamp);
  return deadline && deadline - (asNumber(metadata.deletionGracePeriodSeconds) ?? 0) * SECOND;
}

/** The tool writes "null" for every empty value. It keeps few Secrets, and few of their keys. */
function fromRancherBundle(piece: Piece): Piece {
  if (piece.type !== 'object') return piece;
  const object = toKubeObject(withEmptyValues(piece.object)) ?? piece.object;
  return object.kind === 'Secret'
    ? { ...piece, object: { ...object, data: undefined }, savedSingly: true }
    : { ...piece, object };
}

function withEmptyValues(value: Json | undefined): Json {
  if (Array.isArray(value)) return value.map(withEmptyValues);
  if (!isObject(value)) return value === 'null' ? '' : (value ?? null);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, withEmptyValues(item)]),
  );
}
