import type { GroupKind } from './kube';
import { wordSet } from './words';

/** Kubernetes' own machinery, which a capture holds as evidence about everything else. */
const SUPPORTING_GROUPS = new Set([
  'apps',
  'extensions',
  'admissionregistration.k8s.io',
  'apidiscovery.k8s.io',
  'apiextensions.k8s.io',
  'apiregistration.k8s.io',
  'authentication.k8s.io',
  'authorization.k8s.io',
  'certificates.k8s.io',
  'coordination.k8s.io',
  'discovery.k8s.io',
  'events.k8s.io',
  'flowcontrol.apiserver.k8s.io',
  'internal.apiserver.k8s.io',
  'meta.k8s.io',
  'metrics.k8s.io',
  'networking.k8s.io',
  'node.k8s.io',
  'rbac.authorization.k8s.io',
  'resource.k8s.io',
  'scheduling.k8s.io',
  'storage.k8s.io',
  'storagemigration.k8s.io',
]);

/** A pasted table or fragment has no group either, whatever its kind. */
const CORE_KINDS = wordSet(`Binding ComponentStatus Config ConfigMap Endpoints Event LimitRange
  Namespace Node PersistentVolume PersistentVolumeClaim Pod PodTemplate ReplicationController
  ResourceQuota Secret Service ServiceAccount`);

export function isSupporting({ group, kind }: GroupKind): boolean {
  if (group === '') return CORE_KINDS.has(kind);
  return SUPPORTING_GROUPS.has(group) || (group === 'batch' && kind === 'Job');
}

/** Served by Kubernetes itself. Its projects' CRDs have groups that end in `k8s.io` too. */
export function isBuiltIn(kind: GroupKind): boolean {
  return isSupporting(kind) || ['autoscaling', 'batch', 'policy'].includes(kind.group);
}
