import { isServiceAccount } from '@/lib/evidence/audit';
import { groupBy } from '@/lib/model/group-by';
import { keyOf, keyText } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import type { ObjectGone } from '@/lib/model/observation';
import { resourceName } from '@/lib/model/selection';
import { SECOND, formatTime, parseTime } from '@/lib/model/time';
import type { Unchecked } from '@/lib/model/verdict';
import { counted } from '@/lib/text/wording';
import type { FileContents } from '../file-contents';
import type { HeldObject } from '../held-object';
import { nameOfKind } from '../known-kinds';
import type { KnownKinds } from '../known-kinds';
import { commandToGet } from '../partial-objects';
import { REFERENCED, byTime, kindIn } from './audit-log';
import type { AuditLog, AuditedName, LoggedWrite } from './audit-log';
import { replay } from './replay';

const NO_BODIES = 'the audit log has no bodies for it, as at the Metadata level';
const REBUILT: Unchecked = {
  what: 'defaults and changes by webhooks',
  why: 'the audit log has only requests for it, as at the Request level',
};
const CUT: Unchecked = {
  what: 'its oldest changes',
  why: 'the audit log has more writes than are kept, so the oldest were left out',
};

/** A refusal counts until that part of the object is written after all. */
function lastingRefusals(writes: LoggedWrite[]): LoggedWrite[] {
  const partOf = ({ isStatus, user }: LoggedWrite): string => (isStatus ? '' : user);
  const mendedAt = new Map<string, number>();
  for (const [index, write] of writes.entries()) {
    if (!write.refusal && write.verb === 'create') mendedAt.set('', index);
    if (!write.refusal) mendedAt.set(partOf(write), index);
  }
  return writes.filter((write, index) => {
    // A person's edit that was refused is no fault of a controller's.
    const isOfController = write.isStatus || isServiceAccount(write.user);
    return write.refusal && isOfController && index > (mendedAt.get(partOf(write)) ?? -1);
  });
}

/** Lays the writes of an audit log over the objects that the rest of the capture holds. */
export class AuditedObjects {
  /** The deletions of objects that were never seen. */
  readonly deletions: ObjectGone[] = [];
  private readonly dumped: Map<string, HeldObject[]>;
  private readonly hasDumpedResources: boolean;
  private readonly levels = { RequestResponse: 0, Request: 0, Metadata: 0 };

  constructor(
    private readonly log: AuditLog,
    private readonly file: FileContents,
    objects: HeldObject[],
    private readonly kinds: KnownKinds,
  ) {
    this.dumped = groupBy(objects, ({ key }) => keyText(key));
    this.hasDumpedResources = objects.some(({ key }) => kinds.isCustom(key));
    // Those with bodies go first, because they tell the kinds of the others.
    const hasBody = ({ writes }: AuditedName): number => Number(writes.some(({ body }) => body));
    const names = [...log.names.values()].sort((a, b) => hasBody(b) - hasBody(a));
    log.names.clear();
    for (const audited of names) this.add(audited, audited.writes.splice(0));
  }

  /** Says what the log covers, and at which levels. */
  get notices(): string[] {
    const { from, to, clusters } = this.log;
    const [start, end] = [from, to].map((time) => formatTime(time - (time % SECOND)));
    const levels = Object.entries(this.levels).flatMap(([level, count]) =>
      count > 0 ? `${counted(count, 'write')} at the ${level} level` : [],
    );
    const covers = `The audit log runs from ${start} to ${end}. Of resources, it gave ${levels.join(' and ') || 'no write'}. What was not written in that time is not in it.`;
    const [kept, ...others] = clusters;
    const mixed = `The audit log is of several clusters. Only ${kept} was read, and not ${others.join(', ')}.`;
    return others.length > 0 ? [covers, mixed] : [covers];
  }

  private add(audited: AuditedName, found: LoggedWrite[]): void {
    const sweep = this.log.sweeps.get(kindIn(audited));
    const distinct = new Map(found.map((write) => [write.id ?? write, write]));
    const isSwept = sweep && found.some(({ at }) => at < sweep.at);
    const writes = [...distinct.values(), ...(isSwept ? [sweep] : [])].sort(byTime);
    const succeeded = writes.filter(({ refusal }) => !refusal);
    const { revisions, isRebuilt } = replay(audited, succeeded);
    const held = revisions.map((revision) => this.file.hold(revision));
    for (const object of held) this.kinds.learn(object);

    const key = revisions[0] ? keyOf(revisions[0].object) : this.keyOf(audited);
    const refusals = lastingRefusals(writes);
    const latest = held.at(-1) ?? this.withoutBodies(audited, key, succeeded, refusals.length > 0);
    if (audited.isEvidence || !latest) return;

    for (const { body, isRequest, verb } of succeeded) {
      if (body) this.levels[isRequest ? 'Request' : 'RequestResponse']++;
      else if (verb !== 'delete') this.levels.Metadata++;
    }
    const isBlind = succeeded.some(({ body, verb }) => !body && verb !== 'delete');
    const lacks = [
      ...(isBlind && !latest.notes.unchecked
        ? [{ what: 'what its writes changed', why: NO_BODIES }]
        : []),
      ...(isRebuilt ? [REBUILT] : []),
      ...(audited.isCut ? [CUT] : []),
    ];
    latest.notes.unchecked = [...(latest.notes.unchecked ?? []), ...lacks];
    let current = 0;
    for (const { id, body, isRequest, ...write } of [...succeeded, ...refusals].sort(byTime)) {
      while ((held[current + 1]?.notes.recorded?.at ?? Infinity) <= write.at) current++;
      ((held[current] ?? latest).notes.writes ??= []).push({ type: 'write', key, ...write });
    }
  }

  private keyOf({ group, plural, namespace, name }: AuditedName): ObjectKey {
    const kind = this.kinds.withPlural(group, plural)?.kind ?? nameOfKind(plural);
    return { group, kind, namespace, name };
  }

  /** Finds the object in the dump, or else makes one that is no more than its name. */
  private withoutBodies(
    audited: AuditedName,
    key: ObjectKey,
    writes: LoggedWrite[],
    isRefused: boolean,
  ): HeldObject | undefined {
    const last = writes.at(-1);
    const deletion = last?.verb === 'delete' ? { at: last.at } : undefined;
    const dumped = this.dumped.get(keyText(key))?.at(-1);
    if (dumped) {
      // Unless it is still deleting or was made again, the dump is older than the deletion.
      const { creationTimestamp, deletionTimestamp, finalizers } = dumped.read().metadata;
      const isOlder = (parseTime(creationTimestamp) ?? Infinity) < (deletion?.at ?? 0) - SECOND;
      if (isOlder && !deletionTimestamp && !finalizers?.length) dumped.notes.deletion = deletion;
      return dumped;
    }
    // A deleted Secret is made too, because the engine dates only the loss of what it has seen.
    const isWanted = audited.isEvidence
      ? REFERENCED.test(audited.plural)
      : this.kinds.isCustom(key) && (isRefused || !this.hasDumpedResources);
    if (!isWanted) {
      if (audited.isEvidence && deletion) this.deletions.push({ type: 'gone', key, ...deletion });
      return undefined;
    }

    const { group, kind, namespace, name } = key;
    const apiVersion = [group, audited.version].filter(Boolean).join('/');
    const created = writes.findLast(({ verb }) => verb === 'create');
    const creationTimestamp = created && formatTime(created.at);
    const metadata = { name, namespace: namespace || undefined, creationTimestamp };
    const command = commandToGet({ kind: resourceName(audited), namespace, name });
    const object = this.file.hold({
      type: 'object',
      object: { apiVersion, kind, metadata },
      savedSingly: true,
      unchecked: [{ what: 'status', why: NO_BODIES, command }],
      recorded: { at: (created ?? writes[0])?.at, audit: { user: created?.user } },
      deletion,
    });
    this.kinds.learn(object);
    return object;
  }
}
