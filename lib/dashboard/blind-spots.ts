import type { Controller, KindSummary } from '@/lib/api/overview';
import { resourceName } from '@/lib/model/selection';

/** The evidence that most findings rest on. */
const MOST_MISSED = ['secrets', 'events'];

function rankOf(kind: KindSummary): number {
  if (kind.selected) return 0;
  return MOST_MISSED.includes(resourceName(kind)) ? 1 : 2;
}

/** As RBAC names them, and those that are missed most first, since a long list gets cut short. */
export function namesByNeed(kinds: KindSummary[]): string[] {
  return [...new Set(kinds.toSorted((a, b) => rankOf(a) - rankOf(b)).map(resourceName))];
}

export function withForbiddenLogs(controllers: Controller[]): Controller[] {
  return controllers.filter(({ logs }) => logs.some(({ state }) => state === 'forbidden'));
}
