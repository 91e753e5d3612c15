// What a GitOps resource has applied. Flux and Argo CD list it in the status. Helm lists it only in the
// release's Secret, which we never read, but it marks every object that it installs with the release.
// An inventory ties a parent to the problem of what it applied, whose health is not the parent's own.
import { isBuiltIn } from '@/lib/model/built-in';
import { valueAt, valuesAt } from '@/lib/model/field-path';
import { asObject, asText } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';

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

/** No object has these keys. Flux names its own resource on what it installs, and Helm the release. */
const FLUX_RELEASE = { group: 'helm.sh', kind: 'Flux release' };
const HELM_RELEASE = { group: 'helm.sh', kind: 'Helm release' };

/** The Helm release that has installed an object. */
export function releaseOf({
  metadata: { labels, annotations },
}: KubeObject): ObjectKey | undefined {
  const fluxName = labels?.['helm.toolkit.fluxcd.io/name'];
  if (fluxName) {
    const namespace = labels?.['helm.toolkit.fluxcd.io/namespace'] ?? '';
    return { ...FLUX_RELEASE, namespace, name: fluxName };
  }
  const name = annotations?.['meta.helm.sh/release-name'];
  if (!name) return undefined;
  return {
    ...HELM_RELEASE,
    namespace: annotations?.['meta.helm.sh/release-namespace'] ?? '',
    name,
  };
}

/** The release that a resource of a Helm operator stands for, such as Flux's, Crossplane's or k3s's. */
function releaseFor(object: KubeObject): ObjectKey | undefined {
  const { name, namespace = '', annotations } = object.metadata;
  const group = groupOf(object.apiVersion);
  const text = (path: string): string | undefined => asText(valueAt(object, path));
  if (!group.startsWith('helm.') || !appliesHere(object)) return undefined;
  if (group === 'helm.toolkit.fluxcd.io') return { ...FLUX_RELEASE, namespace, name };
  if (!valueAt(object, 'spec.chart') && !valueAt(object, 'spec.forProvider.chart'))
    return undefined;
  return {
    ...HELM_RELEASE,
    namespace: text('spec.targetNamespace') ?? text('spec.forProvider.namespace') ?? namespace,
    name: text('spec.releaseName') ?? annotations?.['crossplane.io/external-name'] ?? name,
  };
}

/** The custom resources and workloads that it lists or, if it lists none, its Helm release. */
export function readInventory(object: KubeObject): InventoryEntry[] {
  const listed = Object.entries(INVENTORIES).flatMap(([path, read]) =>
    valuesAt(object, path).flatMap(({ field, value }) => {
      const { namespace = '', name, group, kind } = read(value);
      if (!name || !group || !kind || (isBuiltIn({ group, kind }) && group !== 'apps')) return [];
      return { field, target: { group, kind, namespace, name }, isHere: appliesHere(object) };
    }),
  );
  const release = listed.length === 0 && releaseFor(object);
  if (!release) return listed.slice(0, MOST_APPLIED);
  return [{ field: 'its Helm release', target: release, isHere: false, isRelease: true }];
}
