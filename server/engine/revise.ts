import { firstPast, nextPast } from '@/lib/evidence/past';
import { diffSpec, digestSpec, sameDigest } from '@/lib/evidence/spec-digest';
import { changedWrites, writerAmong } from '@/lib/evidence/writes';
import type { LaneReading, Writer } from '@/lib/model/history';
import { recordLanes } from '@/lib/timeline/spans';
import type { RecalledResource } from './batch';
import { stateLanes } from './lanes';
import { memoryOf, recalledPast } from './memory';
import { changeOf } from './resource';
import type { Resource, State } from './resource';
import type { Sighting } from './sighting';
import type { World } from './world';

const NO_LANES: LaneReading[] = [];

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
  const lanes = stateLanes(resource.state);
  facts.status.lanes = NO_LANES;
  change.spans.push(...recordLanes(resource, lanes, moment, (span) => span.kind !== 'reference'));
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
  changeOf(resource).memory = memoryOf(past);
}
