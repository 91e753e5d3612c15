import type { Source } from '@/lib/api/overview';
import { oneLine } from '@/lib/share/plain-text';
import type { OpenFinding } from '@/server/store/alerts/situation';
import type { Alert } from './alert';
import { isWorse } from './route';

const LISTED_RESOURCES = 5;

export const staleAlertId = (source: string): string => `stale-${source}`;

/** For one or more findings with one cause. */
export function problemAlert(findings: OpenFinding[]): Alert {
  const worst = findings.reduce((a, b) => (isWorse(b.severity, a.severity) ? b : a));
  const resources = [...new Map(findings.map(({ resource }) => [resource.id, resource])).values()];
  const { cluster, namespace } = worst.resource;
  return {
    id: worst.problem,
    source: worst.source,
    cluster,
    rule: worst.rule,
    severity: worst.severity,
    title: oneLine(resources.length === 1 ? worst.summary : worst.title),
    since: findings.reduce((earliest, { since }) => Math.min(earliest, since), Infinity),
    namespace: resources.every((each) => each.namespace === namespace) ? namespace : null,
    count: resources.length,
    resources: resources.slice(0, LISTED_RESOURCES),
  };
}

export function staleAlert({ key, cluster, since, why }: Source): Alert {
  return {
    id: staleAlertId(key),
    source: key,
    cluster,
    rule: null,
    severity: 'warning',
    title: oneLine(`Crosscheck cannot see ${cluster}${why ? `: ${why}` : ''}`),
    since: Date.parse(since),
    namespace: null,
    count: 0,
    resources: [],
  };
}
