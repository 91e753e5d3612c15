import { lastTouchedAt, readFacts } from '@/lib/evidence/facts';
import type { Facts } from '@/lib/evidence/facts';
import { firstPast, nextPast } from '@/lib/evidence/past';
import type { Past } from '@/lib/evidence/past';
import { diffSpec, digestSpec, sameDigest } from '@/lib/evidence/spec-digest';
import { changedWrites, writerAmong } from '@/lib/evidence/writes';
import type { LaneReading, Tone, Writer } from '@/lib/model/history';
import type { JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import type { ReportedState } from '@/lib/model/verdict';
import type { KindProfile } from '@/lib/profiles/schema';
import { recordLanes } from '@/lib/timeline/spans';
import type { RecalledResource } from './batch';
import { changeOf } from './resource';
import type { Resource, State } from './resource';
import { shareFacts } from './shared-text';
import type { World } from './world';

/** One sight of an object. */
export interface Sighting {
  object: KubeObject;
  facts: Facts;
  profile: KindProfile;
  at: Time;
  watched: boolean;
}

const MEMORY_VERSION = 1;
const NO_LANES: LaneReading[] = [];

const TONES: Record<ReportedState, Tone> = {
  ready: 'good',
  progressing: 'busy',
  deleting: 'busy',
  failed: 'bad',
  suspended: 'neutral',
  unknown: 'neutral',
};

/** A captured object is dated by its own timestamps, and a listed one by when it was listed. */
export function sight(
  object: KubeObject,
  profile: KindProfile,
  watchedAt: Time | undefined,
  listedAt: Time | undefined,
): Sighting {
  const facts = readFacts(object, profile);
  shareFacts(facts);
  const at = watchedAt ?? listedAt ?? lastTouchedAt(facts) ?? 0;
  return { object, facts, profile, at, watched: watchedAt !== undefined };
}

/** The state of an object that is only evidence for others. */
export function nextSupportingState(
  before: State | undefined,
  { facts, at }: Sighting,
  isLive: boolean,
): State {
  if (!before) return { facts, past: firstPast(facts, isLive ? at : undefined) };
  const writer: Writer = { certainty: 'unknown' };
  return {
    facts,
    past: nextPast(before.past, { before: before.facts, after: facts, at, writer, changes: [] }),
  };
}

function lanesOf({ facts, past }: State): LaneReading[] {
  const { state, claim, lanes } = facts.status;
  const since = past.sinceIsBound ? undefined : past.stateSince;
  const { reason, message } = claim;
  const reported: LaneReading = {
    kind: 'reported',
    type: 'Reported',
    status: state,
    tone: TONES[state],
    reason,
    message,
    since,
  };
  if (facts.generation === undefined) return [reported, ...lanes];
  const status = String(past.editedGeneration ?? facts.generation);
  const createdAt = facts.generation === 1 ? facts.createdAt : undefined;
  return [
    reported,
    ...lanes,
    { kind: 'generation', type: 'generation', status, tone: 'neutral', since: createdAt },
  ];
}

function recordRevision(
  resource: Resource,
  { object, facts, watched }: Sighting,
  writer: Writer,
): void {
  const at = resource.revisedAt;
  const moment = { at, watched, generation: facts.generation, writer: writer.name };
  const change = changeOf(resource);
  change.revisions.push({ at, body: object, writer });
  // From here on the spans hold what the lanes said.
  const lanes = lanesOf(resource.state);
  facts.status.lanes = NO_LANES;
  change.spans.push(...recordLanes(resource, lanes, moment, (span) => span.kind !== 'reference'));
}

/** What happened while nobody watched is not known, so only what cannot have lapsed is kept. */
function recalledPast(
  { memory, resourceVersion, verdict }: RecalledResource,
  sighting: Sighting,
  fresh: Past,
): Past {
  if (memory?.version !== MEMORY_VERSION) return fresh;
  const past = memory.past as Past;
  if (resourceVersion === sighting.object.metadata.resourceVersion) return past;
  const { state } = sighting.facts.status;
  const { edits, reversals, lapses, resumption, stateSince, sinceIsBound, statusLostAt } = past;
  const sameState =
    state === verdict.reported && fresh.sinceIsBound
      ? { stateSince, sinceIsBound, statusLostAt }
      : {};
  return {
    ...fresh,
    ...sameState,
    edits,
    reversals,
    lapses,
    resumption: state === 'suspended' ? undefined : resumption,
  };
}

export interface Beginning {
  recalled?: RecalledResource;
  isLive: boolean;
  keepsHistory: boolean;
}

export function firstState(sighting: Sighting, { recalled, isLive }: Beginning): State {
  const fresh = firstPast(sighting.facts, isLive ? sighting.at : undefined);
  return {
    facts: sighting.facts,
    past: recalled ? recalledPast(recalled, sighting, fresh) : fresh,
  };
}

export function recordFirstSight(
  resource: Resource,
  sighting: Sighting,
  { recalled, keepsHistory }: Beginning,
): void {
  const { resourceVersion } = sighting.object.metadata;
  const isUnchanged =
    resourceVersion !== undefined && recalled?.resourceVersion === resourceVersion;
  if (!keepsHistory || isUnchanged) return;
  const { name } = writerAmong(sighting.facts.writes);
  const certainty = sighting.watched ? 'observed' : 'inferred';
  recordRevision(
    resource,
    sighting,
    name === undefined ? { certainty: 'unknown' } : { name, certainty },
  );
  if (!recalled) changeOf(resource).goneAt = null;
}

export function revise(
  resource: Resource,
  sighting: Sighting,
  { keepsHistory, now }: Pick<World, 'keepsHistory' | 'now'>,
): void {
  const { object, facts } = sighting;
  const before = resource.state;
  const spec = digestSpec(object.spec);
  const changes = sameDigest(spec, resource.spec) ? [] : diffSpec(resource.spec, object.spec);
  const written = changedWrites(before.facts.writes, facts.writes);
  const writer = writerAmong(changes.length > 0 ? written.filter((write) => write.spec) : written);

  const at = Math.max(sighting.at, resource.revisedAt);
  const past = nextPast(before.past, { before: before.facts, after: facts, at, writer, changes });
  // A captured revision with no time of its own may be as recent as the capture.
  const isUndated = !sighting.watched && at === resource.revisedAt;
  const hasAdvanced =
    past.advancedAt !== undefined && past.progressSeen !== before.past.progressSeen;
  if (isUndated && hasAdvanced) past.advancedAt = now();
  resource.entry.state = resource.state = { facts, past };
  resource.spec = spec;
  resource.revisedAt = at;
  resource.revisions++;
  if (!keepsHistory) return;
  recordRevision(resource, sighting, writer);
  changeOf(resource).memory = { version: MEMORY_VERSION, past: past as JsonObject };
}
