import { isNodeAgent, isReplica } from '@/lib/controllers/pod';
import { firstTime, lastTime, newestFirst, toEvidence } from '@/lib/evidence/trace';
import type { Trace } from '@/lib/evidence/trace';
import { displayName } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import { activePeriod, isReconciling } from './activity';
import type { Dossier } from './dossier';
import { getEvents, getSelf, grepLog } from './kubectl';
import { fire, quiet, undecided } from './rule';
import type { Outcome, Rule } from './rule';

/** A controller that has not touched the resource for this long has stopped competing. */
const SILENCE = 35 * MINUTE;

/** Every replica answers admission requests, and sees every change. */
const NOT_RECONCILING = /webhook|admission|validat|mutat|default|watch|informer|enqueu|cache/i;

const TURNS = 4;
const MAKES_THINGS = /\b(creat|delet|scal|provision|restart|rotat|submitt|upgrad)(ed|ing)\b/i;

function acrossClusters(dossier: Dossier, handover: number): Outcome | undefined {
  const own = dossier.rivals.length > 0 ? activePeriod(dossier) : undefined;
  if (!own) return undefined;
  for (const rival of dossier.rivals) {
    const since = Math.max(own.activeFrom, rival.activeFrom);
    const until = Math.min(own.activeTo, rival.activeTo);
    if (until - since < handover || dossier.now >= until + SILENCE) continue;

    const { identity } = dossier.facts;
    const { group, kind, namespace } = rival.key;
    const ownWork = newestFirst(dossier.traces.filter(isReconciling)).slice(0, 1);
    const evidence = [
      { source: 'status' as const, at: since, text: `It manages ${identity}` },
      ...ownWork.map((trace) => toEvidence(trace)),
      {
        source: 'cluster' as const,
        at: rival.activeTo,
        text: `${displayName(rival.key)} manages the same, and was reconciled`,
        origin: rival.cluster,
        needs: { source: rival.source, group, kind, namespace },
      },
    ];
    const summary = `Cluster ${rival.cluster} is reconciling the same thing at the same time`;
    return fire({ summary, since, evidence, command: getSelf(dossier) }, until + SILENCE);
  }
  return undefined;
}

/** Two copies of one program say the same things. Two different controllers may share a resource. */
function areRivals(a: Trace, b: Trace, traces: readonly Trace[]): boolean {
  if (!a.speaker || !b.speaker || a.speaker.pod === b.speaker.pod) return false;
  // One log, saved twice under different names, has the same times.
  if (a.fingerprint !== b.fingerprint || lastTime(a) === lastTime(b)) return false;
  if (a.speaker.workload !== b.speaker.workload) return true;
  // Agents on every node all work by design. Replicas may, but then their writes do not collide.
  const collides = (pod: string): boolean =>
    traces.some((trace) => trace.meaning === 'retry' && trace.speaker?.pod === pod);
  const pods = [a.speaker.pod, b.speaker.pod];
  if (pods.every(collides)) return !pods.every(isNodeAgent);
  // A Deployment's replicas are interchangeable, so two have no reason to make the same thing.
  return pods.every(isReplica) && (pods.some(collides) || MAKES_THINGS.test(a.text));
}

function withinCluster(dossier: Dossier, handover: number): Outcome | undefined {
  const work = dossier.traces.filter((trace) => trace.speaker && isReconciling(trace));
  for (const [index, a] of work.entries()) {
    for (const b of work.slice(index + 1)) {
      if (!areRivals(a, b, dossier.traces) || NOT_RECONCILING.test(a.text)) continue;
      const since = Math.max(firstTime(a), firstTime(b));
      const until = Math.min(lastTime(a), lastTime(b));
      if (until - since < handover || dossier.now >= until + SILENCE) continue;

      // Every resource that the two share has the same cause, in whichever order they spoke.
      const pods = [a.speaker?.pod, b.speaker?.pod].sort().join(' and ');
      const disagreement = {
        summary: `Two controllers are reconciling it: ${pods}`,
        since,
        evidence: [toEvidence(a), toEvidence(b)],
        command:
          b.source === 'event'
            ? getEvents(dossier)
            : grepLog(dossier, b.origin, b.needs?.namespace),
        cause: { key: `competing ${pods}`, title: `${pods} are reconciling the same resources` },
      };
      return fire(disagreement, until + SILENCE);
    }
  }
  return undefined;
}

/** With no log to go by: each of two controllers keeps undoing what the other wrote. */
function overOneField(dossier: Dossier, handover: number): Outcome | undefined {
  const reversals = (dossier.past.reversals ?? []).filter(({ byController }) => byController);
  const last = reversals.at(-1);
  if (!last || dossier.now >= last.undoneAt + SILENCE) return undefined;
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
    command: getSelf(dossier, '--show-managed-fields'),
  };
  return fire(disagreement, last.undoneAt + SILENCE);
}

export const competingControllers: Rule = {
  id: 'competing-controllers',
  severity: 'critical',
  grace: 3 * MINUTE,
  check(dossier, handover) {
    if (dossier.facts.suspension) return quiet('It is suspended.');
    const found =
      acrossClusters(dossier, handover) ??
      withinCluster(dossier, handover) ??
      overOneField(dossier, handover);
    const why = 'No second controller was at work on it for longer than a handover.';
    const isUnseen = !dossier.covered.logs && dossier.rivals.length > 0;
    return found ?? (isUnseen ? undecided(why) : quiet(why));
  },
};
