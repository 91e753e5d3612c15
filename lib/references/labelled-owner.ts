// An owner reference is not the only way to say whose a workload is. Some operators leave it out, so
// that a resource can be deleted without its data, and label the workload with the resource instead.
import type { GroupKind, KubeObject } from '@/lib/model/kube';
import { splitWords } from '@/lib/model/words';
import type { KindDirectory } from './reference';

/** A label's domain seldom equals an API group, but shares the word that names the project. */
function isOfProject(domain: string, group: string): boolean {
  const project = group.split('.').slice(0, -1);
  return domain.split('.').some((word) => word.length > 3 && project.includes(word));
}

/**
 * The resource that a label names, as `example.com/forge-name: north` does, or `example.com/parent:
 * north` beside `example.com/parent-type: forge`. People also use such labels to put their own workloads
 * into a queue or a tenant. So the workload must be named after the resource, and not applied by them.
 * Queues and tenants are mostly cluster-scoped, so such a kind counts only in the form with two labels.
 */
export function labelledOwner(
  { metadata }: KubeObject,
  kinds: KindDirectory,
): (GroupKind & { name: string }) | undefined {
  const { labels = {}, annotations = {} } = metadata;
  const isApplied =
    'kubectl.kubernetes.io/last-applied-configuration' in annotations ||
    'meta.helm.sh/release-name' in annotations;
  if (isApplied) return undefined;
  for (const [key, name] of Object.entries(labels)) {
    const [domain = '', part] = key.split('/');
    if (!part || !`-${metadata.name}-`.includes(`-${name}-`)) continue;
    const stated = labels[`${key}-type`] ?? labels[`${key}-kind`];
    const written = stated ?? part.replace(/-?name$/i, '');
    const found = kinds
      .named(splitWords(written).join(''))
      .find(({ group, namespaced }) => (namespaced || stated) && isOfProject(domain, group));
    if (found) return { group: found.group, kind: found.kind, name };
  }
  return undefined;
}
