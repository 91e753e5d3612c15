import { readWrites } from '@/lib/evidence/writes';
import { latest } from '@/lib/model/extremes';
import { asObject, asText, objectsIn, stringsIn } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';

export interface Role {
  id: string;
  changedAt?: Time;
  /** All that it allows, so that a change can be told. */
  rules: { verbs: string[]; resources: string[] }[];
  /** The groups and resources that it may change. What it may only read identifies nobody. */
  writes: { groups: string[]; resources: string[]; verbs: string[] }[];
}

export interface Binding {
  role: string;
  changedAt?: Time;
  /** Empty for a ClusterRoleBinding, which holds everywhere. */
  namespace: string;
  /** `namespace/name` of each service account. */
  accounts: string[];
}

/** How closely a permission fits a kind's controller, weakest first. */
export const FITS = ['none', 'object', 'group', 'status'] as const;
export type Fit = (typeof FITS)[number];

const WRITING_VERBS = ['create', 'update', 'patch', '*'];

const changedAt = (object: KubeObject): Time | undefined =>
  latest(readWrites(object).map(({ at }) => at));

export function readRole(object: KubeObject): Role {
  const { metadata, rules } = object;
  const writing = objectsIn(rules).filter((rule) =>
    stringsIn(rule.verbs).some((verb) => WRITING_VERBS.includes(verb)),
  );
  return {
    id: `${metadata.namespace ?? ''}/${metadata.name}`,
    changedAt: changedAt(object),
    rules: objectsIn(rules).map((rule) => ({
      verbs: stringsIn(rule.verbs),
      resources: stringsIn(rule.resources),
    })),
    writes: writing.map((rule) => ({
      groups: stringsIn(rule.apiGroups),
      verbs: stringsIn(rule.verbs),
      resources: stringsIn(rule.resources),
    })),
  };
}

export function readBinding(object: KubeObject): Binding {
  const { metadata, roleRef, subjects } = object;
  const role = asObject(roleRef);
  const own = metadata.namespace ?? '';
  const accounts = objectsIn(subjects).filter(({ kind }) => kind === 'ServiceAccount');
  return {
    role: `${role?.kind === 'Role' ? own : ''}/${asText(role?.name)}`,
    changedAt: changedAt(object),
    namespace: own,
    accounts: accounts.map(({ namespace, name }) => `${asText(namespace) ?? own}/${asText(name)}`),
  };
}

/** A rule for every group counts for nothing: cluster-admin and the garbage collector have one. */
export function fitOf(role: Role, group: string, plural: string): Fit {
  const resources = role.writes
    .filter(({ groups }) => groups.includes(group))
    .flatMap((rule) => rule.resources);
  if (resources.includes(`${plural}/status`)) return 'status';
  if (resources.includes('*') || resources.includes('*/status')) return 'group';
  return resources.includes(plural) ? 'object' : 'none';
}

/** Whether a role allows it by any rule, including one for every group. With no verb, any will do. */
export function allowsWriting(
  { writes }: Role,
  group: string,
  resource: string,
  verb?: string,
): boolean {
  const subresource = resource.replace(/^[^/]*/, '*');
  return writes.some(
    ({ groups, resources, verbs }) =>
      (verb === undefined || verbs.includes(verb) || verbs.includes('*')) &&
      (groups.includes(group) || groups.includes('*')) &&
      resources.some((named) => named === resource || named === '*' || named === subresource),
  );
}
