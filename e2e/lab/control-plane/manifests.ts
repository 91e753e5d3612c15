import { randomUUID } from 'node:crypto';
import type { JsonObject } from '@/lib/model/json';
import { guessPlural } from '@/lib/model/kind';
import type { KubeObject } from '@/lib/model/kube';
import { formatTime } from '@/lib/model/time';

export interface CrdOptions {
  group: string;
  kind: string;
  /** True unless given. */
  namespaced?: boolean;
  /** Whether it has a status subresource: true unless given. */
  status?: boolean;
  /** All are served, and the first is stored. `v1` unless given. */
  versions?: string[];
  labels?: Record<string, string>;
  columns?: JsonObject[];
}

export interface PolicyRule extends JsonObject {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
}

const RBAC = 'rbac.authorization.k8s.io';

/** A CRD that takes any fields. */
export function crdManifest(options: CrdOptions): KubeObject {
  const { group, kind, namespaced = true, status = true, versions = ['v1'], labels } = options;
  const plural = guessPlural(kind);
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, labels },
    spec: {
      group,
      names: { kind, plural },
      scope: namespaced ? 'Namespaced' : 'Cluster',
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        additionalPrinterColumns: options.columns,
        subresources: status ? { status: {} } : undefined,
        schema: {
          openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
        },
      })),
    },
  };
}

/** A role and its binding. `user` may be `system:serviceaccount:NAMESPACE:NAME`. */
export function grantManifests(
  user: string,
  rules: PolicyRule[],
  namespace?: string,
): KubeObject[] {
  const kind = namespace ? 'Role' : 'ClusterRole';
  const metadata = { name: `grant-${randomUUID()}`, namespace };
  const [, home, account] = /^system:serviceaccount:(.+):(.+)$/.exec(user) ?? [];
  const subject = account
    ? { kind: 'ServiceAccount', namespace: home, name: account }
    : { kind: 'User', apiGroup: RBAC, name: user };
  const roleRef = { apiGroup: RBAC, kind, name: metadata.name };
  return [
    { apiVersion: `${RBAC}/v1`, kind, metadata, rules },
    { apiVersion: `${RBAC}/v1`, kind: `${kind}Binding`, metadata, roleRef, subjects: [subject] },
  ];
}

/** An Event of this moment: a Warning, unless `fields` has another `type`. */
export function eventManifest(about: KubeObject, fields: JsonObject): KubeObject {
  const { apiVersion, kind } = about;
  const { name, namespace, uid } = about.metadata;
  const now = formatTime(Date.now());
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { name: `${name}.${randomUUID()}`, namespace: namespace ?? 'default' },
    involvedObject: { apiVersion, kind, name, namespace, uid },
    type: 'Warning',
    count: 1,
    firstTimestamp: now,
    lastTimestamp: now,
    ...fields,
  };
}
