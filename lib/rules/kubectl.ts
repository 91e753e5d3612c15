import type { ObjectKey } from '@/lib/model/kube';
import { asOperand, quote } from '@/lib/text/shell-words';
import type { RuleContext } from './context';

export function kubectl(
  { kubectl: { context } }: RuleContext,
  namespace: string,
  ...words: string[]
): string {
  const scope = [
    ...(context ? ['--context', context] : []),
    ...(namespace ? ['-n', namespace] : []),
  ];
  return ['kubectl', ...scope, ...words].map(quote).join(' ');
}

export function kubectlGet(context: RuleContext, key: ObjectKey, ...flags: string[]): string {
  const resource = asOperand(context.kubectl.resourceName(key));
  return kubectl(context, key.namespace, 'get', resource, asOperand(key.name), ...flags);
}

export const getSelf = (context: RuleContext, ...flags: string[]): string =>
  context.kubectl.getWhole ?? kubectlGet(context, context.facts.key, '-o', 'yaml', ...flags);

export function getEvents(context: RuleContext): string {
  const { kind, namespace, name } = context.facts.key;
  const selector = `involvedObject.kind=${kind},involvedObject.name=${name}`;
  return kubectl(context, namespace || 'default', 'get', 'events', '--field-selector', selector);
}

/** `origin` is `namespace/pod/container`, or the path of a file. */
export function grepLog(
  context: RuleContext,
  origin: string,
  podNamespace: string | undefined,
  text: string = context.facts.key.name,
): string {
  const grep = `grep -F -- ${quote(text)}`;
  const [namespace, pod, container, ...rest] = origin.split('/');
  if (namespace !== podNamespace || !namespace || !pod || !container || rest.length > 0) {
    return `${grep} ${quote(origin)}`;
  }
  return `${kubectl(context, namespace, 'logs', asOperand(pod), '-c', container)} | ${grep}`;
}
