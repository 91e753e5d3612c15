// A capture is read in three steps. TextSplitter cuts each file into sections, whose readers return
// pieces: objects, rows of tables, refusals. CapturedCluster then puts the pieces of one cluster
// together, and turns them into the observations that a live cluster would have given. Logs are
// read last, straight into the engine. Nothing here does I/O: server/sources/capture does that.
import { groupBy } from '@/lib/model/group-by';
import { asNumber } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { groupOf, keyText, kindName, toKubeObject } from '@/lib/model/kube';
import type { GroupKind, KubeObject, ObjectKey } from '@/lib/model/kube';
import type { ObjectSeen, Observation } from '@/lib/model/observation';
import { SECOND, formatTime, parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { placeRows, toEvent } from './aged-events';
import type { AgedEvent } from './aged-events';
import { AuditedObjects } from './audit/audited-objects';
import { CaptureSelection } from './capture-selection';
import type { CaptureFilter } from './capture-selection';
import type { FileContents } from './file-contents';
import type { HeldObject } from './held-object';
import { historiesOf } from './histories';
import type { Life } from './histories';
import { KnownKinds, isBareCrd } from './known-kinds';
import { isInObjectTree, listedNamespaceOf, pickingToolOf } from './layout';
import type { PickingTool } from './layout';
import { PartialObjects } from './partial-objects';
import { fragmentOf } from './fragments';
import { counted, listed } from '@/lib/text/wording';
import type { ListPiece, Piece, RefusalPiece } from './piece';

type Warn = (text: string) => void;

export class CapturedCluster {
  readonly latest: HeldObject[];
  readonly agedEvents: AgedEvent[];
  /** When the last entry of an audit log was written. */
  auditedUntil: Time | undefined;
  private deletions: Observation[] = [];
  private silentRows = new Map<HeldObject, number>();
  /** Those rows as they were given, until it is known when they were made. */
  private readonly undated: { seen: ObjectSeen; age: number }[] = [];
  private readonly tool: PickingTool | undefined;
  private readonly kinds = new KnownKinds();
  private readonly histories: Life[][];
  private readonly selection: CaptureSelection;

  constructor(
    private readonly files: FileContents[],
    filter: CaptureFilter,
    private readonly warn: Warn,
  ) {
    this.tool = pickingToolOf(files.map(({ path }) => path));
    for (const { objects } of files) for (const object of objects) this.kinds.learn(object);
    // A tool's bundle has the whole objects, and its tables and other JSON add only noise.
    const isBundle = files.some(({ path }) => isInObjectTree(path));
    this.completeKindless(isBundle);
    if (!isBundle) this.completePartial();
    this.replayAuditLogs();
    this.histories = historiesOf(files.flatMap(({ objects }) => objects));
    this.latest = this.histories.flatMap((lives) => lives.at(-1)?.latest ?? []);
    this.selection = new CaptureSelection(filter, this.kinds, this.latest);
    const rows = files.flatMap((file) => file.ofType('event-row'));
    this.agedEvents = placeRows(rows, this.latest, warn);
  }

  /** Gives each object once. Kinds and CRDs come first and Events last, after what they speak of. */
  *objects(at: () => Time): Generator<Observation> {
    const rank = (lives: Life[]): number => {
      const kind = lives[0]?.latest.key.kind;
      return Number(kind === 'Event') - Number(kind === 'CustomResourceDefinition');
    };
    for (const kind of this.kinds.withoutCrd) yield { type: 'kind', kind };
    for (const lives of this.histories.sort((a, b) => rank(a) - rank(b))) {
      for (const [index, { revisions, latest, copies }] of lives.entries()) {
        const last = latest.take();
        const supporting = !this.selection.has(last);
        const unselected = supporting && !this.selection.isServedBy(last);
        const savedSingly = copies.every((copy) => this.isSavedSingly(copy));
        for (const revision of revisions) {
          const object = revision === latest ? last : revision.take();
          const { unchecked, recorded } = revision.notes;
          const seen = { object, supporting, unselected, savedSingly, unchecked, ...recorded };
          const age = object.metadata.creationTimestamp ? undefined : this.silentRows.get(revision);
          if (age !== undefined) this.undated.push({ seen: { type: 'object', ...seen }, age });
          yield { type: 'object', ...seen };
        }
        for (const { notes } of copies) yield* notes.writes ?? [];

        const successor = lives[index + 1]?.latest.read().metadata;
        const deletion = copies.findLast(({ notes }) => notes.deletion)?.notes.deletion;
        if (!successor && !deletion) continue;
        const goneAt =
          deletion?.at ?? parseTime(successor?.creationTimestamp) ?? deletionAskedAt(last);
        yield {
          type: 'gone',
          key: latest.key,
          uid: latest.uid,
          at: goneAt ?? at(),
        };
      }
    }
    yield* this.deletions;
  }

  /** Whoever pastes a log beside the resources of one API group means it as their controller's. */
  onlyGroupIn(path: string): string | undefined {
    const objects = this.files.find((file) => file.path === path)?.objects ?? [];
    const custom = objects.filter(({ key }) => this.kinds.isCustom(key));
    const [group, another] = new Set(custom.map(({ key }) => key.group));
    return another === undefined ? group : undefined;
  }

  /** What tables give as ages, once it is known when the capture was taken. */
  dated(taken: Time): ObjectSeen[] {
    const rows = this.undated.map(({ seen, age }) => {
      const metadata = { ...seen.object.metadata, creationTimestamp: formatTime(taken - age) };
      return { ...seen, object: { ...seen.object, metadata } };
    });
    const events = this.agedEvents.map((event, index): ObjectSeen => {
      return { type: 'object', object: toEvent(event, index, taken), supporting: true };
    });
    return [...rows, ...events];
  }

  coverage(at: Time): Observation[] {
    const all = this.files.flatMap((file) => {
      const itemsOf = groupBy(file.objects, ({ notes }) => notes.list);
      return [
        ...file
          .ofType('list')
          .flatMap((list) => this.listCoverage(list, itemsOf.get(list) ?? [], file.path, at)),
        ...file.ofType('refusal').flatMap((refusal) => this.refusalCoverage(refusal, at)),
      ];
    });
    // Last, so that one whole list outweighs another that is broken.
    const isListed = (item: Observation): number =>
      Number(item.type === 'coverage' && item.state === 'listed');
    return all.sort((a, b) => isListed(a) - isListed(b));
  }

  /** must-gather follows references one object at a time, and Insights keeps only a sample. */
  private isSavedSingly({ notes: { list, savedSingly } }: HeldObject): boolean {
    if (savedSingly || this.tool === 'insights') return true;
    return list ? !list.whole : this.tool === 'must-gather';
  }

  private completeKindless(isBundle: boolean): void {
    const paths = new Set<string>();
    // CRDs go first, because one of them may be what tells another object's kind.
    for (const takesCrds of [true, false]) {
      for (const file of this.files) {
        for (const { json, list } of file.ofType('kindless')) {
          const value = JSON.parse(json) as JsonObject & { metadata: { name: string } };
          if (isBareCrd(value) !== takesCrds) continue;
          const object = toKubeObject(value, list?.of) ?? this.kinds.complete(value);
          const fragment = object || isBundle ? undefined : fragmentOf(value);
          if (object) this.kinds.learn(file.hold({ type: 'object', object, list }));
          else if (fragment) file.add(fragment);
          else paths.add(file.path);
        }
      }
    }
    if (paths.size === 0) return;
    const files = counted(paths.size, 'file');
    this.warn(`objects with no kind were left out of ${files}: ${listed([...paths])}`);
  }

  private replayAuditLogs(): void {
    for (const [log, file] of new Map(this.files.map((each) => [each.audit, each]))) {
      if (!log) continue;
      const objects = this.files.flatMap((each) => each.objects);
      const { deletions, notices } = new AuditedObjects(log, file, objects, this.kinds);
      this.deletions = this.deletions.concat(deletions);
      this.auditedUntil = Math.max(this.auditedUntil ?? 0, log.to);
      notices.forEach(this.warn);
    }
  }

  private completePartial(): void {
    const { files, kinds } = this;
    const isPart = ({ type }: Piece): boolean => type === 'partial' || type === 'event-row';
    if (!files.some(({ pieces }) => pieces.some(isPart))) return;
    const objects = new PartialObjects(
      files.flatMap((file) => file.objects),
      kinds,
      this.warn,
    );
    for (const file of files) for (const part of file.ofType('partial')) objects.add(part, file);
    this.silentRows = objects.silentRows;
    if (objects.hasCustom) return;
    for (const file of files)
      for (const row of file.ofType('event-row')) objects.addSubjectOf(row, file);
  }

  private listCoverage(
    list: ListPiece,
    items: HeldObject[],
    path: string,
    at: Time,
  ): Observation[] {
    // A plain List may be any handful of objects, so it says nothing unless it is broken.
    if (this.tool === 'insights' || (list.whole && !list.of)) return [];
    const places = groupBy(
      items.map(({ key }): Omit<ObjectKey, 'name'> => key),
      (key) => `${kindName(key)} ${key.namespace}`,
    );
    const asked = [...places.values()].flatMap((keys) => keys.slice(0, 1));
    if (list.of && items.length === 0) {
      const { apiVersion, kind } = list.of;
      asked.push({ group: groupOf(apiVersion), kind, namespace: listedNamespaceOf(path) ?? '' });
    }

    const state = list.whole ? 'listed' : 'failing';
    const why = list.whole ? undefined : `the list in ${path} is not whole`;
    return asked.flatMap(({ group, kind, namespace: place }): Observation[] => {
      const selected = this.selection.hasKind({ group, kind });
      const isClusterScoped = this.kinds.get({ group, kind })?.namespaced === false;
      // An empty namespace would stand for all of them.
      if (
        (!place && !isClusterScoped) ||
        (selected && !list.whole) ||
        this.isTrimmed({ group, kind })
      )
        return [];
      const namespace = isClusterScoped ? '' : place;
      return [{ type: 'coverage', group, kind, namespace, state, selected, at, why }];
    });
  }

  /** must-gather lists only the CRDs that it was led to. */
  private isTrimmed({ kind }: GroupKind): boolean {
    return this.tool === 'must-gather' && kind === 'CustomResourceDefinition';
  }

  private refusalCoverage(refusal: RefusalPiece, at: Time): Observation[] {
    const { group, plural, name, why } = refusal;
    const known = this.kinds.withPlural(group, plural);
    const namespace = known?.namespaced === false ? '' : refusal.namespace;
    if (!known || namespace === undefined) {
      const lack = known ? 'a command with -n above it' : 'the CRD of that kind';
      if (name !== undefined) this.warn(`${why}: this is of no use without ${lack}`);
      return [];
    }
    const { kind } = known;
    if (name === undefined) {
      const selected = this.selection.hasKind(known);
      return [{ type: 'coverage', group, kind, namespace, state: 'forbidden', selected, at, why }];
    }
    const key = { group, kind, namespace, name };
    const isHeld = this.latest.some((object) => keyText(object.key) === keyText(key));
    return isHeld ? [] : [{ type: 'gone', key, at }];
  }
}

/** A `deletionTimestamp` is the end of the grace period, which may be days after the capture. */
function deletionAskedAt({ metadata }: KubeObject): Time | undefined {
  const deadline = parseTime(metadata.deletionTimestamp);
  return deadline && deadline - (asNumber(metadata.deletionGracePeriodSeconds) ?? 0) * SECOND;
}
