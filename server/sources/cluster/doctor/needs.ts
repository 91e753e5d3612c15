import type { ApiKind } from '../client/paths';
import type { Discovery } from '../kinds/discovery';

export type Verb = 'get' | 'list' | 'watch' | 'create';

/** A permission that Crosscheck would use, and what for. */
export interface Need {
  kind: ApiKind;
  subresource?: 'log';
  verbs: Verb[];
  purpose: string;
}

const FOLLOW: Verb[] = ['list', 'watch'];
/** A referenced object is fetched before it is called missing. */
const FOLLOW_AND_FETCH: Verb[] = ['get', 'list', 'watch'];
const RBAC_KINDS = ['Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding'];

const SUPPORTING_KINDS = [
  {
    purpose: 'schemas, and new kinds at once',
    verbs: FOLLOW,
    names: ['CustomResourceDefinition.apiextensions.k8s.io'],
  },
  { purpose: 'events about resources', verbs: FOLLOW, names: ['Event'] },
  {
    purpose: 'references to them',
    verbs: FOLLOW_AND_FETCH,
    names: [
      'Secret',
      'ConfigMap',
      'ServiceAccount',
      'Service',
      'PersistentVolumeClaim',
      'Namespace',
    ],
  },
  {
    purpose: 'controllers and workloads',
    verbs: FOLLOW_AND_FETCH,
    names: [
      'Pod',
      'Deployment.apps',
      'StatefulSet.apps',
      'DaemonSet.apps',
      'Job.batch',
      'CronJob.batch',
      'HorizontalPodAutoscaler.autoscaling',
      'Lease.coordination.k8s.io',
    ],
  },
  {
    purpose: "finding each kind's controller",
    verbs: FOLLOW,
    names: RBAC_KINDS.map((kind) => `${kind}.rbac.authorization.k8s.io`),
  },
];

export function needsOf(selected: ApiKind[], { kinds }: Discovery, logs: boolean): Need[] {
  const needs: Need[] = selected.map((kind) => ({
    kind,
    verbs: FOLLOW_AND_FETCH,
    purpose: 'judging them',
  }));
  for (const { names, verbs, purpose } of SUPPORTING_KINDS) {
    const served = names.flatMap((name) => kinds.get(name)?.info ?? []);
    needs.push(...served.map((kind) => ({ kind, verbs, purpose })));
  }
  const pods = kinds.get('Pod')?.info;
  if (logs && pods) {
    needs.push({ kind: pods, subresource: 'log', verbs: ['get'], purpose: "controllers' logs" });
  }
  return needs;
}

/** Which reviews sign-in needs. The collector makes them on behalf of the web processes. */
export interface Reviews {
  access: boolean;
  tokens: boolean;
}

function reviewNeed(group: string, kind: string, purpose: string): Need {
  const plural = `${kind.toLowerCase()}s`;
  return {
    kind: { group, version: 'v1', kind, plural, namespaced: false },
    verbs: ['create'],
    purpose,
  };
}

export function reviewNeedsOf({ access, tokens }: Reviews): Need[] {
  const needs: Need[] = [];
  if (access) {
    needs.push(
      reviewNeed(
        'authorization.k8s.io',
        'SubjectAccessReview',
        'showing anything to people who sign in',
      ),
    );
  }
  if (tokens) needs.push(reviewNeed('authentication.k8s.io', 'TokenReview', "scripts' tokens"));
  return needs;
}

/** As RBAC writes it: `pods/log`. */
export function rbacResource({ kind, subresource }: Need): string {
  return subresource ? `${kind.plural}/${subresource}` : kind.plural;
}
