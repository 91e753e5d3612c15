import { matchesLabels, parseLabelSelector } from '@/lib/model/label-selector';
import { MINUTE, parseDuration } from '@/lib/model/time';
import { SEVERITIES } from '@/lib/model/verdict';
import type { Severity } from '@/lib/model/verdict';
import type { Audience, Failure, OpenFinding } from '@/server/store/alerts/situation';
import type { ReceiverConfig } from '@/server/config/alerts-config';

/** One resource's part in a problem. */
export type Member = OpenFinding | Failure;

/** What one receiver wants to hear of, and when. */
export interface Route {
  audience: Audience;
  holdFor: number;
  wantsStale: boolean;
  takesCluster(cluster: string): boolean;
  takes(member: Member): boolean;
}

const DEFAULT_HOLD = 5 * MINUTE;

export function isWorse(severity: Severity, than: Severity): boolean {
  return SEVERITIES.indexOf(severity) < SEVERITIES.indexOf(than);
}

export function routeOf(receiver: ReceiverConfig): Route {
  const { clusters, namespaces, labels = '', severity = 'warning' } = receiver.match ?? {};
  const selector = parseLabelSelector(labels) ?? [];
  return {
    audience: { clusters, namespaces },
    holdFor: parseDuration(receiver.for ?? '') ?? DEFAULT_HOLD,
    wantsStale: receiver.staleSources ?? true,
    takesCluster: (cluster) => clusters?.includes(cluster) ?? true,
    takes: (member) =>
      (member.rule ? !isWorse(severity, member.severity) : receiver.failures === true) &&
      (namespaces?.includes(member.resource.namespace ?? '') ?? true) &&
      matchesLabels(selector, member.labels),
  };
}
