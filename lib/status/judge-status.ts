import { valuesAt } from '@/lib/model/field-path';
import { asText } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { REPORTED_STATES } from '@/lib/model/verdict';
import type { KindProfile } from '@/lib/profiles/schema';
import type { Block } from './blocks';
import { judgeCounts } from './counts';
import type { Counts } from './counts';
import type { StateField } from './fields';
import { judgeBlock } from './judge-block';
import { meaningOf } from './meaning';
import { contradicted, STATE_OF_MEANING, worstOf } from './signal';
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
function awaitingCondition(block: Block, profile: KindProfile, said: Signal): Signal | undefined {
  const { current } = block.conditions;
  const types = profile.status?.conditions?.ready;
  const absent = types?.find((type) => !current.some((condition) => condition.type === type));
  if (!absent || current.length === 0 || said.state === 'failed') return undefined;
  const claim = { field: 'status.conditions', text: `no ${absent} yet`, since: said.claim.since };
  return { state: 'progressing', claim };
}

function generationOf({ conditions }: Block): number {
  return conditions.current.reduce((most, one) => Math.max(most, one.observedGeneration ?? 0), 0);
}

function judgePart(part: Block): Signal | undefined {
  const [first] = part.conditions.current;
  const signal = judgeBlock(part) ?? (first && { state: 'unknown' as const, claim: first.claim });
  return (
    signal && { ...signal, claim: { ...signal.claim, text: `${part.label}.${signal.claim.text}` } }
  );
}

/** A part that was written for an older spec than its siblings is a leftover, such as a former parent's. */
function judgeParts(parts: Block[]): Signal[] {
  const newest = parts.reduce((highest, part) => Math.max(highest, generationOf(part)), 0);
  return parts
    .filter((part) => (generationOf(part) || newest) === newest)
    .map(judgePart)
    .filter((signal) => signal !== undefined);
}

const PART_ABOUT_WHOLE = /^(app|application|overall)(State|Status)$/;

function judgeMembers(parts: Block[], counts: Counts | undefined): Signal | undefined {
  // Where one part sums up, the others list members, some of which have been replaced.
  const overall = parts.find(({ label }) => PART_ABOUT_WHOLE.test(label));
  const summed = overall && judgePart(overall);
  if (summed && summed.state !== 'unknown') return summed;

  const signals = [...judgeParts(parts), ...(counts ? [judgeCounts(counts)] : [])];
  const worst = worstOf(signals);
  if (worst?.state !== 'ready' || counts) return worst;
  return signals.find(({ state }) => state === 'unknown') ?? worst;
}

/** Being active is about traffic, unless no other condition tells the resource's state. */
function judgeActive({ conditions: { current } }: Block): Signal | undefined {
  const active = current.find(({ type }) => type === 'Active');
  if (active?.status === 'True') return { state: 'ready', claim: active.claim };
  if (!active || current.length > 1) return undefined;
  const meaning = meaningOf(active.claim.reason);
  const state = meaning && STATE_OF_MEANING[meaning];
  const isIdle = state === 'ready' || /active$/i.test(active.claim.reason ?? '');
  return state && !isIdle ? { state, meaning, claim: active.claim } : undefined;
}

/** Where the only conditions say that work has begun, or that nothing is wrong. */
function lastResort({ conditions: { current }, states }: Block): Signal | undefined {
  const begun = current.findLast(({ role, state }) => role === 'step' && state === 'ready');
  if (begun) return { state: 'progressing', claim: begun.claim, openEnded: true };
  // No error is not enough beside a state that we cannot read.
  return states.length > 0 ? undefined : current.find(({ state }) => state === 'ready');
}

/** These say that the spec was taken in, or that enough members are up, and no more. */
const SHORT_OF_READY = /^(Available|Admitted|Accepted|Synced|Reconciled|Applied)=True$/;

function checkCounts(ready: Signal, counts: Counts): Signal {
  const counted = judgeCounts(counts);
  if (counted.state === 'ready') return ready;
  if (SHORT_OF_READY.test(ready.claim.text)) return counted;
  const isEmpty = counts.ready === 0 && counts.current !== 0;
  return isEmpty ? contradicted(ready, [counted]) : ready;
}

/** Weighs what a status says of the whole against its parts and its counts. */
export function judgeStatus(
  block: Block,
  parts: Block[],
  counts: Counts | undefined,
  profile: KindProfile,
): Signal | undefined {
  const whole = judgeBlock(block);
  const off = block.conditions.current.find(
    ({ role, meaning }) => role === 'pause' && meaning === 'off',
  );
  // What is switched off has a good reason not to be ready, or not to answer.
  const isBroken = whole?.meaning === 'failed' && whole.claim.text !== 'Unreachable=True';
  if (off && whole?.state !== 'ready' && !isBroken) return off;
  if (!whole) {
    const said = judgeMembers(parts, counts) ?? judgeActive(block) ?? lastResort(block);
    return said && (awaitingCondition(block, profile, said) ?? said);
  }
  // Nothing is available of what was scaled to nothing.
  if (
    counts?.desired === 0 &&
    whole.claim.text === 'Available=False' &&
    whole.meaning !== 'failed'
  ) {
    return judgeCounts(counts);
  }
  if (whole.state !== 'ready') return whole;
  const ofParts = judgeParts(parts);
  // A field about one side of the resource has no more say than a part has.
  const isOneSide = block.states.some(({ primary, claim }) => !primary && claim === whole.claim);
  const unwell = isOneSide ? worstOf(ofParts) : undefined;
  if (unwell?.meaning === 'failed' || unwell?.meaning === 'busy') return unwell;
  const failedParts = ofParts.filter(({ meaning }) => meaning === 'failed');
  const ready = contradicted(whole, failedParts);
  return awaitingCondition(block, profile, whole) ?? (counts ? checkCounts(ready, counts) : ready);
}
