import { statusWrittenAt } from '@/lib/evidence/facts';
import { lastTime } from '@/lib/evidence/trace';
import { MINUTE } from '@/lib/model/time';
import { isReconciling } from './activity';
import { claimEvidence, reports, reportsNothing, whyStatusIsOwed } from './claim';
import type { Dossier, Outage } from './dossier';
import { kubectl } from './kubectl';
import { afterGrace, quiet, undecided } from './rule';
import type { Rule } from './rule';

/** A controller that is refused this very kind is down for it, whatever else it still does. */
function blindSpot({ controller, facts, traces }: Dossier): Outage | undefined {
  const refusal = controller?.refusal;
  if (!refusal?.evidence.some(({ text }) => text.includes(`.${facts.key.kind}: `)))
    return undefined;
  const isWorkedOn = traces.some(
    (trace) => isReconciling(trace) && lastTime(trace) > refusal.since + MINUTE,
  );
  return isWorkedOn ? undefined : refusal;
}

export const controllerDown: Rule = {
  id: 'controller-down',
  severity: 'critical',
  grace: 2 * MINUTE,
  check(dossier, grace) {
    const { controller, facts, now } = dossier;
    if (facts.status.finished || facts.status.state === 'suspended') {
      return quiet('It is finished or suspended, and needs no controller.');
    }
    if (!controller) return undecided('Its controller is not known for sure.');
    const { namespace, name, id } = controller;
    const health =
      typeof controller.health === 'string'
        ? (blindSpot(dossier) ?? controller.health)
        : controller.health;
    if (health === 'running') return quiet('Its controller is running.');
    if (health === 'unknown') return undecided('Whether its controller runs cannot be seen.');
    if (reportsNothing(dossier) && !whyStatusIsOwed(dossier))
      return quiet('It has no status to go stale.');
    if ((statusWrittenAt(facts) ?? 0) > health.since + grace + MINUTE && health.isInferred) {
      return quiet('Its status has been written since its controller seemed to stall.');
    }

    const outage = `${namespace ? `${namespace}/` : ''}${name} ${health.what}`;
    return afterGrace(now, health.since, grace, () => ({
      summary: `${reports(dossier)}, but its controller ${outage}`,
      since: health.since,
      evidence: [claimEvidence(dossier), ...health.evidence],
      command: kubectl(dossier, namespace, 'get', 'pods,leases'),
      cause: { key: `down ${id}`, title: `Controller ${outage}, so what it reports is old news` },
    }));
  },
};
