import type { Blame } from '@/lib/evidence/blame';
import { statusWrittenAt } from '@/lib/evidence/facts';
import { newestFirst, timesOf, toEvidence } from '@/lib/evidence/message-series';
import { latest } from '@/lib/model/extremes';
import { displayName } from '@/lib/model/kube';
import { HOUR, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { rightToRead } from '@/lib/model/verdict';
import type { Evidence } from '@/lib/model/verdict';
import { successesOf } from './activity';
import { partsOf } from './advance';
import { blamedObjects, readySince } from './blamed';
import { claimEvidence, reports } from './claim';
import type { Neighbour, RuleContext } from './context';
import { getSelf } from './kubectl';
import { fire, guessed, learned, quiet, undecided } from './rule';
import type { Rule } from './rule';

/** Parts that come up this soon after a failure were made by the pass that then failed at something else. */
const START_UP = 5 * MINUTE;

/** A sign that the failure is over. `what` completes "Reports failed, but …". */
interface Recovery {
  what: string;
  evidence: Evidence;
  /** It may have nothing to do with the failure. */
  isGuess?: boolean;
}

function about({ key }: Pick<Neighbour, 'key'>, at: Time, happened: string): Evidence {
  const text = `${displayName(key)} ${happened}`;
  return { source: 'reference', at, text, needs: rightToRead(key) };
}

/** The `lastSuccessfulBackup` of a database says nothing of the database's own failure. */
function isOwnWork(field: string, kind: string): boolean {
  const work = field.replace(/^status\.lastSucce[a-z]*|(At|Time|Timestamp)$/g, '');
  return kind.includes(work) || /^(Reconcil|Sync|Run|Refresh|Appl)/.test(work);
}

function succeededSince(
  context: RuleContext,
  from: Time,
  hadErrors: boolean,
): Recovery | undefined {
  const { blame, marks, key } = context.facts;
  if (
    marks.lastSuccess &&
    marks.lastSuccess.at > from &&
    isOwnWork(marks.lastSuccess.field, key.kind)
  ) {
    const { field, at } = marks.lastSuccess;
    const evidence = { source: 'status' as const, at, text: `${field} records a success` };
    return { what: 'its own status records a later success', evidence };
  }
  // Many controllers end a pass well while they honestly report a failure.
  const isRestated = (latest([statusWrittenAt(context.facts), marks.newestTime]) ?? 0) > from;
  const blamesAPass =
    hadErrors ||
    blame?.fault === 'last-pass' ||
    ((blame?.fault === 'passing' || blame?.fault === 'conflict') && !isRestated);
  for (const series of successesOf(context)) {
    const { onlyEndsAPass, isOfAPart } = series.wording;
    const at = series.times.find((time) => time > from);
    if (at === undefined || isOfAPart || (onlyEndsAPass && !blamesAPass)) continue;
    return { what: 'its controller has succeeded since', evidence: toEvidence(series, at, at) };
  }
  return undefined;
}

/** An object that was in the way can only be the one that this resource is meant to make. */
function obstacleHasGone({ references, absence }: RuleContext, blame: Blame, failedAt: Time) {
  const gone = references.find(
    ({ target, role }) => role === 'output' && target.name === blame.object?.name,
  );
  if (gone?.presence !== 'missing') return undefined;
  return {
    what: `${displayName(gone.target)}, which it says is in the way, ${absence}`,
    evidence: about({ key: gone.target }, gone.goneAt ?? failedAt, absence),
  };
}

function blameHasGone(context: RuleContext, failedAt: Time): Recovery | undefined {
  const { blame } = context.facts;
  if (!blame) return undefined;
  if (blame.fault === 'in-the-way') return obstacleHasGone(context, blame, failedAt);

  const wasAbsent = blame.fault !== 'unready';
  // A condition keeps its time when only its message changes. So a complaint about an object may be
  // about the one that was created later, unless the status is older, or the log has no error since.
  const saidAt = statusWrittenAt(context.facts) ?? (context.covered.logs ? failedAt : Infinity);
  const isOfItsState = blame.fault === 'absent' || !wasAbsent || blame.object !== undefined;
  for (const object of blamedObjects(context, blame)) {
    // A call can fail until what it goes to is ready, and not only until that exists.
    const wasUnready = !wasAbsent || (blame.fault === 'passing' && object.state !== undefined);
    const at = wasUnready ? readySince(context, object) : object.createdAt;
    if (at === undefined || at <= failedAt || (!isOfItsState && at <= saidAt)) continue;
    return {
      what: `${displayName(object.key)}, which it blames, ${wasUnready ? 'is ready' : 'exists'} now`,
      evidence: about(object, at, wasUnready ? 'became ready' : 'was created'),
    };
  }
  return undefined;
}

/** A status that gives no reason leaves it to the last error in the log to say what was missing. */
function loggedLackHasGone(
  { facts, messages, references, covered }: RuleContext,
  failedAt: Time,
): Recovery | undefined {
  if (facts.blame?.fault !== 'unstated' || !covered.logs) return undefined;
  const [error] = newestFirst(messages.filter(({ meaning }) => meaning === 'error'));
  const named = references.find(({ target }) => target.name === error?.wording.absent);
  if (named?.presence !== 'present' || named.missingKeys.length > 0) return undefined;
  const { key, createdAt = 0 } = named.found;
  if (createdAt <= failedAt) return undefined;
  return {
    what: `${displayName(key)}, which its last error blames, exists now`,
    evidence: about({ key }, createdAt, 'was created'),
  };
}

/** Whether it, or something below it, is a Pod that was made after that time. */
function hasNewPod(context: RuleContext, object: Neighbour, after: Time, depth = 2): boolean {
  if (object.key.kind === 'Pod') return (object.createdAt ?? 0) > after;
  const children = depth > 0 ? context.neighbourhood.childrenOf(object) : [];
  return children.some((child) => hasNewPod(context, child, after, depth - 1));
}

/** The last of its parts has become ready since it failed. */
function partsHaveRecovered(context: RuleContext, failedAt: Time): Recovery | undefined {
  const { blame } = context.facts;
  // With any other fault, its parts may be well while it honestly fails at something else.
  if (!blame || !['unready', 'unstated', 'conflict'].includes(blame.fault)) return undefined;
  const parts = partsOf(context);
  if (!parts.every(({ state }) => state.facts.status.state === 'ready')) return undefined;
  const at = latest(parts.map((part) => readySince(context, part)));
  const last = parts.find((part) => readySince(context, part) === at);
  const from = blame.fault === 'unready' ? failedAt : failedAt + START_UP;
  if (!last || at === undefined || at <= from) return undefined;
  // The first pods of a workload that was made since replace none.
  const firstPodsBy = Math.max(
    from,
    last.key.kind === 'Pod' ? 0 : (last.createdAt ?? 0) + START_UP,
  );
  return {
    what: 'all that it owns has become ready since',
    evidence: about(last, at, 'became ready'),
    // A pod that was replaced, or that restarted much later, may have been well when it failed.
    isGuess:
      blame.fault === 'unstated' && (at > failedAt + HOUR || hasNewPod(context, last, firstPodsBy)),
  };
}

function outputCameSince(context: RuleContext, from: Time): Recovery | undefined {
  const { references, neighbourhood, self } = context;
  const promised = references.flatMap((reference) =>
    reference.role === 'output' && reference.presence === 'present' ? [reference.found] : [],
  );
  // Where Secrets are all that it owns, they are what it is for.
  const owned = neighbourhood.childrenOf(self);
  const outputs = owned.every(({ key }) => key.kind === 'Secret')
    ? [...promised, ...owned]
    : promised;
  const made = outputs.find(({ createdAt = 0 }) => createdAt > from);
  if (made?.createdAt === undefined) return undefined;
  return {
    what: `its output ${displayName(made.key)} has been made since`,
    evidence: about(made, made.createdAt, 'was created'),
  };
}

export const staleFailure: Rule = {
  id: 'stale-failure',
  severity: 'warning',
  grace: 20 * MINUTE,
  title: 'It reports a failure that is over',
  description: `The resource reports failed, but since its last error one of these has happened:

- The object or Service that its message blames has been created, or has become ready.
- Its last logged error says that an object was not found, and that object has been created. This counts only if the status gives no reason.
- The object that it says is in the way has gone.
- All that it owns has become ready, and it blames something unready or a conflict, or gives no reason at all. With no reason, this is only a hint if a pod was replaced, or became ready more than an hour later.
- Its controller has announced a success, recorded one in the status, or made its output.

A line such as "Successfully reconciled" says only that a pass returned no error. It counts if earlier passes logged errors, if the status blames a failed pass, or if it blames a passing error such as a timeout and has not been written since.

The finding closes when the status changes, or when the errors return.`,
  nextStep:
    'Check whether what it manages works. If it does, the status is left over from the old failure. An edit, such as a new annotation, makes most controllers look again.',
  caveats: [
    "It fails for a new reason, its message was not updated, and the controller's log is not being read.",
  ],
  dependsOn: ['logs'],
  explains: [],
  check(context) {
    const { facts, past, messages, covered } = context;
    if (facts.status.state !== 'failed') return quiet('It does not report failed.');
    if (facts.status.finished) return quiet('It is a finished run, whose failure is final.');
    if (past.stateSince === undefined) return quiet('Nothing says when it failed.');

    const lastError = timesOf(messages.filter(({ meaning }) => meaning === 'error')).at(-1);
    const failedAt = Math.max(past.stateSince, facts.status.claim.since ?? 0, lastError ?? 0);
    const recovery =
      blameHasGone(context, failedAt) ??
      loggedLackHasGone(context, failedAt) ??
      succeededSince(context, failedAt + MINUTE, lastError !== undefined) ??
      (covered.logs ? outputCameSince(context, failedAt + MINUTE) : undefined) ??
      partsHaveRecovered(context, failedAt);
    if (!recovery) {
      const why = 'Nothing shows that its failure is over.';
      // After a restart, the errors that gave meaning to a pass's success are out of reach.
      const isUnseen =
        lastError === undefined && (!covered.logs || successesOf(context).length > 0);
      return isUnseen ? undecided(why) : quiet(why);
    }
    return fire({
      summary: `${reports(context)}, but ${recovery.what}`,
      since: recovery.evidence.at,
      evidence: [claimEvidence(context), recovery.evidence],
      command: getSelf(context),
      grounds: recovery.isGuess
        ? guessed('parts that may only have restarted')
        : learned('what has happened since its last error'),
    });
  },
};
