// What a GitOps resource has applied. Flux and Argo CD list it in the status. Helm lists it only in the
// release's Secret, which we never read, but it marks every object that it installs with the release.
// An inventory ties a parent to the problem of what it applied, whose health is not the parent's own.
import { isBuiltIn } from '@/lib/model/built-in';
import { valueAt, valuesAt } from '@/lib/model/field-path';
import { asObject, asText } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';
import type { ProfileSet } from '@/lib/profiles/profile-set';
import type { KindProfile } from '@/lib/profiles/schema';

export interface InventoryEntry {
  field: string;
  target: ObjectKey;
  /** Whether the target is an object of this cluster, so that one which has gone is a missing output. */
  isHere: boolean;
  /** The target is a Helm release, and stands for all the objects that are marked with it. */
  isRelease?: boolean;
}

export const MOST_APPLIED = 200;

/** Flux and cli-utils write an entry as `namespace_name_group_kind`. */
function fromId(value: Json): Partial<ObjectKey> {
  const [namespace, name, group, kind] = asText(value)?.split('_') ?? [];
  return { namespace, name, group, kind };
}

function fromFields(value: Json): Partial<ObjectKey> {
  const { namespace, name, group, kind } = asObject(value) ?? {};
  return {
    namespace: asText(namespace),
    name: asText(name),
    group: asText(group),
    kind: asText(kind),
  };
}

const INVENTORIES = {
  'status.inventory.entries[].id': fromId,
  'status.resources[]': fromFields,
};

const CHOOSES_CLUSTERS = /kubeconfig|clusters?(Name|Refs?|Selector)?$|^(targets|placement)$/i;
const THIS_CLUSTER = /^in-cluster$|\/\/kubernetes\.default(\.svc(\.cluster\.local)?)?(:443)?\/?$/;

function appliesHere(object: KubeObject): boolean {
  const spec = asObject(object.spec) ?? {};
  if (Object.keys(spec).some((key) => CHOOSES_CLUSTERS.test(key))) return false;
  // Of these two, the one that is not used is often saved as an empty string.
  const { server, name } = asObject(spec.destination) ?? {};
  return [server, name].every((cluster) => !cluster || THIS_CLUSTER.test(asText(cluster) ?? ''));
}

/** No object has this key. It stands for the release that Helm names on what it installs. */
const HELM_RELEASE = { group: 'helm.sh', kind: 'Helm release' };
const NAME_LABEL = '/name';

type ReleaseFields = NonNullable<KindProfile['helmRelease']>;

const USUAL_FIELDS: ReleaseFields = {
  name: ['spec.releaseName'],
  namespace: ['spec.targetNamespace'],
};

/** Stands for the release of an operator that names its own resource on what it installs. */
function labelledRelease(group: string, namespace: string, name: string): ObjectKey {
  return { group, kind: HELM_RELEASE.kind, namespace, name };
}

/**
 * The Helm release that has installed an object. The object may be seen before the resource that
 * installed it, so the profile to ask is found from the domain of the label.
 */
export function releaseOf(
  { metadata: { labels, annotations } }: KubeObject,
  profiles: ProfileSet,
): ObjectKey | undefined {
  for (const label in labels) {
    const owner = label.endsWith(NAME_LABEL) && labels[label];
    if (!owner) continue;
    const group = label.slice(0, -NAME_LABEL.length);
    const namespace = labels[`${group}/namespace`];
    if (namespace && profiles.forKind({ group, kind: '' }).helmRelease?.labelled) {
      return labelledRelease(group, namespace, owner);
    }
  }
  const name = annotations?.['meta.helm.sh/release-name'];
  if (!name) return undefined;
  const namespace = annotations?.['meta.helm.sh/release-namespace'] ?? '';
  return { namespace, name, ...HELM_RELEASE };
}

/** The release that a resource of a Helm operator stands for. */
function releaseFor(object: KubeObject, { helmRelease }: KindProfile): ObjectKey | undefined {
  const { name, namespace = '' } = object.metadata;
  const group = groupOf(object.apiVersion);
  const namesChart = group.startsWith('helm.') && valueAt(object, 'spec.chart');
  const fields = helmRelease ?? (namesChart ? USUAL_FIELDS : undefined);
  if (!fields || !appliesHere(object)) return undefined;
  if (fields.labelled) return labelledRelease(group, namespace, name);
  const firstOf = (paths: string[] = []): string | undefined =>
    paths.map((path) => asText(valueAt(object, path))).find(Boolean);
  return {
    namespace: firstOf(fields.namespace) ?? namespace,
    name: firstOf(fields.name) ?? name,
    ...HELM_RELEASE,
  };
}

/** The custom resources and workloads that it lists or, if it lists none, its Helm release. */
export function readInventory(object: KubeObject, profile: KindProfile): InventoryEntry[] {
  const listed = Object.entries(INVENTORIES).flatMap(([path, read]) =>
    valuesAt(object, path).flatMap(({ field, value }) => {
      const { namespace = '', name, group, kind } = read(value);
      if (!name || !group || !kind || (isBuiltIn({ group, kind }) && group !== 'apps')) return [];
      return { field, target: { group, kind, namespace, name }, isHere: appliesHere(object) };
    }),
  );
  const release = listed.length === 0 && releaseFor(object, profile);
  if (!release) return listed.slice(0, MOST_APPLIED);
  return [{ field: 'its Helm release', target: release, isHere: false, isRelease: true }];
}
