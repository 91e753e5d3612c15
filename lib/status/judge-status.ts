import { valuesAt } from '@/lib/model/field-path';
import { asText } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { REPORTED_STATES } from '@/lib/model/verdict';
import type { KindProfile } from '@/lib/profiles/schema';
import type { Block } from './blocks';
import { judgeCounts } from './counts';
import type { StateField } from './fields';
import { contradicted, judgeBlock } from './judge-block';
import type { StatusReading } from './reading';
import { worstOf } from './signal';
import type { Signal } from './signal';

/** The field that a profile names as the state. A value that it does not list is unknown. */
export function profiledState(object: KubeObject, profile: KindProfile): StateField | undefined {
  const values = profile.status?.state;
  const [found] = values ? valuesAt(object, values.field) : [];
  const value = asText(found?.value);
  if (!values || !found || value === undefined) return undefined;
  const state = REPORTED_STATES.find((one) => one !== 'unknown' && values[one]?.includes(value));
  const key = /([^."]+|(?<=")[^"]+)(?:"\])?$/.exec(found.field)?.[1] ?? found.field;
  const claim = { field: found.field, text: `${key}: ${value}` };
  return { key, value, primary: true, state: state ?? 'unknown', claim };
}

/** A profile's ready conditions must all be there. */
function awaitingCondition(block: Block, profile: KindProfile, ready: Signal): Signal | undefined {
  const { current } = block.conditions;
  const types = profile.status?.conditions?.ready;
  const absent = types?.find((type) => !current.some((condition) => condition.type === type));
  if (!absent || current.length === 0) return undefined;
  const claim = { field: 'status.conditions', text: `no ${absent} yet`, since: ready.claim.since };
  return { state: 'progressing', claim };
}

function judgeParts(parts: Block[]): Signal[] {
  return parts.flatMap((part) => {
    const signal = judgeBlock(part);
    if (!signal) return [];
    return { ...signal, claim: { ...signal.claim, text: `${part.label}.${signal.claim.text}` } };
  });
}

/** Weighs what a status says of the whole against its parts and its counts. */
export function judgeStatus(
  block: Block,
  parts: Block[],
  counts: StatusReading['counts'],
  profile: KindProfile,
): Signal | undefined {
  const whole = judgeBlock(block);
  if (whole && whole.state !== 'ready') return whole;
  const counted = counts && judgeCounts(counts);
  const ofParts = judgeParts(parts);
  if (!whole) return worstOf(counted ? [...ofParts, counted] : ofParts) ?? begun(block);

  const awaiting = awaitingCondition(block, profile, whole);
  if (awaiting) return awaiting;
  // Available means only that enough members are up to serve.
  if (counted?.state === 'progressing' && whole.claim.text === 'Available=True') return counted;
  if (whole.meaning === 'done') return whole;
  return contradicted(
    whole,
    ofParts.filter(({ meaning }) => meaning === 'failed'),
  );
}

/** Where the only conditions say that work has begun, or that nothing is wrong. */
function begun({ conditions }: Block): Signal | undefined {
  const step = conditions.current.findLast(
    ({ role, state }) => role === 'step' && state === 'ready',
  );
  if (step) return { state: 'progressing', claim: step.claim, openEnded: true };
  return conditions.current.find(({ state }) => state === 'ready');
}
