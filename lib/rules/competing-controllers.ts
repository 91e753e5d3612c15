import { isNodeAgent, isReplica } from '@/lib/controllers/pod';
import { evidenceOfWrite } from '@/lib/evidence/audit';
import { firstTime, lastTime, newestFirst, toEvidence } from '@/lib/evidence/message-series';
import type { MessageSeries } from '@/lib/evidence/message-series';
import { displayName } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import { activePeriod, isReconciling, senderHasGone } from './activity';
import type { RuleContext } from './context';
import { isPersistent } from './error-run';
import { getEvents, getSelf, grepLog } from './kubectl';
import { declared, fire, guessed, learned, quiet, undecided } from './rule';
import type { Outcome, Rule } from './rule';

/** A controller that has not touched the resource for this long has stopped competing. */
const SILENCE = 35 * MINUTE;

const TURNS = 4;

function acrossClusters(context: RuleContext, handover: number): Outcome | undefined {
  const own = context.rivals.length > 0 ? activePeriod(context) : undefined;
  if (!own) return undefined;
  for (const rival of context.rivals) {
    const since = Math.max(own.activeFrom, rival.activeFrom);
    const until = Math.min(own.activeTo, rival.activeTo);
    if (until - since < handover || context.now >= until + SILENCE) continue;

    const { identity } = context.facts;
    const { group, kind, namespace } = rival.key;
    const ownWork = newestFirst(context.messages.filter(isReconciling)).slice(0, 1);
    const evidence = [
      { source: 'status' as const, at: since, text: `It manages ${identity}` },
      ...ownWork.map((series) => toEvidence(series)),
      {
        source: 'cluster' as const,
        at: rival.activeTo,
        text: `${displayName(rival.key)} manages the same thing, and was reconciled`,
        origin: rival.cluster,
        needs: { source: rival.source, group, kind, namespace },
      },
    ];
    const summary = `Two clusters, this one and ${rival.cluster}, are both reconciling what it manages`;
    const grounds = learned('the same external identity in both statuses');
    const cause = {
      key: `contested ${identity}`,
      title: `Two clusters are both reconciling ${displayName(context.facts.key)}`,
    };
    const command = getSelf(context);
    return fire({ summary, since, evidence, command, cause, grounds }, until + SILENCE);
  }
  return undefined;
}

/** Two copies of one program say the same things. Two different controllers may share a resource. */
function areRivals(
  a: MessageSeries,
  b: MessageSeries,
  messages: readonly MessageSeries[],
): boolean {
  if (!a.sender || !b.sender || a.sender.pod === b.sender.pod) return false;
  // One log, saved twice under different names, has the same times.
  if (a.fingerprint !== b.fingerprint || lastTime(a) === lastTime(b)) return false;
  // A conflict is in the API server's words, so it does not show that two pods run one program.
  const areReplicas =
    a.sender.workload === b.sender.workload && isReplica(a.sender.pod) && isReplica(b.sender.pod);
  if (a.wording.isConflict && !areReplicas) return false;
  // Two programs that both read a resource are not competing, and one wording shows one program.
  if (a.sender.workload !== b.sender.workload) return true;
  // Agents on every node all work by design. Replicas may, but then their writes do not collide.
  const collides = (pod: string): boolean =>
    messages.some((series) => series.meaning === 'retry' && series.sender?.pod === pod);
  const pods = [a.sender.pod, b.sender.pod];
  if (pods.every(collides)) return !pods.every(isNodeAgent);
  // A Deployment's replicas are interchangeable, so two have no reason to make the same thing.
  return pods.every(isReplica) && (pods.some(collides) || a.wording.makesThings === true);
}

const keepsColliding = (series: MessageSeries): boolean =>
  series.wording.isConflict === true && isPersistent(series);

function withinCluster(context: RuleContext, handover: number): Outcome | undefined {
  if (context.messages.length < 2) return undefined;
  const work = context.messages.filter(
    (series) =>
      series.sender &&
      (isReconciling(series) || keepsColliding(series)) &&
      !senderHasGone(context, series),
  );
  for (const [index, a] of work.entries()) {
    for (const b of work.slice(index + 1)) {
      if (!areRivals(a, b, context.messages) || a.wording.isFromEveryReplica) continue;
      const since = Math.max(firstTime(a), firstTime(b));
      const until = Math.min(lastTime(a), lastTime(b));
      if (until - since < handover || context.now >= until + SILENCE) continue;

      // Every resource that the two share has the same cause, in whichever order they spoke.
      const pods = [a.sender?.pod, b.sender?.pod].sort().join(' and ');
      const disagreement = {
        summary: `Two controllers are reconciling it: ${pods}`,
        since,
        evidence: [toEvidence(a), toEvidence(b)],
        command:
          b.source === 'event'
            ? getEvents(context)
            : grepLog(context, b.origin, b.needs?.namespace),
        cause: { key: `competing ${pods}`, title: `${pods} are reconciling the same resources` },
        grounds: learned('the same work in the logs or Events of both'),
      };
      return fire(disagreement, until + SILENCE);
    }
  }
  return undefined;
}

/** With no log to go by: each of two controllers keeps undoing what the other wrote. */
function overOneField(context: RuleContext, handover: number): Outcome | undefined {
  if (!context.past.reversals) return undefined;
  const reversals = context.past.reversals.filter(({ byController }) => byController);
  const last = reversals.at(-1);
  if (!last || context.now >= last.undoneAt + SILENCE) return undefined;
  const bout = reversals.filter(({ id }) => id === last.id);
  const writers = [...new Set(bout.map(({ undoneBy }) => undoneBy.name))].sort();
  const since = bout[0]?.undoneAt ?? last.undoneAt;
  if (writers.length < 2 || bout.length < TURNS || last.undoneAt - since < handover)
    return undefined;
  const disagreement = {
    summary: `Two controllers keep overwriting ${last.field}: ${writers.join(' and ')}`,
    since,
    evidence: bout.slice(-TURNS).map(({ undoneAt, undoneBy, madeBy }) => ({
      source: 'history' as const,
      at: undoneAt,
      text: `${undoneBy.name} undid ${madeBy}'s change`,
    })),
    command: getSelf(context, '--show-managed-fields'),
    grounds: declared('the writers in managedFields'),
  };
  return fire(disagreement, last.undoneAt + SILENCE);
}

/** Two programs may each keep a part of one status. Two copies of one program have no reason to. */
function takingTurns(context: RuleContext, handover: number): Outcome | undefined {
  if (context.writes.length <= TURNS) return undefined;
  const turns = context.writes
    .filter(({ isStatus, refusal }) => isStatus && !refusal)
    .filter((write, index, all) => write.user !== all[index - 1]?.user);
  const [first, last] = [turns[1], turns.at(-1)];
  if (!first || !last || turns.length <= TURNS || context.now >= last.at + SILENCE)
    return undefined;
  if (last.at - first.at < handover) return undefined;
  const recent = turns.slice(-TURNS);
  const isOneProgram = recent.every(({ manager }) => manager && manager === last.manager);
  const disagreement = {
    summary: 'Different users take turns to write its status',
    since: first.at,
    evidence: recent.map((write) => evidenceOfWrite(write)),
    command: getSelf(context, '--show-managed-fields'),
    grounds: isOneProgram
      ? learned('the audit log, in which one program writes as different users')
      : guessed('the writers in the audit log'),
  };
  return fire(disagreement, last.at + SILENCE);
}

export const competingControllers: Rule = {
  id: 'competing-controllers',
  severity: 'critical',
  grace: 3 * MINUTE,
  title: 'Two controllers are reconciling the same thing',
  description: `Two controllers have been reconciling the same thing for longer than a handover takes. There are four ways to see that:

- Two pods log the same work, or report the same Events, about the resource, or two replicas of one Deployment keep logging conflicts about it. Replicas of one workload count only if their writes collide or both create things. Agents that run on every node never count.
- Two controllers keep undoing each other's value for one field of the spec.
- An audit log shows different users taking turns to write the status. Unless they run the same program, this is only a hint.
- Resources of one kind in two clusters have the same external identity, and neither is suspended. A plain serial number counts only if their names are equal too.

The finding closes when one of the two pods has gone, when the resource is suspended, or when one controller has been silent about it for 35 minutes.`,
  nextStep: 'Decide which controller should be in charge, and stop or suspend the other one.',
  caveats: [
    'One copy only observes, and does not say so with the management policy `Observe` or a `read-only` annotation.',
    'Two installations share the work by design, and both log that they saw the resource.',
  ],
  dependsOn: ['logs'],
  explains: ['error-logs', 'warning-events', 'reverted-change', 'never-settles', 'flapping'],
  check(context, handover) {
    if (context.facts.suspension) return quiet('It is suspended.');
    const found =
      acrossClusters(context, handover) ??
      withinCluster(context, handover) ??
      overOneField(context, handover) ??
      takingTurns(context, handover);
    const why = 'No second controller was at work on it for longer than a handover.';
    const isUnseen = !context.covered.logs && context.rivals.length > 0;
    return found ?? (isUnseen ? undecided(why) : quiet(why));
  },
};
