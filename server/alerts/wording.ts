import { absoluteUrl, COVERAGE_PATH, overviewPath, problemPath } from '@/lib/dashboard/links';
import { displayName } from '@/lib/model/kube';
import { SEVERITIES } from '@/lib/model/verdict';
import { kindOf } from './alert';
import type { Alert, AlertEvent, Resolution } from './alert';

const CLOSINGS: Record<Resolution, string> = {
  fixed: 'Fixed',
  unobserved: 'No longer observed',
  muted: 'Muted',
  moved: 'Still open, but under another cause or route',
};

export function closingWords(alert: Alert, resolution: Resolution): string {
  const isBack = kindOf(alert) === 'stale-source' && resolution === 'fixed';
  return isBack ? 'Watching again' : CLOSINGS[resolution];
}

export function backlogTitle(cluster: string, { length }: Alert[]): string {
  const problems = length === 1 ? '1 problem was' : `${length} problems were`;
  return `${problems} already open in ${cluster} when alerts began`;
}

export function worstFirst<T>(items: T[], severityOf: (item: T) => Alert['severity']): T[] {
  const rank = (item: T): number => SEVERITIES.indexOf(severityOf(item));
  return [...items].sort((a, b) => rank(a) - rank(b));
}

export function resourceList({ resources, count }: Alert): string {
  const more = count > resources.length ? ` and ${count - resources.length} more` : '';
  return (
    resources.map((each) => displayName({ ...each, namespace: each.namespace ?? '' })).join(', ') +
    more
  );
}

/** Null without `--public-url`, because a local address is of no use to whoever gets the alert. */
export function linkTo(publicUrl: string | undefined, path: string): string | null {
  return publicUrl ? absoluteUrl(publicUrl, path) : null;
}

/** The alert about a stale cluster has no resources, and no problem. */
export function alertPath({ id, resources }: Alert): string {
  return resources.length > 0 ? problemPath(id) : COVERAGE_PATH;
}

export function eventPath(event: AlertEvent): string {
  if (event.type === 'backlog') return overviewPath({ cluster: event.cluster });
  return alertPath(event.told.alert);
}
