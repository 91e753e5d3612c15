/** What a profile says about the state of an object. It comes before every convention. */
import { valuesAt } from '@/lib/model/field-path';
import { asObject, asText } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { REPORTED_STATES } from '@/lib/model/verdict';
import type { KindProfile } from '@/lib/profiles/schema';
import type { Block } from './blocks';
import { toStateField } from './fields';
import type { StateField } from './fields';
import { byProfile, isFailed } from './signal';
import type { Decision } from './signal';

/** The field that a profile names as the state. A value that it does not list is unknown. */
export function profiledState(object: KubeObject, profile: KindProfile): StateField | undefined {
  const values = profile.status?.state;
  const [found] = values ? valuesAt(object, values.field) : [];
  const value = asText(found?.value);
  if (!values || !found || value === undefined) return undefined;
  const state = REPORTED_STATES.find((one) => one !== 'unknown' && values[one]?.includes(value));
  const key = /([^."]+|(?<=")[^"]+)(?:"\])?$/.exec(found.field)?.[1] ?? found.field;
  // The reason, the message and the times stand beside a field of the status itself.
  const beside = found.field === `status.${key}` ? asObject(object.status) : undefined;
  const { claim, meaning } = toStateField(beside ?? {}, found.field, key, value, true);
  return {
    key,
    value,
    state: state ?? 'unknown',
    meaning: meaning === 'waiting' ? meaning : undefined,
    claim: { ...claim, grounds: byProfile(`the ${key} field`) },
  };
}

/** Until every ready condition that a profile names is there, the resource is on its way. */
export function awaitingCondition(
  { conditions: { newest } }: Block,
  profile: KindProfile,
  decision: Decision | undefined,
): Decision | undefined {
  const types = profile.status?.conditions?.ready;
  const absent = types?.find((type) => !newest.some((condition) => condition.type === type));
  if (!absent || newest.length === 0 || (decision && isFailed(decision))) return undefined;
  const claim = {
    field: 'status.conditions',
    text: `no ${absent} condition yet`,
    since: decision?.claim.since,
    grounds: byProfile(`the ${absent} condition`),
  };
  return decision?.state === 'suspended' ? decision : { state: 'progressing', claim };
}
