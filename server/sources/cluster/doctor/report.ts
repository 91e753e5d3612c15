import { groupBy } from '@/lib/model/group-by';
import { resourceName } from '@/lib/model/selection';
import { listed } from '@/lib/text/wording';
import type { Check, Examination } from './examine';
import { leastRbac } from './least-rbac';

const REMEDY =
  'What cannot be read is reported as unchecked. This grants what is forbidden (--rbac prints it alone):';

export function isReadable({ forbidden, fault }: Check): boolean {
  return forbidden.length === 0 && fault === undefined;
}

function outcomeOf(check: Check): string {
  const where = check.namespace === '' ? 'cluster-wide' : `in ${check.namespace}`;
  const isReview = check.need.verbs.includes('create');
  if (isReadable(check)) return isReview ? 'Can be asked for' : `Can be read ${where}`;
  if (check.forbidden.length === 0) return `Failing ${where}: ${check.fault}`;
  return `Forbidden ${where}${check.onlyIn ? `, but can be read in ${check.onlyIn}` : ''}`;
}

function nameOf({ need }: Check): string {
  return resourceName(need.kind) + (need.subresource ? `/${need.subresource}` : '');
}

/** Readable kinds are abbreviated. The others are all listed, because each must be fixed. */
function namesOf(checks: Check[]): string {
  const names = checks.map(nameOf);
  return checks.every(isReadable) ? listed(names) : names.join(', ');
}

function sectionsOf(checks: Check[]): string[] {
  const readableFirst = checks.toSorted((a, b) => Number(isReadable(b)) - Number(isReadable(a)));
  return [...groupBy(readableFirst, outcomeOf)].map(([outcome, alike]) => {
    const lines = [...groupBy(alike, ({ need }) => need.purpose)].map(
      ([purpose, group]) => `  for ${purpose}: ${namesOf(group)}`,
    );
    return [outcome, ...lines].join('\n');
  });
}

export function describeExamination({ identity, server, notes, checks }: Examination): string {
  const heading = `Cluster ${identity.cluster} (${server})`;
  const rbac = leastRbac(checks);
  const ending = rbac ? [REMEDY, rbac.trimEnd()] : ['No permission is lacking.'];
  return [heading, ...notes, ...sectionsOf(checks), ...ending].join('\n\n');
}
