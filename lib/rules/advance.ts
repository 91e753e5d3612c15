import { specWrittenAt, statusWrittenAt } from '@/lib/evidence/facts';
import { firstTime } from '@/lib/evidence/message-series';
import type { MessageSeries } from '@/lib/evidence/message-series';
import { latest } from '@/lib/model/extremes';
import type { Time } from '@/lib/model/time';
import type { Neighbour, ObjectState, RuleContext } from './context';

const DEPTH = 3;

/** The last sign, in the object itself, that it is getting anywhere. */
export function ownAdvance({ state }: Neighbour): Time | undefined {
  if (!state) return undefined;
  const { facts, past } = state;
  // With one revision to go by, a status that counts its progress moved when it was last written.
  const isFirstSight = past.progressSeen === undefined;
  const counted = facts.marks.countsProgress
    ? (statusWrittenAt(facts) ?? facts.marks.newestTime)
    : undefined;
  return latest([past.advancedAt, ...(isFirstSight ? [facts.marks.movedAt, counted] : [])]);
}

/** A child advances its owner by getting on, or by becoming ready. A failing one does not. */
function advanceBelow(
  context: RuleContext,
  owner: Neighbour,
  seen: Set<Neighbour>,
  depth = DEPTH,
): Time | undefined {
  const { counts, status } = context.facts;
  const isCounting = counts !== undefined && counts.field === status.claim.field;
  const advances = context.neighbourhood.childrenOf(owner).flatMap((child) => {
    if (seen.has(child)) return [];
    seen.add(child);
    const state = child.state?.facts.status.state;
    const below = depth > 1 ? advanceBelow(context, child, seen, depth - 1) : undefined;
    const { claim, finished } = child.state?.facts.status ?? {};
    if (finished && (state !== 'failed' || status.running))
      return [claim?.since ?? child.state?.facts.marks.newestTime, below];
    if (state === 'ready') return [claim?.since, below];
    // A count has no time of its own, and may have fallen short only when this member was made.
    if (state === 'progressing' && isCounting) return [child.createdAt, ownAdvance(child), below];
    return state === 'progressing' && child.isResource ? [ownAdvance(child), below] : [below];
  });
  return latest(advances);
}

/** The last sign of advancing: in its status, its children, its log, or an edit that restarted it. */
export function lastAdvance(
  context: RuleContext,
  own = ownAdvance(context.self),
): Time | undefined {
  const { self, facts, past, messages } = context;
  return latest([
    own,
    past.editedAt ?? specWrittenAt(facts),
    advanceBelow(context, self, new Set([self])),
    ...messages.map((series) => series.advancedAt),
  ]);
}

function isMilestone({ meaning, source, wording }: MessageSeries): boolean {
  if (meaning === 'success') return wording.isOfAPart === true;
  // Each new figure is a new Event, whereas a log's figures are followed as they are read.
  return meaning === 'work' && source === 'event' && wording.givesProgress === true;
}

/** When a part was last said to be done, or a figure given, for the first time. */
export function lastMilestone({ messages }: RuleContext): Time | undefined {
  return latest(messages.filter(isMilestone).map(firstTime));
}

type Part = Neighbour & { state: ObjectState };

/** What it owns that does work. A volume claim only sits there. */
export function partsOf({ neighbourhood, self }: RuleContext): Part[] {
  return neighbourhood
    .childrenOf(self)
    .filter(
      (child): child is Part =>
        child.state !== undefined && child.key.kind !== 'PersistentVolumeClaim',
    );
}
