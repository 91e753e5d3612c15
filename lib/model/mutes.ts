import type { MuteRequest } from '@/lib/api/mutes';
import { guessPlural, isSameKindName } from './kind';
import type { GroupKind, ObjectKey } from './kube';
import type { Time } from './time';
import type { Finding, RuleId } from './verdict';

const EXACT_FIELDS = ['cluster', 'group', 'namespace', 'name', 'problem'] as const;

/** A cluster-scoped resource has an empty or a null namespace. */
interface MutableResource extends Omit<ObjectKey, 'namespace'> {
  cluster: string;
  namespace: string | null;
  /** The id of the problem that the finding or failure is part of. */
  problem?: string;
}

/** As in `kubectl`, a kind may be written in any case, in the plural, and with its group. */
export function namesKind(written: string, { group, kind }: GroupKind): boolean {
  return [kind, guessPlural(kind)].some(
    (name) => isSameKindName(written, name) || isSameKindName(written, `${name}.${group}`),
  );
}

/** Says so if a mute's kind or group is none of these, as when it is mistyped. */
export function whyMuteIsIdle(
  { kind, group }: Pick<MuteRequest, 'kind' | 'group'>,
  kinds: readonly GroupKind[],
): string | undefined {
  const inGroup = kinds.filter((each) => group === undefined || each.group === group);
  if (group !== undefined && inGroup.length === 0)
    return `no API group that was read is called "${group}"`;
  if (kind === undefined || inGroup.some((each) => namesKind(kind, each))) return undefined;
  return `no kind that was read is called "${kind}"`;
}

/** A field that the mute leaves out matches everything. */
export function coversResource(mute: MuteRequest, resource: MutableResource): boolean {
  if (mute.kind !== undefined && !namesKind(mute.kind, resource)) return false;
  return EXACT_FIELDS.every(
    (field) => mute[field] === undefined || mute[field] === (resource[field] ?? ''),
  );
}

function isInForce({ expires }: MuteRequest, now: Time): boolean {
  return expires === undefined || Date.parse(expires) > now;
}

/** The first mute in force that silences this rule, or with null a failure, on this resource. */
export function muteFor<M extends MuteRequest>(
  mutes: readonly M[],
  resource: MutableResource,
  rule: RuleId | null,
  now: Time,
): M | undefined {
  return mutes.find(
    (mute) =>
      (mute.rule ?? rule) === rule && coversResource(mute, resource) && isInForce(mute, now),
  );
}

/** Screens show a finding and those that it explains as one, so a mute of the first takes them all. */
export function muteOfFinding<M extends MuteRequest>(
  mutes: readonly M[],
  resource: MutableResource,
  { rule, causedBy }: Pick<Finding, 'rule' | 'causedBy'>,
  now: Time,
): M | undefined {
  return (
    muteFor(mutes, resource, rule, now) ?? (causedBy && muteFor(mutes, resource, causedBy, now))
  );
}
