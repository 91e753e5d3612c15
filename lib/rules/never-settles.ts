import { specWrittenAt } from '@/lib/evidence/facts';
import { firstTime, lastTime, toEvidence } from '@/lib/evidence/message-series';
import { REWRITE_PAUSE } from '@/lib/evidence/past';
import { newRunsOf } from '@/lib/evidence/siblings';
import { latest } from '@/lib/model/extremes';
import { displayName } from '@/lib/model/kube';
import { formatDuration, HOUR, MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { rightToRead } from '@/lib/model/verdict';
import type { Evidence, Grounds } from '@/lib/model/verdict';
import { isWork, ONE_PASS } from './activity';
import { admitsNothing, claimEvidence } from './claim';
import type { RuleContext } from './context';
import { getSelf } from './kubectl';
import { declared, fire, guessed, learned, notYet, quiet } from './rule';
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
/** Controllers do poll this often, but not to change something each time, nor against their interval. */
const BRISK_PACE = 8 * SECOND;
const LONG_INTERVAL = 5 * MINUTE;
/** No autoscaler, and no person, changes a workload this often for all of its life. */
const HOT_EDIT_PACE = 30 * SECOND;
/** client-go lets a repeated Event through once in five minutes. */
const EVENT_SILENCE = 6 * MINUTE;
const FEWEST_PASSES = 100;
const FEWEST_RESTARTS = 20;
/** A restart that is meant to recur comes daily or weekly. */
const RESTART_PACE = HOUR;
const FEWEST_RUNS = 8;
const HOT_RUN_PACE = 2 * MINUTE;
const TIMES_USUAL = 10;

const isHot = (from: Time, to: Time, count: number, pace = HOT_PACE): boolean =>
  count >= FEWEST_PASSES && (to - from) / count <= pace;

function inMessages({ messages, facts }: RuleContext): Loop | undefined {
  const isMeantToRest = (facts.timing.interval ?? 0) >= LONG_INTERVAL;
  for (const series of messages) {
    const { advancedAt, wording, source } = series;
    const marksAPass = wording.onlyEndsAPass || wording.beginsAPass;
    const isPass = isWork(series) && (marksAPass || wording.changesThings);
    if (advancedAt || !(isPass || (series.meaning === 'retry' && wording.isConflict))) continue;
    // An Event counts its own repeats.
    const isEvent = source === 'event';
    const spell = isEvent ? { from: firstTime(series), count: series.count } : series.spell;
    const pace = isMeantToRest || !marksAPass ? BRISK_PACE : HOT_PACE;
    if (!spell || !isHot(spell.from, lastTime(series), spell.count, pace)) continue;
    return {
      what: 'is reconciled over and over',
      since: spell.from,
      count: spell.count,
      endsAt: lastTime(series) + (isEvent ? EVENT_SILENCE : MINUTE),
      // The count grows with every line, and the finding should not change as often.
      evidence: { ...toEvidence(series, spell.from), count: undefined },
      grounds: declared(`the pace of the passes in its ${isEvent ? 'Events' : 'log'}`),
    };
  }
  return undefined;
}

/** Whether a schedule may ask for something to be done at this pace. */
function isOnSchedule({ timing }: RuleContext['facts'], pace: number): boolean {
  return timing.deadlines.some(({ type, period = 0 }) => type === 'run' && period < 2 * pace);
}

function inRestarts({ messages, facts }: RuleContext): Loop | undefined {
  for (const series of messages) {
    const [from, to] = [firstTime(series), lastTime(series)];
    if (!isWork(series) || !series.wording.disrupts || series.count < FEWEST_RESTARTS) continue;
    const pace = (to - from) / series.count;
    // Restarts that are this far apart may each have followed an edit, or a schedule.
    const mayBeAskedFor = series.count < 2 * (facts.generation ?? 1) || isOnSchedule(facts, pace);
    if (pace > RESTART_PACE || (pace > EVENT_SILENCE && mayBeAskedFor)) continue;
    return {
      what: 'is restarted or upgraded over and over',
      since: from,
      endsAt: to + 2 * Math.max(pace, EVENT_SILENCE),
      evidence: toEvidence(series),
      grounds: learned('the number of times that its controller has said so'),
    };
  }
  return undefined;
}

/** Many controllers say on every pass that they create something. Only a brand-new object proves it. */
function inRemaking({ messages, neighbourhood, self, facts }: RuleContext): Loop | undefined {
  for (const series of messages) {
    const { names } = series.wording;
    if (!names || !isWork(series) || series.count < FEWEST_RESTARTS) continue;
    const [from, to] = [firstTime(series), lastTime(series)];
    const pace = (to - from) / series.count;
    const isAskedFor = isOnSchedule(facts, pace) || (facts.timing.interval ?? Infinity) < 2 * pace;
    if (pace > HOT_RUN_PACE || isAskedFor) continue;
    const remade = neighbourhood
      .childrenOf(self)
      .find(({ key, createdAt = 0 }) => names.includes(key.name) && createdAt >= to - ONE_PASS);
    if (!remade) continue;
    return {
      what: `keeps replacing the same ${remade.key.kind}`,
      since: from,
      endsAt: to + EVENT_SILENCE,
      evidence: { ...toEvidence(series), count: undefined },
      grounds: learned('what its controller has said, and the age of what it owns'),
    };
  }
  return undefined;
}

/**
 * A workload's generation counts the changes to its spec, so it shows a loop without any history.
 * That of a custom resource may count the writes to its status too.
 */
function inWorkloads({ neighbourhood, self, facts }: RuleContext): Loop | undefined {
  for (const { key, state, createdAt } of neighbourhood.childrenOf(self)) {
    if (key.group !== 'apps') continue;
    const edits = (state?.facts.generation ?? 0) - (facts.generation ?? 0);
    if (!state || createdAt === undefined || edits < FEWEST_PASSES) continue;
    const lastAt = latest([specWrittenAt(state.facts), state.facts.marks.newestTime]);
    if (lastAt === undefined || !isHot(createdAt, lastAt, edits, HOT_EDIT_PACE)) continue;
    const text = `${displayName(key)} has been changed every ${formatDuration(HOT_EDIT_PACE)} or faster, on average, since it was created`;
    return {
      what: `keeps changing a ${key.kind} that it owns`,
      since: createdAt,
      endsAt: lastAt + EVENT_SILENCE,
      evidence: { source: 'reference', at: createdAt, text, needs: rightToRead(key) },
      grounds: declared('the generation of what it owns'),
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
  if (!runs || runs.count < FEWEST_RUNS || runs.pace > HOT_RUN_PACE) return undefined;
  const { deadlines, timetable, interval = Infinity } = facts.timing;
  const isScheduled = timetable !== undefined || deadlines.some(({ type }) => type === 'run');
  if (isScheduled || interval < TIMES_USUAL * runs.pace) return undefined;
  const hasPeers = siblings.areSeveralStartingRuns;
  if (hasPeers ? (siblings.slowestRunPace ?? 0) < TIMES_USUAL * runs.pace : !runs.isSteady) {
    return undefined;
  }
  const text = `Its last ${runs.count} ${runs.kind} resources came about ${formatDuration(runs.pace)} apart`;
  return {
    what: `keeps making new ${runs.kind} resources`,
    since: runs.since,
    endsAt: runs.lastAt + 3 * runs.pace + HOT_RUN_PACE,
    evidence: { source: 'history', at: runs.lastAt, text },
    grounds: hasPeers
      ? learned('the far slower pace of others of its kind')
      : guessed('runs that come at a steady pace, with no schedule that asks for them'),
  };
}

const PLACES = [inMessages, inRestarts, inRemaking, inRevisions, inChildren, inWorkloads];

function findLoop(context: RuleContext): Loop | undefined {
  for (const find of PLACES) {
    const loop = find(context);
    if (loop && context.now < loop.endsAt) return loop;
  }
  return undefined;
}

export const neverSettles: Rule = {
  id: 'never-settles',
  severity: 'warning',
  grace: 15 * MINUTE,
  title: 'It is reconciled, rewritten or rerun without end',
  description: `The resource reports ready and its spec stands still, but it never comes to rest. There are six ways to see that:

- Its controller tells of a pass, in its log or in Events, or rewrites the resource, at least every 2 seconds.
- Every 8 seconds is enough if each pass changes something or ends in a conflict, or if the spec asks for an interval of 5 minutes or more.
- Its controller has restarted or upgraded it 20 times, at least once an hour. If edits or a schedule could explain that, the restarts must come at least every 6 minutes.
- Its controller says that it has made the same object 20 times, at least every 2 minutes, and that object is brand new. This does not count if a schedule or an interval asks for it.
- A workload that it owns has been changed at least every 30 seconds, on average, since it was created.
- It has no schedule, and starts a new run at least every 2 minutes. That must be ten times as often as others of its kind. If no other starts runs, a steady pace is a hint, because a busy queue looks the same.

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
    const loop = findLoop(context);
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
