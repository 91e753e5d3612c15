import { earliest } from '@/lib/model/extremes';
import type { LaneReading, Span } from '@/lib/model/history';
import { displayName } from '@/lib/model/kube';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Finding, Link, RuleId } from '@/lib/model/verdict';
import type { CheckedReference, Dossier } from '@/lib/rules/dossier';
import { judge } from '@/lib/rules/judge';
import { recordLanes } from '@/lib/timeline/spans';
import { dossierOf } from './dossier';
import { referenceLane } from './lanes';
import { BEING_READ, RETRY_AFTER } from './lookups';
import { changeOf, setVerdict } from './resource';
import type { Resource } from './resource';
import { uncheckedOf } from './unchecked';
import type { World } from './world';

/** A verdict waits this long for what it names to be read, so that it is stored once and not twice. */
const PATIENCE = 3 * SECOND;

const STUCK_RULES: RuleId[] = ['stuck-progress', 'false-success', 'stuck-deletion'];

/** Why a reference that matters could not be checked. */
function obstacleTo(reference: CheckedReference): string | undefined {
  if (!reference.certain || reference.optional || reference.presence === 'missing')
    return undefined;
  return reference.presence === 'present' ? reference.keysUnchecked : reference.why;
}

function linksOf({ index }: World, { entry }: Resource, { references }: Dossier): Link[] {
  const named = references.map(({ role, field, target, presence, optional }): Link => {
    return {
      relation: role,
      field,
      target,
      presence,
      optional,
      resourceId: index.get(target)?.resource?.id,
    };
  });
  const owners = entry.owners.map((owner): Link => {
    const found = index.ownerOf(entry, owner);
    const { group, kind, name } = owner;
    return {
      relation: 'owner',
      field: 'metadata.ownerReferences',
      target: found?.key ?? { group, kind, namespace: entry.key.namespace, name },
      presence: found ? 'present' : 'unchecked',
      optional: false,
      resourceId: found?.resource?.id,
    };
  });
  return named.concat(owners);
}

function recordHistory(resource: Resource, { references, now }: Dossier): void {
  const activity = resource.journal?.takeActivity() ?? [];
  if (activity.length > 0) changeOf(resource).activity.push(...activity);

  const lanes: LaneReading[] = [];
  // A lane whose target cannot be seen for the moment stays as it was.
  const unseen: string[] = [];
  for (const reference of references) {
    const lane = referenceLane(reference, resource.entry.createdAt ?? 0);
    if (obstacleTo(reference) === BEING_READ) unseen.push(displayName(reference.target));
    else if (lane) lanes.push(lane);
  }
  const isCovered = ({ kind, type }: Span): boolean =>
    kind === 'reference' && !unseen.includes(type);
  const spans = recordLanes(resource, lanes, { at: now, watched: false }, isCovered);
  if (spans.length > 0) changeOf(resource).spans.push(...spans);
}

const stuckSinceOf = (findings: Finding[]): Time | undefined =>
  earliest(findings.filter(({ rule }) => STUCK_RULES.includes(rule)).map(({ since }) => since));

/** Judges one resource. Returns its dossier, unless it chose to wait for more evidence. */
export function adjudicate(
  world: World,
  resource: Resource,
  isSettled: boolean,
): Dossier | undefined {
  const { agenda, settings, keepsHistory, isLive, index } = world;
  const dossier = dossierOf(world, resource, isSettled);
  const { now, facts, references } = dossier;
  const obstacles = references.map(obstacleTo).filter((why) => why !== undefined);
  resource.waitingSince = obstacles.includes(BEING_READ)
    ? (resource.waitingSince ?? now)
    : undefined;
  if (resource.waitingSince !== undefined && now < resource.waitingSince + PATIENCE) {
    agenda.setTimer(resource, resource.waitingSince + PATIENCE);
    return undefined;
  }

  const { findings, recheckAt } = judge(dossier, settings.rules, resource.verdict?.findings ?? []);
  const { state: reported, claim } = facts.status;
  const unchecked = uncheckedOf(world, resource, dossier);
  setVerdict(
    resource,
    { reported, claim, findings, unchecked, links: linksOf(world, resource, dossier) },
    now,
  );
  if (keepsHistory) recordHistory(resource, dossier);
  const isHindered = obstacles.length > 0 || !dossier.covered.neighbours;
  const retryAt = isLive && isHindered ? now + RETRY_AFTER : undefined;
  agenda.setTimer(resource, earliest([recheckAt, retryAt]));

  const stuckSince = stuckSinceOf(findings);
  if (stuckSince !== resource.entry.stuckSince) {
    resource.entry.stuckSince = stuckSince;
    agenda.touchAll(index.ancestorsOf(resource.entry).flatMap((owner) => owner.resource ?? []));
  }
  return dossier;
}
