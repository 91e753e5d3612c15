import { lastTouchedAt } from '@/lib/evidence/facts';
import type { Facts } from '@/lib/evidence/facts';
import { firstPast, nextPast } from '@/lib/evidence/past';
import { diffSpec, digestSpec, sameDigest } from '@/lib/evidence/spec-digest';
import { changedWrites, writerAmong } from '@/lib/evidence/writes';
import type { Write } from '@/lib/evidence/writes';
import { NONE } from '@/lib/model/compact';
import { latest } from '@/lib/model/extremes';
import type { Writer } from '@/lib/model/history';
import type { KubeObject } from '@/lib/model/kube';
import type { ObjectSeen } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { KindProfile } from '@/lib/profiles/schema';
import type { ObjectState } from '@/lib/rules/context';
import { listed } from '@/lib/text/wording';
import type { RecalledResource } from '../batch';
import { recalledPast } from './memory';
import type { Resource, UnsentRevision } from './object-index';

/** One revision of an object, as it has just been read. */
export interface Reading {
  body: KubeObject;
  facts: Facts;
  profile: KindProfile;
  /** When its change was watched. */
  watchedAt?: Time;
  /** When it was listed. A capture does not say. */
  listedAt?: Time;
  audit?: ObjectSeen['audit'];
  isLast?: boolean;
}

export const timeOf = ({ watchedAt, listedAt, facts }: Reading): Time =>
  watchedAt ?? listedAt ?? lastTouchedAt(facts) ?? 0;

export function firstState(reading: Reading, recalled?: RecalledResource): ObjectState {
  const { body, facts, listedAt } = reading;
  const fresh = firstPast(facts, listedAt === undefined ? undefined : timeOf(reading));
  const now = { resourceVersion: body.metadata.resourceVersion, state: facts.status.state };
  return { facts, past: recalled ? recalledPast(recalled, now, fresh) : fresh };
}

export function newResource(
  given: Pick<Resource, 'id' | 'object' | 'controllerKind' | 'recalled'>,
  reading: Reading,
): Resource {
  const { id, object, controllerKind, recalled } = given;
  return {
    id,
    object,
    state: firstState(reading, recalled),
    profile: reading.profile,
    references: NONE,
    implied: NONE,
    inventory: NONE,
    spec: reading.isLast ? undefined : digestSpec(reading.body.spec),
    controllerKind,
    revisedAt: timeOf(reading),
    revisionCount: 1,
    unsent: NONE,
    unchecked: undefined,
    recalled,
  };
}

/** The next state of an object that is only evidence for others. */
export function nextState(before: ObjectState, reading: Reading): ObjectState {
  const { facts } = reading;
  const writer: Writer = { certainty: 'unknown' };
  const step = { before: before.facts, after: facts, at: timeOf(reading), writer, changes: [] };
  return { facts, past: nextPast(before.past, step) };
}

/** A change that was not watched is dated by its write in `managedFields`, and not by our seeing it. */
function writeTime(reading: Reading, writes: Write[], notBefore: Time): Time {
  const seenAt = timeOf(reading);
  const isListed = reading.watchedAt === undefined && reading.listedAt !== undefined;
  const writtenAt = isListed ? latest(writes.map(({ at }) => at)) : undefined;
  return Math.max(
    notBefore,
    writtenAt !== undefined && writtenAt >= notBefore ? Math.min(writtenAt, seenAt) : seenAt,
  );
}

/** An audit log knows the program even where `managedFields` do not, as when a field is removed. */
function withAuditedManager(writer: Writer, { audit }: Reading): Writer {
  const isKnown = writer.certainty === 'observed' || audit?.manager === undefined;
  return isKnown ? writer : { name: audit.manager, certainty: 'observed' };
}

/** Rules go by the program alone, so only the history names the user. */
function withAuditedUser(writer: Writer, { audit }: Reading): Writer {
  if (audit?.user === undefined) return writer;
  // The store relies on this form, to leave the user out for readers who may not know them.
  const program = writer.name?.replace(/[()]/g, '') ?? 'unknown program';
  return { name: `${audit.user} (${program})`, certainty: 'observed' };
}

/** Changes that were not watched arrive as one revision, so its history names all who made them. */
function withOtherWriters(writer: Writer, writes: Write[], isEdit: boolean): Writer {
  const editors = writes.filter(({ status }) => !status);
  const named = isEdit && editors.length > 0 ? editors : writes;
  const names = new Set(
    named.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0)).map(({ manager }) => manager),
  );
  return writer.name !== undefined && names.size > 1
    ? { name: listed([...names]), certainty: 'inferred' }
    : writer;
}

/** The revision in which a resource is first seen, unless the store already has it. */
export function firstRevision({ state, recalled }: Resource, reading: Reading): UnsentRevision[] {
  const { body, facts, watchedAt } = reading;
  const { resourceVersion } = body.metadata;
  if (resourceVersion !== undefined && recalled?.resourceVersion === resourceVersion) return [];

  const seenAt = timeOf(reading);
  const spans = recalled?.openSpans ?? [];
  const generation = spans.find(({ kind }) => kind === 'generation');
  const edits = facts.writes.filter(({ spec, at = 0 }) => spec && at > (generation?.from ?? 0));
  // Removing a field leaves no write. Such an edit has no known writer, and no known time.
  const wasEdited = generation && generation.status !== String(facts.generation);
  const pureEdits = edits.filter(({ status }) => !status);
  const editWrites = pureEdits.length > 0 ? pureEdits : edits;
  const writes = wasEdited ? editWrites : facts.writes;
  const { name } = writerAmong(writes);
  const certainty = watchedAt === undefined ? 'inferred' : 'observed';
  const owner: Writer = name === undefined ? { certainty: 'unknown' } : { name, certainty };
  const lastKnownAt = latest(spans.map(({ from }) => from));
  const missedSince = recalled?.changedAt ?? lastKnownAt ?? Infinity;
  const missed = facts.writes.filter(({ at = 0 }) => at > missedSince);
  const writers = withOtherWriters(owner, missed, Boolean(wasEdited));
  const writer = withAuditedUser(withAuditedManager(writers, reading), reading);
  const writtenAt = lastKnownAt === undefined ? seenAt : writeTime(reading, writes, lastKnownAt);
  return [{ body, state, writer, writtenAt, seenAt, watched: watchedAt !== undefined }];
}

/** Moves a resource on to a new revision, and returns that for its history. */
export function revise(resource: Resource, reading: Reading, now: Time): UnsentRevision {
  const { body, facts } = reading;
  const before = resource.state;
  const spec = digestSpec(body.spec);
  const { spec: earlier = spec } = resource;
  const changes = sameDigest(spec, earlier) ? [] : diffSpec(earlier, body.spec);
  const changed = changedWrites(before.facts.writes, facts.writes);
  const writes = changes.length > 0 ? changed.filter((write) => write.spec) : changed;
  const writer = withAuditedManager(writerAmong(writes), reading);

  const watched = reading.watchedAt !== undefined;
  const at = Math.max(timeOf(reading), resource.revisedAt);
  const writtenAt = writeTime(reading, writes, resource.revisedAt);
  const past = nextPast(before.past, { before: before.facts, after: facts, at, writer, changes });
  // A captured revision with no time of its own may be as recent as the capture.
  const isUndated = !watched && at === resource.revisedAt;
  const hasAdvanced =
    past.advancedAt !== undefined && past.progressSeen !== before.past.progressSeen;
  const { state: reported, claim } = facts.status;
  const hasLeftReady =
    before.facts.status.state === 'ready' && reported === 'progressing' && !claim.since;
  if (isUndated && (hasAdvanced || hasLeftReady)) {
    past.advancedAt = now;
    past.advancedAfter = at;
  }

  const state = { facts, past };
  resource.object.state = state;
  Object.assign(resource, {
    state,
    spec,
    revisedAt: at,
    revisionCount: resource.revisionCount + 1,
  });
  const writers =
    watched || reading.audit ? writer : withOtherWriters(writer, changed, changes.length > 0);
  return { body, state, writer: withAuditedUser(writers, reading), writtenAt, seenAt: at, watched };
}
