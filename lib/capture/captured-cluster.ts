// A capture is read in three steps. TextSplitter cuts each file into sections, whose readers return
// pieces: objects, rows of tables, refusals. CapturedCluster then puts the pieces of one cluster
// together, and turns them into the observations that a live cluster would have given. Logs are
// read last, straight into the engine. Nothing here does I/O: server/sources/capture does that.
import { asNumber } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { keyText, toKubeObject } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import type { ObjectSeen, Observation } from '@/lib/model/observation';
import { SECOND, formatTime, parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Unchecked } from '@/lib/model/verdict';
import { counted, listed } from '@/lib/text/wording';
import { placeRows, toEvent } from './aged-events';
import type { AgedEvent } from './aged-events';
import { AuditedObjects } from './audit/audited-objects';
import { CaptureSelection } from './capture-selection';
import type { CaptureFilter } from './capture-selection';
import type { FileContents } from './file-contents';
import { fragmentOf } from './fragments';
import type { HeldObject } from './held-object';
import { historiesOf } from './histories';
import type { Life } from './histories';
import { KnownKinds, isBareCrd } from './known-kinds';
import { isInObjectTree, pickingToolOf } from './layout';
import type { PickingTool } from './layout';
import { listingsOf } from './listings';
import type { Listing } from './listings';
import { PartialObjects } from './partial-objects';
import type { Piece } from './piece';

const CUT_SHORT: Unchecked = {
  what: 'the rest of the capture',
  why: 'an archive is cut short, so evidence may be lacking',
};

export class CapturedCluster {
  readonly isEmpty: boolean;
  readonly agedEvents: AgedEvent[];
  /** When the last entry of an audit log was written. */
  auditedUntil: Time | undefined;
  /** By a file's path, the one API group of its resources. A log beside them is their controller's. */
  readonly groupsOfFiles = new Map<string, string>();
  private readonly kinds = new KnownKinds();
  private readonly tool: PickingTool | undefined;
  private readonly isCut: boolean;
  private readonly histories: (readonly Life[])[];
  private readonly selection: CaptureSelection;
  private readonly listings: Listing[];
  private deletions: Observation[] = [];
  private silentRows = new Map<HeldObject, number>();
  /** Those rows as they were given, until it is known when they were made. */
  private readonly undated: { seen: ObjectSeen; age: number }[] = [];

  /** Keeps none of the files, so that each object can be freed as the engine takes it. */
  constructor(
    files: FileContents[],
    filter: CaptureFilter,
    private readonly warn: (text: string) => void,
  ) {
    const { kinds } = this;
    const tool = pickingToolOf(files.map(({ path }) => path));
    for (const { objects } of files) for (const object of objects) kinds.learn(object);
    // A tool's bundle has the whole objects, and its tables and other JSON add only noise.
    const isBundle = files.some(({ path }) => isInObjectTree(path));
    this.completeKindless(files, isBundle);
    if (!isBundle) this.completePartial(files);
    this.replayAuditLogs(files);

    this.histories = historiesOf(files.flatMap(({ objects }) => objects));
    const objects = this.histories.flatMap((lives) => lives.at(-1)?.latest ?? []);
    const selection = new CaptureSelection(filter, kinds, objects);
    this.agedEvents = placeRows(
      files.flatMap((file) => file.ofType('event-row')),
      objects,
      warn,
    );
    this.listings = listingsOf(files, { kinds, selection, tool, objects, warn });
    for (const file of isBundle ? [] : files) {
      const custom = file.objects.filter(({ key }) => kinds.isCustom(key));
      const [group, another] = new Set(custom.map(({ key }) => key.group));
      if (group !== undefined && another === undefined) this.groupsOfFiles.set(file.path, group);
    }
    this.tool = tool;
    this.selection = selection;
    this.isEmpty = objects.length === 0;
    this.isCut = files.some((file) => file.isInCutArchive);
  }

  /** A line for each object that tells this capture from any other. */
  versions(): string[] {
    return this.histories
      .flatMap((lives) => lives.at(-1)?.latest ?? [])
      .map(({ key, uid, resourceVersion }) => `${keyText(key)} ${uid} ${resourceVersion}`);
  }

  /** Gives each object once. Kinds and CRDs come first and Events last, after what they speak of. */
  *objects(at: () => Time): Generator<Observation> {
    const rank = (lives: readonly Life[]): number => {
      const kind = lives[0]?.latest.key.kind;
      return Number(kind === 'Event') - Number(kind === 'CustomResourceDefinition');
    };
    for (const kind of this.kinds.withoutCrd) yield { type: 'kind', kind };
    const left = this.histories.sort((a, b) => rank(a) - rank(b)).reverse();
    for (let lives = left.pop(); lives; lives = left.pop()) {
      for (const [index, life] of lives.entries()) yield* this.story(life, lives[index + 1], at);
    }
    yield* this.deletions;
  }

  /** What had to wait until it was known when the capture was taken: the ages in tables. */
  dated(taken: Time): Observation[] {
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
    return this.listings.map((listing) => ({ ...listing, at }));
  }

  private *story(
    { revisions, latest, copies }: Life,
    next: Life | undefined,
    at: () => Time,
  ): Generator<Observation> {
    const last = latest.read();
    const supporting = !this.selection.has(last);
    const unselected = supporting && !this.selection.isServedBy(last);
    const savedSingly = copies.every((copy) => this.isSavedSingly(copy));
    for (const revision of revisions) {
      const object = revision === latest ? last : revision.read();
      const { unchecked: own, recorded } = revision.notes;
      const unchecked = this.isCut ? [...(own ?? []), CUT_SHORT] : own;
      const seen: ObjectSeen = {
        type: 'object',
        object,
        supporting,
        unselected,
        savedSingly,
        isLast: revision === latest,
        unchecked,
        ...recorded,
      };
      const age = object.metadata.creationTimestamp ? undefined : this.silentRows.get(revision);
      if (age !== undefined) this.undated.push({ seen, age });
      yield seen;
    }
    for (const { notes } of copies) yield* notes.writes ?? [];

    const deletion = copies.findLast(({ notes }) => notes.deletion)?.notes.deletion;
    if (!next && !deletion) return;
    const replacedAt = parseTime(next?.latest.read().metadata.creationTimestamp);
    const goneAt = deletion?.at ?? replacedAt ?? deletionAskedAt(last) ?? at();
    // With no uid, it says that nothing has this name any more, so those who name it miss it.
    const uid = next ? latest.uid : undefined;
    const gone = { type: 'gone', key: latest.key, uid, at: goneAt } as const;
    // The engine keeps the time of a deletion only if it has met a resource that names the object.
    if (supporting && !next) this.deletions.push(gone);
    else yield gone;
  }

  /** must-gather follows references one object at a time, and Insights keeps only a sample. */
  private isSavedSingly({ notes: { list, savedSingly } }: HeldObject): boolean {
    if (savedSingly || this.tool === 'insights') return true;
    return list ? !list.whole : this.tool === 'must-gather' || this.isCut;
  }

  private completeKindless(files: FileContents[], isBundle: boolean): void {
    const paths = new Set<string>();
    // CRDs go first, because one of them may be what tells another object's kind.
    for (const takesCrds of [true, false]) {
      for (const file of files) {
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
    const count = counted(paths.size, 'file');
    this.warn(`objects with no kind were left out of ${count}: ${listed([...paths])}`);
  }

  private replayAuditLogs(files: FileContents[]): void {
    for (const [log, file] of new Map(files.map((each) => [each.audit, each]))) {
      if (!log) continue;
      const objects = files.flatMap((each) => each.objects);
      const { deletions, notices } = new AuditedObjects(log, file, objects, this.kinds);
      this.deletions = this.deletions.concat(deletions);
      this.auditedUntil = Math.max(this.auditedUntil ?? 0, log.to);
      notices.forEach(this.warn);
    }
  }

  private completePartial(files: FileContents[]): void {
    const isPart = ({ type }: Piece): boolean => type === 'partial' || type === 'event-row';
    if (!files.some(({ pieces }) => pieces.some(isPart))) return;
    const objects = new PartialObjects(
      files.flatMap((file) => file.objects),
      this.kinds,
      this.warn,
    );
    for (const file of files) for (const part of file.ofType('partial')) objects.add(part, file);
    this.silentRows = objects.silentRows;
    if (objects.hasCustom) return;
    for (const file of files)
      for (const row of file.ofType('event-row')) objects.addSubjectOf(row, file);
  }
}

/** A `deletionTimestamp` is the end of the grace period, which may be days after the capture. */
function deletionAskedAt({ metadata }: KubeObject): Time | undefined {
  const deadline = parseTime(metadata.deletionTimestamp);
  return deadline && deadline - (asNumber(metadata.deletionGracePeriodSeconds) ?? 0) * SECOND;
}
