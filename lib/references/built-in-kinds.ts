import { guessPlural } from '@/lib/model/kind';
import type { KindInfo } from '@/lib/model/kind';
import type { KindDirectory, KnownKind } from './reference';

/** Each kind is written with its short name, where it has one, after a colon. */
const GROUPS: Record<string, { namespaced?: string; cluster?: string }> = {
  '': {
    namespaced: `Secret ConfigMap:cm Service:svc ServiceAccount:sa Pod:po PersistentVolumeClaim:pvc
      Endpoints:ep ReplicationController:rc ResourceQuota:quota LimitRange:limits`,
    cluster: 'Namespace:ns Node:no PersistentVolume:pv',
  },
  apps: { namespaced: 'Deployment:deploy StatefulSet:sts DaemonSet:ds ReplicaSet:rs' },
  batch: { namespaced: 'Job CronJob:cj' },
  'networking.k8s.io': { namespaced: 'Ingress:ing NetworkPolicy:netpol', cluster: 'IngressClass' },
  'rbac.authorization.k8s.io': {
    namespaced: 'Role RoleBinding',
    cluster: 'ClusterRole ClusterRoleBinding',
  },
  'storage.k8s.io': { cluster: 'StorageClass:sc' },
  'scheduling.k8s.io': { cluster: 'PriorityClass:pc' },
  policy: { namespaced: 'PodDisruptionBudget:pdb' },
};

function kindsIn(group: string, written: string | undefined, namespaced: boolean): KindInfo[] {
  return (written?.split(/\s+/) ?? []).map((entry) => {
    const [kind = '', ...shortNames] = entry.split(':');
    return { group, kind, version: 'v1', plural: guessPlural(kind), shortNames, namespaced };
  });
}

/** The kinds of Kubernetes itself that custom resources name. No CRD describes them. */
export const BUILT_IN_KINDS: KindInfo[] = Object.entries(GROUPS).flatMap(([group, kinds]) => [
  ...kindsIn(group, kinds.namespaced, true),
  ...kindsIn(group, kinds.cluster, false),
]);

const BUILT_IN_BY_NAME = new Map(BUILT_IN_KINDS.map((kind) => [kind.kind.toLowerCase(), kind]));

/** Every kind of that name, with Kubernetes' own even where a capture holds none of it. */
export function kindsNamed(kinds: KindDirectory, name: string): readonly KnownKind[] {
  const known = kinds.named(name);
  const builtIn = BUILT_IN_BY_NAME.get(name.toLowerCase());
  if (!builtIn || known.some(({ group }) => group === builtIn.group)) return known;
  return [...known, builtIn];
}
