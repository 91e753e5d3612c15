import { isSupporting } from '@/lib/model/built-in';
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

export const SECRET: GroupKind = { group: '', kind: 'Secret' };
export const SERVICE: GroupKind = { group: '', kind: 'Service' };
export const JOB: GroupKind = { group: 'batch', kind: 'Job' };
export const CRON_JOB: GroupKind = { group: 'batch', kind: 'CronJob' };
export const AUTOSCALER: GroupKind = { group: 'autoscaling', kind: 'HorizontalPodAutoscaler' };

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
  return !isSupporting(kind) || KINDS_WITH_HEALTH.includes(kind.kind);
}

export function isEvent({ group, kind }: GroupKind): boolean {
  return kind === 'Event' && (group === '' || group === 'events.k8s.io');
}

export const isWorkload = ({ group, kind }: GroupKind): boolean =>
  WORKLOAD_KINDS.some((workload) => workload.group === group && workload.kind === kind);
