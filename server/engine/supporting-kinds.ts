import type { GroupKind } from '@/lib/model/kube';

export const RBAC_GROUP = 'rbac.authorization.k8s.io';

export const EVENT: GroupKind = { group: '', kind: 'Event' };
export const NAMESPACE: GroupKind = { group: '', kind: 'Namespace' };
export const POD: GroupKind = { group: '', kind: 'Pod' };
export const LEASE: GroupKind = { group: 'coordination.k8s.io', kind: 'Lease' };

export const WORKLOAD_KINDS: GroupKind[] = ['Deployment', 'StatefulSet', 'DaemonSet'].map(
  (kind) => ({
    group: 'apps',
    kind,
  }),
);

export const RBAC_KINDS: GroupKind[] = [
  'ClusterRole',
  'ClusterRoleBinding',
  'Role',
  'RoleBinding',
].map((kind) => ({
  group: RBAC_GROUP,
  kind,
}));

/** The groups with a dot that Kubernetes itself serves. Its projects' CRDs end in `k8s.io` too. */
const BUILT_IN_GROUP =
  /^(admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|flowcontrol\.apiserver|metrics|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io$/;
const BUILT_IN_SHORT_GROUPS = ['', 'apps', 'autoscaling', 'batch', 'extensions', 'policy'];

export function isBuiltIn({ group }: GroupKind): boolean {
  return BUILT_IN_SHORT_GROUPS.includes(group) || BUILT_IN_GROUP.test(group);
}

const KINDS_WITH_HEALTH = [
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'Job',
  'Pod',
  'PersistentVolumeClaim',
];

/** Whether an object of this kind can be an unhealthy dependency. */
export function hasHealth(kind: GroupKind): boolean {
  return !isBuiltIn(kind) || KINDS_WITH_HEALTH.includes(kind.kind);
}

export function isEvent({ group, kind }: GroupKind): boolean {
  return kind === 'Event' && (group === '' || group === 'events.k8s.io');
}
