import { specWrittenAt, statusWrittenAt } from '@/lib/evidence/facts';
import { PROGRESS_FIGURE } from '@/lib/evidence/status-marks';
import { firstTime } from '@/lib/evidence/trace';
import type { Trace } from '@/lib/evidence/trace';
import { latest } from '@/lib/model/extremes';
import type { Time } from '@/lib/model/time';
import type { Dossier, Neighbour } from './dossier';
import { isOfAPart } from './success';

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
function advanceBelow(dossier: Dossier, owner: Neighbour, depth: number): Time | undefined {
  const { counts, status } = dossier.facts;
  const isCounting = counts !== undefined && counts.field === status.claim.field;
  const advances = dossier.neighbourhood.childrenOf(owner).flatMap((child) => {
    const state = child.state?.facts.status.state;
    const below = depth > 1 ? advanceBelow(dossier, child, depth - 1) : undefined;
    const { claim, finished } = child.state?.facts.status ?? {};
    if (finished && (state === 'ready' || status.running))
      return [claim?.since ?? child.state?.facts.marks.newestTime, below];
    if (state === 'ready') return [claim?.since, below];
    // A count has no time of its own, and may have fallen short only when this member was made.
    if (state === 'progressing' && isCounting) return [child.createdAt, ownAdvance(child), below];
    return state === 'progressing' && child.isResource ? [ownAdvance(child), below] : [below];
  });
  return latest(advances);
}

/** The last sign of advancing: in its status, its children, its log, or an edit that restarted it. */
export function lastAdvance(dossier: Dossier): Time | undefined {
  const { self, facts, past, traces } = dossier;
  return latest([
    ownAdvance(self),
    past.editedAt ?? specWrittenAt(facts),
    advanceBelow(dossier, self, DEPTH),
    ...traces.map((trace) => trace.advancedAt),
  ]);
}

function isMilestone(dossier: Dossier, trace: Trace): boolean {
  const { meaning, source, text } = trace;
  if (meaning === 'success') return isOfAPart(dossier, trace);
  // Each new figure is a new Event, whereas a log's figures are followed as they are read.
  const hasFigure = meaning === 'work' && source === 'event' && PROGRESS_FIGURE.test(text);
  return hasFigure && !/attempt|retr[yi]/i.test(text);
}

/** When a part was last said to be done, or a figure given, for the first time. */
export function lastMilestone(dossier: Dossier): Time | undefined {
  return latest(dossier.traces.filter((trace) => isMilestone(dossier, trace)).map(firstTime));
}
