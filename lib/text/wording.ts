import type { ResourceName } from '@/lib/api/resource';
import type { ReportedState, RuleId, Severity } from '@/lib/model/verdict';

export const STATE_LABELS: Record<ReportedState, string> = {
  failed: 'Failed',
  progressing: 'Progressing',
  deleting: 'Deleting',
  unknown: 'Unknown',
  suspended: 'Suspended',
  ready: 'Ready',
};

export const SEVERITY_LABELS: Record<Severity, string> = {
  critical: 'Critical',
  warning: 'Warning',
  info: 'Info',
};

/** `missing-reference` becomes "Missing reference". */
export function ruleLabel(rule: RuleId): string {
  return rule.charAt(0).toUpperCase() + rule.slice(1).replaceAll('-', ' ');
}

/** The first use of Intl costs a small `scan` a tenth of its time, so it is put off. */
export function formatCount(count: number): string {
  const needsNoSeparator = Number.isInteger(count) && count < 1000 && count >= 0;
  return needsNoSeparator ? String(count) : count.toLocaleString('en');
}

/** "1 resource", "1,200 resources". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** `default/orders`, or the bare name of a cluster-scoped resource. */
export function qualifiedName({
  namespace,
  name,
}: Pick<ResourceName, 'namespace' | 'name'>): string {
  return namespace ? `${namespace}/${name}` : name;
}

const MOST_LISTED = 3;

/** "a, b and c", however many there are. */
export function joined(parts: string[]): string {
  return parts.length < 2 ? parts.join('') : `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}`;
}

/** "a and b", "a, b, c and 4 more". */
export function listed(names: string[]): string {
  const rest = names.length - MOST_LISTED;
  return joined(rest > 1 ? [...names.slice(0, MOST_LISTED), `${formatCount(rest)} more`] : names);
}

/** Generated names differ at their ends, so a long one loses its middle. */
function abridged(text: string, length: number): string {
  const tail = Math.floor(length / 3);
  return text.length <= length ? text : `${text.slice(0, length - tail - 1)}…${text.slice(-tail)}`;
}

/** "Shovel shop/orders", cut so that a long kind or namespace leaves room for the name. */
export function shortLabel({ kind, namespace, name }: ResourceName): string {
  const parts = { namespace: namespace && abridged(namespace, 26), name: abridged(name, 42) };
  return `${abridged(kind, 26)} ${qualifiedName(parts)}`;
}
