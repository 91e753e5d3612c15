import { latest } from '@/lib/model/extremes';
import { displayName } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { rightToRead } from '@/lib/model/verdict';
import type { Evidence } from '@/lib/model/verdict';
import { saysRunning } from '@/lib/status/runs';
import { isLeftAlone } from './activity';
import { lastAdvance, lastMilestone, ownAdvance, partsOf } from './advance';
import { blamedObjects, readySince } from './blamed';
import { claimEvidence, reports } from './claim';
import type { Neighbour, RuleContext } from './context';
import { getSelf } from './kubectl';
import { declared, fire, learned, notYet, quiet } from './rule';
import type { Rule } from './rule';

interface Ending {
  object: Neighbour;
  at: Time | undefined;
}

/** It waits for the steps that it started, for an object that its message names, or for its parts. */
interface Wait {
  on: 'steps' | 'named' | 'parts';
  endings: Ending[];
}

/** Services say "Running" too, and may own a Job that set them up. A run's work is a Pod, or has its name. */
function isRun(context: RuleContext): boolean {
  const { status, key, timing } = context.facts;
  if (status.running) return true;
  // What waits for a Pod of its own name has nothing left to wait for once that has ended.
  const isItsPod = (part: Neighbour): boolean =>
    part.key.kind === 'Pod' &&
    part.key.name === key.name &&
    (endOf(part) ?? 0) > (status.claim.since ?? 0);
  if (status.state === 'progressing' && !status.idle) return partsOf(context).some(isItsPod);
  if (!status.isReadyAsRunning || !/running/i.test(status.claim.text)) return false;
  // A schedule is running between its runs too.
  if (timing.timetable || timing.deadlines.some(({ type }) => type === 'run')) return false;
  const isItsWork = (part: Neighbour): boolean =>
    part.key.kind === 'Pod' || part.key.name === key.name;
  return partsOf(context).some(isItsWork);
}

const endOf = ({ state }: Neighbour): Time | undefined =>
  state?.facts.status.finished ? state.past.stateSince : undefined;

/** A run's workers never end by themselves. Once all its Jobs have failed, only the Jobs count. */
function stepsOf(context: RuleContext): Neighbour[] {
  const parts = partsOf(context);
  // A service that says "Running" goes on doing so, whatever became of a Job beside its workload.
  if (!context.facts.status.running) return parts;
  const steps = parts.filter(
    ({ key, state: { facts } }) =>
      key.kind === 'Pod' || facts.status.state !== 'ready' || facts.status.finished,
  );
  const hasFailed = steps.every(
    ({ key, state }) => key.kind === 'Job' && state.facts.status.state === 'failed',
  );
  return steps.length > 0 && hasFailed ? steps : parts;
}

function waitOf(context: RuleContext): Wait | undefined {
  const { status, blame } = context.facts;
  const endingsOf = (objects: Neighbour[], when: (one: Neighbour) => Time | undefined): Ending[] =>
    objects.map((object) => ({ object, at: when(object) }));
  if (isRun(context)) return { on: 'steps', endings: endingsOf(stepsOf(context), endOf) };
  if (status.state !== 'progressing') return undefined;

  const settledAt = (one: Neighbour): Time | undefined => endOf(one) ?? readySince(context, one);
  const isAbsent = blame?.fault === 'absent';
  const named = blame && (isAbsent || blame.fault === 'unready') && blamedObjects(context, blame);
  if (named && named.length > 0 && !status.idle) {
    return {
      on: 'named',
      endings: endingsOf(named, isAbsent ? (one) => one.createdAt : settledAt),
    };
  }
  const endings = endingsOf(partsOf(context), settledAt);
  if (endings.every(({ object }) => endOf(object) !== undefined)) {
    // An operation such as a backup is idle only in that it may take long.
    return !status.idle || saysRunning(status.claim) ? { on: 'steps', endings } : undefined;
  }
  const waitsForOthers =
    status.idle || isAbsent || (blame?.fault === 'other' && status.claim.message);
  return waitsForOthers ? undefined : { on: 'parts', endings };
}

const OUTCOMES: Record<Wait['on'], string> = {
  steps: 'all that it started has ended',
  named: 'what it waits for is there now',
  parts: 'all that it owns has become ready',
};

export const unrecordedOutcome: Rule = {
  id: 'unrecorded-outcome',
  severity: 'warning',
  grace: 10 * MINUTE,
  title: 'It is still running or waiting, but what it waits for is over',
  description: `The status still shows a run or a wait that is over. There are four ways to see that:

- A run reports that it is running, but every Job, Pod or step that it owns has ended.
- A run reports that it is running, but all its Jobs have failed. All that is left is ready workloads, which never end by themselves.
- A resource says that it waits for an object, and that object has since been created or become ready.
- A resource reports progressing without saying what for, and all that it owns has become ready since. That gets three grace periods, or three times as long as others of its kind took.

Services report "Running" too, so a resource counts as a run only in these cases:

- Its kind is a kind of run.
- It has no schedule, and owns a bare Pod or a Job of its own name.
- It was waiting when a Pod of its own name ended.

The finding closes when the status moves on, or when the run starts another step.`,
  nextStep:
    'Look at the objects in the evidence to see how things stand, because the status has not kept up. An edit, such as a new annotation, makes most controllers look again.',
  caveats: ['The run has a step that needs no pod, such as a long sleep or an approval.'],
  dependsOn: ['neighbours'],
  explains: ['stuck-progress'],
  check(context, grace) {
    const { past, self, siblings, now } = context;
    const wait = waitOf(context);
    if (!wait) return quiet('It does not report that it is running, or waiting for other objects.');
    const { on, endings } = wait;
    const since = latest(endings.map(({ at }) => at));
    if (since === undefined || endings.some(({ at }) => at === undefined)) {
      return quiet('Nothing shows that all that it waits for is over.');
    }
    const running = isRun(context);
    if (!running && since <= (past.stateSince ?? now)) {
      return quiet(
        'What it names or owns was already there when it began to wait, so it waits for something else.',
      );
    }
    if (isLeftAlone(context, since)) return quiet('Its controller says that it is suspended.');
    // A run often rests between its steps, which is not worth showing even as pending.
    const advances = running ? [ownAdvance(self)] : [lastAdvance(context), lastMilestone(context)];
    // Work often goes on inside parts that are ready, for as long as it took for others of its kind.
    const patience = on === 'parts' ? 3 * Math.max(grace, siblings.usualDuration ?? 0) : grace;
    const dueAt = (latest([since, ...advances]) ?? since) + patience;
    if (now < dueAt) return notYet('It may still be about to take its next step.', dueAt);

    const details = endings.slice(-3).map(({ object: { key, state }, at = since }): Evidence => ({
      source: 'reference',
      at,
      text: `${displayName(key)} ${state ? `reports ${state.facts.status.claim.text}` : 'exists'}`,
      needs: rightToRead(key),
    }));
    return fire({
      summary: `${reports(context)}, but ${OUTCOMES[on]}`,
      since,
      evidence: [claimEvidence(context), ...details],
      command: getSelf(context),
      grounds:
        on === 'named'
          ? learned('the state of the object that its message names')
          : declared('owner references, and the statuses of what it owns'),
    });
  },
};
