import type { LaneReading } from '@/lib/model/history';
import type { Block } from './blocks';
import type { StateField } from './fields';
import { TONE_OF_STATE } from './signal';
import type { Signal } from './signal';

/** More would bury the resource's own lanes, and cost a span for each member of a large list. */
const MOST_LANES = 40;

function toLane(
  kind: 'condition' | 'state',
  type: string,
  status: string,
  { state, claim: { reason, message, since } }: Signal,
): LaneReading {
  return { kind, type, status, tone: TONE_OF_STATE[state], reason, message, since };
}

export function lanesOf(block: Block, parts: Block[], profiled?: StateField): LaneReading[] {
  const lanes = profiled ? [toLane('state', profiled.key, profiled.value, profiled)] : [];
  const labels = new Set<string>();
  for (const { label, conditions, states } of [block, ...parts]) {
    if (lanes.length >= MOST_LANES || labels.has(label)) continue;
    labels.add(label);
    const prefix = label && `${label}.`;
    for (const one of conditions.current) {
      lanes.push(toLane('condition', prefix + one.type, one.status, one));
    }
    for (const one of states) {
      const type = prefix + one.key;
      if (type !== profiled?.key) lanes.push(toLane('state', type, one.value, one));
    }
  }
  return lanes;
}
