import {
  absoluteUrl,
  COVERAGE_PATH,
  overviewPath,
  resourcePath,
  resourcesPath,
} from '@/lib/dashboard/links';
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

export function alertPath(alert: Alert, isOpen = true): string {
  const {
    id,
    rule,
    cluster,
    count,
    resources: [first],
  } = alert;
  if (!first) return COVERAGE_PATH;
  // A problem that has closed lists nothing, but a resource keeps its timeline.
  if (count === 1 || !isOpen) return resourcePath(first.id);
  // A failure's alert keeps its first id, while its problem's id follows the message.
  return resourcesPath(rule ? { problem: id } : { cluster, kind: first.kind, state: 'failed' });
}

export function eventPath(event: AlertEvent): string {
  if (event.type === 'backlog') return overviewPath({ cluster: event.cluster });
  return alertPath(event.told.alert, event.type !== 'closed');
}
