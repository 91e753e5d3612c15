import type { MuteRequest } from '@/lib/api/mutes';
import { isSameKindName } from './kind';
import type { ObjectKey } from './kube';
import type { Time } from './time';
import type { RuleId } from './verdict';

const EXACT_FIELDS = ['cluster', 'group', 'namespace', 'name'] as const;

/** A cluster-scoped resource has an empty or a null namespace. */
interface MutableResource extends Omit<ObjectKey, 'namespace'> {
  cluster: string;
  namespace: string | null;
}

/** A field that the mute leaves out matches everything. */
function covers(mute: MuteRequest, resource: MutableResource): boolean {
  if (mute.kind !== undefined && !isSameKindName(mute.kind, resource.kind)) return false;
  return EXACT_FIELDS.every(
    (field) => mute[field] === undefined || mute[field] === (resource[field] ?? ''),
  );
}

function isInForce({ expires }: MuteRequest, now: Time): boolean {
  return expires === undefined || Date.parse(expires) > now;
}

/** The first mute in force that silences this rule on this resource. */
export function muteFor<M extends MuteRequest>(
  mutes: readonly M[],
  resource: MutableResource,
  rule: RuleId,
  now: Time,
): M | undefined {
  return mutes.find((mute) => mute.rule === rule && covers(mute, resource) && isInForce(mute, now));
}
