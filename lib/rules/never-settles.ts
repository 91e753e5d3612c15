import { lastTime, toEvidence } from '@/lib/evidence/message-series';
import { REWRITE_PAUSE } from '@/lib/evidence/past';
import { newRunsOf } from '@/lib/evidence/siblings';
import { formatDuration, MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Evidence, Grounds } from '@/lib/model/verdict';
import { isWork } from './activity';
import { admitsNothing, claimEvidence } from './claim';
import type { RuleContext } from './context';
import { getSelf } from './kubectl';
import { declared, fire, learned, notYet, quiet } from './rule';
import type { Rule } from './rule';

interface Loop {
  /** Completes "With its spec unchanged, it …". */
  what: string;
  since: Time;
  /** When it will have stopped, if nothing more is seen. */
  endsAt: Time;
  /** How many times it has gone round, where that is known. */
  count?: number;
  evidence: Evidence;
  grounds: Grounds;
}

/** No controller polls this often on purpose. */
const HOT_PACE = 2 * SECOND;
const FEWEST_PASSES = 100;
const FEWEST_RUNS = 8;
const HOT_RUN_PACE = 2 * MINUTE;
const TIMES_USUAL = 10;

const isHot = (from: Time, to: Time, count: number): boolean =>
  count >= FEWEST_PASSES && (to - from) / count <= HOT_PACE;

function inTheLog({ messages }: RuleContext): Loop | undefined {
  for (const series of messages) {
    const { spell, advancedAt, wording } = series;
    const marksAPass = isWork(series) && (wording.onlyEndsAPass || wording.beginsAPass);
    if (!marksAPass || !spell || advancedAt || !isHot(spell.from, lastTime(series), spell.count)) {
      continue;
    }
    return {
      what: 'is reconciled over and over',
      since: spell.from,
      count: spell.count,
      endsAt: lastTime(series) + MINUTE,
      // The count grows with every line, and the finding should not change as often.
      evidence: { ...toEvidence(series, spell.from), count: undefined },
      grounds: declared('the pace of the passes in its log'),
    };
  }
  return undefined;
}

function inRevisions({ past: { rewrites } }: RuleContext): Loop | undefined {
  if (!rewrites || !isHot(rewrites.from, rewrites.to, rewrites.count)) return undefined;
  const { from, to } = rewrites;
  const text = `Since this time, it has been rewritten every ${formatDuration(HOT_PACE)} or faster, on average`;
  return {
    what: 'is rewritten over and over',
    since: from,
    endsAt: to + 2 * REWRITE_PAUSE,
    evidence: { source: 'history', at: from, text },
    grounds: learned('the revisions that were watched'),
  };
}

function inChildren({ neighbourhood, self, facts, siblings }: RuleContext): Loop | undefined {
  const runs = newRunsOf(neighbourhood.childrenOf(self));
  const isScheduled = facts.deadlines.some(({ type }) => type === 'run');
  if (!runs || runs.count < FEWEST_RUNS || runs.pace > HOT_RUN_PACE || isScheduled)
    return undefined;
  if ((siblings.slowestRunPace ?? 0) < TIMES_USUAL * runs.pace) return undefined;
  const text = `Its last ${runs.count} ${runs.kind} resources came about ${formatDuration(runs.pace)} apart`;
  return {
    what: `keeps making new ${runs.kind} resources`,
    since: runs.since,
    endsAt: runs.lastAt + 3 * runs.pace,
    evidence: { source: 'history', at: runs.lastAt, text },
    grounds: learned('the far slower pace of others of its kind'),
  };
}

export const neverSettles: Rule = {
  id: 'never-settles',
  severity: 'warning',
  grace: 15 * MINUTE,
  title: 'It is reconciled, rewritten or rerun without end',
  description: `The resource reports ready and its spec stands still, but it never comes to rest. Its controller logs a pass, or rewrites it, at least every 2 seconds. Or it has no schedule, and starts a new run at least every 2 minutes, ten times as often as others of its kind.

The finding closes when that stops, or when the spec is edited.`,
  nextStep:
    'Compare two revisions, or two runs, to see what keeps changing. A controller often reacts to its own write, or to a default that a webhook adds.',
  caveats: ['The resource is far busier than its siblings by design.'],
  dependsOn: ['logs'],
  explains: ['flapping'],
  check(context, grace) {
    const { facts, past, now } = context;
    if (!admitsNothing(context) || facts.status.finished) {
      return quiet('It does not report that it has settled.');
    }
    const loop = [inTheLog, inRevisions, inChildren]
      .map((find) => find(context))
      .find((found) => found && now < found.endsAt);
    if (!loop) return quiet('It is not reconciled, rewritten or rerun without pause.');
    const since = Math.max(loop.since, past.editedAt ?? 0);
    // A busy spell is normal, so it is not shown as pending.
    // A log may cover only a few minutes, so twice the passes that a grace period holds will also do.
    const isLong =
      now >= since + grace || (since === loop.since && (loop.count ?? 0) >= (2 * grace) / HOT_PACE);
    if (!isLong) return notYet('It has not been this busy for long.', since + grace);
    return fire(
      {
        summary: `With its spec unchanged, it ${loop.what}`,
        since,
        dueAt: since,
        evidence: [claimEvidence(context), loop.evidence],
        command: getSelf(context, '--show-managed-fields'),
        grounds: loop.grounds,
      },
      loop.endsAt,
    );
  },
};
