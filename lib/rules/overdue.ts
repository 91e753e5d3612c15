import { runAfter } from '@/lib/evidence/deadlines';
import type { Deadline } from '@/lib/evidence/deadlines';
import { formatTime, MINUTE } from '@/lib/model/time';
import { earliest, latest } from '@/lib/model/extremes';
import type { Time } from '@/lib/model/time';
import { partsOf } from './advance';
import { admitsNothing, claimEvidence, reports } from './claim';
import type { RuleContext } from './context';
import { getSelf } from './kubectl';
import { declared, guessed, quiet } from './rule';
import type { Disagreement, Rule } from './rule';

const BROKEN_PROMISES: Record<Deadline['type'], string> = {
  expiry: 'it has expired',
  renewal: 'its renewal is overdue',
  refresh: 'it has stopped being refreshed',
  run: 'a scheduled run is overdue',
  heartbeat: 'its heartbeat has stopped',
  timeout: 'it has outlasted its own timeout',
};

function isBinding(context: RuleContext, { type }: Deadline): boolean {
  const { state, idle, running } = context.facts.status;
  if (type === 'timeout') return running || (state === 'progressing' && !idle);
  // Once it has expired, that says more.
  if (
    type === 'renewal' &&
    context.facts.timing.deadlines.some((one) => one.type === 'expiry' && one.at <= context.now)
  )
    return false;
  // Many kinds report progressing while they renew something, however long ago it expired.
  if (type === 'expiry' || type === 'renewal')
    return admitsNothing(context) || state === 'progressing';
  if (!admitsNothing(context)) return false;
  // A schedule may skip its turn while the run before is still going.
  return type !== 'run' || !partsOf(context).some(({ state }) => isUnderWay(state.facts.status));
}

const WHAT_WAS_DUE: Record<Deadline['type'], string> = {
  expiry: 'It expired',
  renewal: 'A renewal was due',
  refresh: 'A refresh was due',
  run: 'A run was due',
  heartbeat: 'A heartbeat was due',
  timeout: 'It should have ended',
};

const isUnderWay = ({ state, finished }: { state: string; finished: boolean }): boolean =>
  state === 'progressing' && !finished;

/** Where the status does not record its runs, they do. Failed ones are often kept longer than others. */
function nextRunOfChildren(context: RuleContext): Deadline | undefined {
  const { timetable } = context.facts.timing;
  if (!timetable) return undefined;
  const runs = partsOf(context).filter(({ state }) => state.facts.status.finished);
  const lastAt = latest(runs.map(({ createdAt }) => createdAt));
  const last = runs.find(({ createdAt }) => createdAt === lastAt);
  const isSeries = runs.length > 1 && last?.state.facts.status.state === 'ready';
  if (!isSeries) return undefined;
  // A later run shows that the schedule fired, even if its state does not read as finished.
  const started = context.neighbourhood
    .childrenOf(context.self)
    .filter(({ key }) => key.kind === last.key.kind);
  const startedAt = latest(started.map(({ createdAt }) => createdAt));
  return startedAt === undefined ? undefined : runAfter(timetable, startedAt);
}

function describe(context: RuleContext, deadline: Deadline, dueAt: Time): Disagreement {
  const { type, field, at, lastAt } = deadline;
  const last = lastAt === undefined ? '' : `. The last one recorded was at ${formatTime(lastAt)}`;
  const promise = `${WHAT_WAS_DUE[type]} at ${formatTime(at)}, according to ${field}${last}`;
  // A state that we cannot read, such as `Redeemed`, may say that the promise holds no longer.
  // A condition about something else does not.
  const { state, claim } = context.facts.status;
  const isUnread = state === 'unknown' && claim.field?.includes('conditions') === false;
  return {
    target: type,
    severity: type === 'expiry' ? 'critical' : undefined,
    summary: `${reports(context)}, but ${BROKEN_PROMISES[type]}`,
    since: at,
    dueAt,
    evidence: [claimEvidence(context), { source: 'status', at, text: promise }],
    command: getSelf(context),
    grounds: (isUnread ? guessed : declared)(`the time that ${field} promises`),
  };
}

export const overdue: Rule = {
  id: 'overdue',
  severity: 'warning',
  grace: 5 * MINUTE,
  title: 'A time that it promises has passed',
  description: `The resource itself names a time by which something will happen, and that time has passed. It may be its expiry (which is critical), its renewal, the next run of its schedule, its next refresh or heartbeat, or the timeout of a run. Something that recurs may be late by two periods, if that is longer than the grace period. A renewal may be late by an hour, a refresh by at least 20 minutes, and a heartbeat with no stated period by two hours.

The fields are found by their conventional names, such as \`status.notAfter\`, \`spec.schedule\` with \`status.lastScheduleTime\`, or \`spec.refreshInterval\` with \`status.refreshTime\`. A profile can name others. Where the status records no last run, the newest run that the resource owns stands for it. A schedule with no time zone is read as UTC. If the resource reports a phase that cannot be read, the finding is a hint.

The finding closes when the time moves on, or when the resource is suspended or reports the failure.`,
  nextStep:
    'Check whether the renewal, run or heartbeat really happened, and only went unrecorded. If it did not, look for an earlier one that is stuck, and at whatever should have done it.',
  caveats: [
    'The schedule skips runs by design, such as when nothing has changed.',
    'The time only says when the resource may be cleaned up.',
  ],
  dependsOn: [],
  explains: ['stuck-progress'],
  check(context, grace) {
    const { facts, now } = context;
    if (facts.status.finished || facts.status.disabled)
      return quiet('It is finished or switched off.');
    const nextRun = nextRunOfChildren(context);
    const deadlines = nextRun ? [...facts.timing.deadlines, nextRun] : facts.timing.deadlines;
    if (deadlines.length === 0) return quiet('It names no time by which something is due.');
    const binding = deadlines.filter((deadline) => isBinding(context, deadline));
    // A run or a heartbeat is often a moment late, which is not worth showing even as pending.
    const lateAt = ({ at, period = 0 }: Deadline): Time => at + Math.min(period, grace);
    const dueAt = ({ at, period = 0 }: Deadline): Time => at + Math.max(grace, 2 * period);
    return {
      found: binding
        .filter((deadline) => lateAt(deadline) <= now)
        .map((deadline) => describe(context, deadline, dueAt(deadline))),
      why: 'Nothing that it should have done by now is overdue.',
      recheckAt: earliest(binding.map(lateAt).filter((time) => time > now)),
    };
  },
};
