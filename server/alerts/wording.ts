import {
  absoluteUrl,
  COVERAGE_PATH,
  overviewPath,
  resourcePath,
  resourcesPath,
} from '@/lib/dashboard/links';
import { displayName } from '@/lib/model/kube';
import { SEVERITIES } from '@/lib/model/verdict';
import type { Alert, AlertEvent, Resolution } from './alert';

const CLOSINGS: Record<Resolution, string> = {
  fixed: 'Fixed',
  unobserved: 'No longer observed',
  muted: 'Muted',
  moved: 'Still open, but under another cause or route',
};

export function closingWords({ rule }: Alert, resolution: Resolution): string {
  return rule === null && resolution === 'fixed' ? 'Watching again' : CLOSINGS[resolution];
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

/** Null without `--public-url`: an address of this machine would lead nobody anywhere. */
export function linkTo(publicUrl: string | undefined, path: string): string | null {
  return publicUrl ? absoluteUrl(publicUrl, path) : null;
}

export function alertPath({ id, count, resources: [first] }: Alert, isOpen = true): string {
  if (!first) return COVERAGE_PATH;
  // A problem that has closed lists nothing, but a resource keeps its timeline.
  return count > 1 && isOpen ? resourcesPath({ problem: id }) : resourcePath(first.id);
}

export function eventPath(event: AlertEvent): string {
  if (event.type === 'backlog') return overviewPath({ cluster: event.cluster });
  return alertPath(event.told.alert, event.type !== 'closed');
}
