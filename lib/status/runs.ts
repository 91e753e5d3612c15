import { asText } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { parseTime } from '@/lib/model/time';
import type { Claim } from '@/lib/model/verdict';
import { memoised, splitWords, wordSet } from '@/lib/model/words';
import type { KindProfile } from '@/lib/profiles/schema';
import { isEnding } from './conditions';
import type { Condition } from './conditions';
import { byReason, endOf, startOf } from './fields';
import { byConvention } from './signal';
import type { Decision } from './signal';
import { meaningOf } from './words';

/** Nouns for work that ends. The first sort is as long as whatever a user gave it to do. */
const OPEN_ENDED_RUNS = wordSet('job run workflow experiment task test');
const OPERATIONS = wordSet('backup restore snapshot migration build upload download operation');
const RECURRING = wordSet('cron scheduled schedule scaled recurring periodic');

const sortOfRun = memoised((kind) => {
  const words = splitWords(kind);
  const noun = words.at(-1) ?? '';
  if (words.some((word) => RECURRING.has(word))) return 'recurring';
  if (noun === 'request') return 'request';
  if (OPERATIONS.has(noun)) return 'operation';
  return OPEN_ENDED_RUNS.has(noun) ? 'open-ended' : undefined;
});

const UNDER_WAY =
  /^(\w+\.|job|run)?(phase|state|status|stage): (running|started|accepted|active)$|^Running=True$/i;

/** Whether a claim says no more than that something is running. */
export const saysRunning = ({ text }: Claim): boolean => UNDER_WAY.test(text);

const ENDED = /succe|complete|finished|done|fail|error|abort|cancel|readyToUse: true/i;
const ABOUT_A_PASS = /reconcil|sync|^an error/i;

const END_FLAGS = ['readyToUse', 'complete', 'completed', 'finished'];

const ANSWERED = /^(issued|signed|fulfilled|completed?)$/i;

/** A phase of `Succeeded` alone is also said of things that live on. */
function hasRunToItsEnd({ phase }: JsonObject, conditions: Condition[]): boolean {
  if (meaningOf(asText(phase)) !== 'done') return false;
  const running = conditions.find(({ type }) => type === 'Running');
  return running?.status === 'False' && meaningOf(running.claim.reason) === 'done';
}

interface Candidate {
  kind: string;
  status: JsonObject;
  conditions: Condition[];
  profile: KindProfile;
}

/** A kind that is named like a run may still be a schedule of runs. */
function sortOf({ kind, status, profile }: Candidate): ReturnType<typeof sortOfRun> {
  const sort = sortOfRun(kind);
  if (profile.status?.run) return sort === 'open-ended' ? sort : 'operation';
  return Object.keys(status).some((key) => key.startsWith('nextSchedule')) ? 'recurring' : sort;
}

/** Some runs report no state, only when they began and ended, as a Job first did. */
export function runByTimes(candidate: Candidate): Decision | undefined {
  const { status, profile } = candidate;
  const sort = profile.status?.run === false ? undefined : sortOf(candidate);
  const [began, ended] = [startOf(status), endOf(status)];
  if ((sort !== 'operation' && sort !== 'open-ended') || began === undefined) return undefined;
  if (ended !== undefined) {
    // A run that fails has an end time too.
    const grounds = byConvention('an end time with no outcome');
    const claim = { field: 'status', text: 'that it has ended', since: ended, grounds };
    return { ...(byReason(status) ?? { state: 'unknown', claim }), finished: true };
  }
  // A later time may be its end, under a name that we do not know.
  const isLater = (value: Json | undefined): boolean =>
    typeof value === 'string' && (parseTime(value) ?? 0) > began;
  if (Object.values(status).some(isLater)) return undefined;
  const grounds = byConvention('a start time with no end time');
  const claim = { field: 'status', text: 'that it has begun', since: began, grounds };
  const openEnded = sort === 'open-ended';
  return { state: 'progressing', claim, openEnded, running: openEnded };
}

/** For a service, running is the goal. For a backup or a job, it is the way there. */
export function asRun(candidate: Candidate, signal: Decision): Decision {
  const { status, conditions, profile } = candidate;
  const { run, state: field, healthCheckExprs } = profile.status ?? {};
  const isProfiled = healthCheckExprs !== undefined || signal.claim.field === field?.field;
  // A state that a profile gives is not second-guessed from the name of the kind.
  if (run === false || (isProfiled && !run)) return signal;
  const sort = sortOf(candidate);
  const { state, claim } = signal;
  // Some requests stand for good. One that is answered once says so.
  if (sort === 'request' && state === 'ready' && ANSWERED.test(claim.reason ?? '')) {
    return { state, claim, finished: true };
  }
  if (state === 'ready' && sort !== 'recurring' && hasRunToItsEnd(status, conditions)) {
    return { ...signal, finished: true };
  }
  // Only for a schedule is being scheduled the goal.
  if (sort !== 'recurring' && /^(phase|state): scheduled$/i.test(claim.text)) {
    return { state: 'progressing', claim };
  }
  const isRun =
    sort === 'operation' || sort === 'open-ended' || (!sort && status.finished === true);
  const openEnded = sort === 'open-ended';
  if (isRun && state === 'ready' && saysRunning(claim)) {
    const since = claim.since ?? startOf(status);
    return { state: 'progressing', claim: { ...claim, since }, openEnded, running: openEnded };
  }
  if (openEnded && state === 'progressing' && claim.reason === 'Running') {
    return { ...signal, openEnded, running: true };
  }
  if (state !== 'ready' && state !== 'failed') return signal;
  if (!isRun && (sort === 'recurring' || !endOf(status))) return signal;
  const saysEnded = ENDED.test(claim.text) && !ABOUT_A_PASS.test(claim.text);
  const showsEnd =
    conditions.some(isEnding) ||
    END_FLAGS.some((key) => status[key] === true) ||
    status.progress === 100;
  if (!run && !saysEnded && !(isRun && showsEnd)) return signal;
  // The errors that a finished run met on its way are history. A failed result is still a hint.
  const contradictions = signal.contradictions
    ?.filter(({ field, text }) => /^status\.\w+$/.test(field) && !text.startsWith('an error'))
    .map((one) => ({ ...one, basis: 'guessed' as const }));
  return { state, claim, contradictions, finished: true };
}
