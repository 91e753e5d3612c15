/** What a profile says about the state of an object. It comes before every convention. */
import { valuesAt } from '@/lib/model/field-path';
import type { FieldValue } from '@/lib/model/field-path';
import { asObject, asText } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import type { ReportedState } from '@/lib/model/verdict';
import { evaluatorFor } from '@/lib/profiles/cel';
import type { KindProfile } from '@/lib/profiles/schema';
import type { Block } from './blocks';
import { toStateField } from './fields';
import type { StateField } from './fields';
import type { Contradiction } from './reading';
import { byProfile, isFailed } from './signal';
import type { Decision } from './signal';

type StatusProfile = NonNullable<KindProfile['status']>;

const LISTS = ['failed', 'progressing', 'waiting', 'deleting', 'suspended', 'ready'] as const;

/** The field that a profile names as the state. A value that it does not list is unknown. */
export function profiledField(object: KubeObject, profile: KindProfile): StateField | undefined {
  const values = profile.status?.state;
  if (!values) return undefined;
  // A path through a list has many values, of which the worst decides.
  const written = valuesAt(object, values.field);
  const listedIn = (name: (typeof LISTS)[number]): FieldValue | undefined =>
    written.find((one) => values[name]?.includes(asText(one.value) ?? ''));
  const list = LISTS.find(listedIn);
  const found = list ? listedIn(list) : written[0];
  const value = asText(found?.value);
  if (!found || value === undefined) return undefined;
  if (!list && values.partial) return undefined;
  const key = /([^."]+|(?<=")[^"]+)(?:"\])?$/.exec(found.field)?.[1] ?? found.field;
  // The reason, the message and the times stand beside a field of the status itself.
  const beside = found.field === `status.${key}` ? asObject(object.status) : undefined;
  const { claim } = toStateField(beside ?? {}, found.field, key, value, true);
  return {
    key,
    value,
    state: list === 'waiting' ? 'progressing' : (list ?? 'unknown'),
    meaning: list === 'waiting' ? list : undefined,
    claim: { ...claim, grounds: byProfile(`the ${key} field`) },
  };
}

/** Flux evaluates them in this order, and takes the first that is true. */
const EXPRESSIONS = [
  ['inProgress', 'progressing'],
  ['failed', 'failed'],
  ['current', 'ready'],
] as const;

function byExpressions(
  object: KubeObject,
  expressions: NonNullable<StatusProfile['healthCheckExprs']>,
  usual: Decision | undefined,
): Decision {
  const evaluate = evaluatorFor(object);
  const decided = (
    state: ReportedState,
    name: string,
    text: string,
    message?: string,
  ): Decision => {
    const grounds = byProfile(`the expression "${name}"`);
    // Where the usual reading agrees, it knows the field, the reason and the time.
    const agreed = usual?.state === state && state !== 'unknown' ? usual.claim : undefined;
    return { state, claim: { field: 'status', text, message, ...agreed, grounds } };
  };
  for (const [name, state] of EXPRESSIONS) {
    const expression = expressions[name];
    const outcome = expression !== undefined && evaluate(expression);
    if (outcome === true) return decided(state, name, `a status that is ${state}`);
    if (outcome === false) continue;
    const why = `The expression "${name}" could not be evaluated: ${outcome.error}`;
    return decided('unknown', name, 'a status that its profile cannot read', why);
  }
  return decided('progressing', 'current', 'a status that is not yet ready');
}

/** Until every ready condition that a profile names is there, the resource is on its way. */
function awaitingCondition(types: string[], block: Block, usual?: Decision): Decision | undefined {
  const { newest } = block.conditions;
  const absent = types.find((type) => !newest.some((condition) => condition.type === type));
  if (!absent || newest.length === 0) return undefined;
  if (usual && (isFailed(usual) || usual.state === 'suspended')) return undefined;
  const claim = {
    field: 'status.conditions',
    text: `no ${absent} condition yet`,
    since: usual?.claim.since,
    grounds: byProfile(`the ${absent} condition`),
  };
  return { state: 'progressing', claim };
}

interface Readings {
  block: Block;
  hasStatus: boolean;
  field?: StateField;
  /** What the conventions and the words say. */
  usual?: Decision;
}

/** Gives the profile's own reading where it has one, and otherwise the usual one. */
export function withProfile(
  object: KubeObject,
  { healthCheckExprs, state, conditions }: StatusProfile,
  { block, hasStatus, field, usual }: Readings,
): Decision | undefined {
  if (healthCheckExprs)
    return hasStatus ? byExpressions(object, healthCheckExprs, usual) : undefined;
  if (field) {
    const agreed = usual?.state === field.state ? usual.claim : undefined;
    const {
      reason = agreed?.reason,
      message = agreed?.message,
      since = agreed?.since,
    } = field.claim;
    // Knowing one value of the field is no reason to stop listening to the rest of the status.
    const contradictions = state?.partial && agreed ? usual?.contradictions : undefined;
    return { ...field, claim: { ...field.claim, reason, message, since }, contradictions };
  }
  if (state && !state.partial) return undefined;
  return awaitingCondition(conditions?.ready ?? [], block, usual) ?? usual;
}

/** The profile's own checks that a ready object does not pass. */
export function failedChecks(object: KubeObject, { checks }: KindProfile): Contradiction[] {
  if (!checks) return [];
  const evaluate = evaluatorFor(object);
  return checks.flatMap(({ rule, message }): Contradiction[] => {
    const outcome = evaluate(rule);
    if (outcome === true) return [];
    if (outcome === false)
      return [{ field: 'status', text: message, message: rule, basis: 'declared' }];
    // A check that cannot be made is not passed in silence, and is no reason for an alarm either.
    const text = 'a check in its profile could not be made';
    return [{ field: 'status', text, message: `${rule}: ${outcome.error}`, basis: 'guessed' }];
  });
}
