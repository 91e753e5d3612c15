import type { ResourceDetail } from '@/lib/api/resource';
import { asOperand, quote } from '@/lib/text/shell-words';

/** Confirms a status that no finding disputes. A finding brings a command of its own. */
export function describeCommand(resource: ResourceDetail): string {
  const { context, group, plural, namespace, name } = resource;
  const scope = [
    ...(context ? ['--context', context] : []),
    ...(namespace ? ['-n', namespace] : []),
  ];
  const operands = [group ? `${plural}.${group}` : plural, name].map(asOperand);
  return ['kubectl', ...scope, 'describe', ...operands].map(quote).join(' ');
}
