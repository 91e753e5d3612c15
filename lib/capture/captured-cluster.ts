import { keyOf } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import type { Observation } from '@/lib/model/observation';
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { placeRows } from './aged-events';
import type { AgedEvent } from './aged-events';
import { CaptureSelection } from './capture-selection';
import type { CaptureFilter } from './capture-selection';
import { historiesOf } from './histories';
import type { Life } from './histories';
import { KnownKinds, isBareCrd } from './known-kinds';
import { isTrimmed, listedNamespaceOf } from './layout';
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
  private readonly kinds = new KnownKinds();
  private readonly histories: Life[][];
  private readonly selection: CaptureSelection;

  constructor(
    private readonly files: FilePieces[],
    filter: CaptureFilter,
  ) {
    const pieces = files.flatMap((file) => file.pieces);
    const objects = pieces.filter((piece) => piece.type === 'object');
    for (const { object } of objects) this.kinds.learn(object);
    this.histories = historiesOf(objects.concat(this.completed()));
    this.latest = this.histories.flatMap((lives) => lives.at(-1)?.latest ?? []);
    this.selection = new CaptureSelection(filter, this.kinds, this.latest);
    const rows = pieces.filter((piece) => piece.type === 'event-row');
    const { events, ambiguous } = placeRows(rows, this.latest);
    this.agedEvents = events;
    this.ambiguousRows = ambiguous;
  }

  /** CRDs come first and Events last, so that each finds what it speaks of. */
  *objects(at: () => Time): Generator<Observation> {
    const rank = (lives: Life[]): number => {
      const kind = lives[0]?.latest.kind;
      return Number(kind === 'Event') - Number(kind === 'CustomResourceDefinition');
    };
    for (const lives of this.histories.toSorted((a, b) => rank(a) - rank(b))) {
      for (const [index, { revisions, latest, deleted }] of lives.entries()) {
        const supporting = !this.selection.has(latest);
        const unselected = supporting && !this.selection.isServedBy(latest);
        for (const object of revisions) yield { type: 'object', object, supporting, unselected };

        const successor = lives[index + 1]?.latest.metadata;
        if (!deleted && !successor) continue;
        const goneAt = parseTime(successor?.creationTimestamp ?? latest.metadata.deletionTimestamp);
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
    if (isTrimmed(path, list) || (selected && !whole)) return [];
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

  private refusalCoverage(
    { group, plural, namespace, name, why }: RefusalPiece,
    at: Time,
  ): Observation[] {
    const known = this.kinds.withPlural(group, plural);
    if (!known) return [];
    const { kind } = known;
    if (name === undefined) {
      return [
        {
          type: 'coverage',
          group,
          kind,
          namespace,
          state: 'forbidden',
          selected: this.selection.hasKind(known),
          at,
          why,
        },
      ];
    }
    const key = { group, kind, namespace: known.namespaced ? namespace : '', name };
    const isHeld = this.latest.some(
      (object) => object.kind === kind && object.metadata.name === name,
    );
    return isHeld ? [] : [{ type: 'gone', key, at }];
  }
}
