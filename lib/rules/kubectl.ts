import type { ObjectKey } from '@/lib/model/kube';
import { asOperand, quote } from '@/lib/text/shell-words';
import type { Dossier } from './dossier';

export function kubectl(
  { kubectl: { context } }: Dossier,
  namespace: string,
  ...words: string[]
): string {
  const scope = [
    ...(context ? ['--context', context] : []),
    ...(namespace ? ['-n', namespace] : []),
  ];
  return ['kubectl', ...scope, ...words].map(quote).join(' ');
}

export function kubectlGet(dossier: Dossier, key: ObjectKey, ...flags: string[]): string {
  const resource = asOperand(dossier.kubectl.resourceName(key));
  return kubectl(dossier, key.namespace, 'get', resource, asOperand(key.name), ...flags);
}

export const getSelf = (dossier: Dossier, ...flags: string[]): string =>
  kubectlGet(dossier, dossier.facts.key, '-o', 'yaml', ...flags);

export function getEvents(dossier: Dossier): string {
  const { kind, namespace, name } = dossier.facts.key;
  const selector = `involvedObject.kind=${kind},involvedObject.name=${name}`;
  return kubectl(dossier, namespace || 'default', 'get', 'events', '--field-selector', selector);
}

/** `origin` is `namespace/pod/container`, or the path of a file. */
export function grepLog(
  dossier: Dossier,
  origin: string,
  podNamespace: string | undefined,
): string {
  const grep = `grep -F -- ${quote(dossier.facts.key.name)}`;
  const [namespace, pod, container, ...rest] = origin.split('/');
  if (namespace !== podNamespace || !namespace || !pod || !container || rest.length > 0) {
    return `${grep} ${quote(origin)}`;
  }
  return `${kubectl(dossier, namespace, 'logs', asOperand(pod), '-c', container)} | ${grep}`;
}
