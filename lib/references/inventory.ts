import { isBuiltIn } from '@/lib/model/built-in';
import { valuesAt } from '@/lib/model/field-path';
import { asObject, asText } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';

export interface InventoryEntry {
  field: string;
  target: ObjectKey;
  /** False where the spec sends what it applies to another cluster. */
  isHere: boolean;
}

const MOST_ENTRIES = 200;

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

function appliesHere({ spec }: KubeObject): boolean {
  const { kubeConfig, destination } = asObject(spec) ?? {};
  const { server, name } = asObject(destination) ?? {};
  const cluster = asText(server ?? name) ?? 'in-cluster';
  return kubeConfig === undefined && /^in-cluster$|\/\/kubernetes\.default/.test(cluster);
}

/**
 * The custom resources and workloads that a GitOps resource says it has applied. They tie a parent to
 * the problem of what it applied, and one that has gone is a missing output. Their health is not its own.
 */
export function readInventory(object: KubeObject): InventoryEntry[] {
  return Object.entries(INVENTORIES)
    .flatMap(([path, read]) =>
      valuesAt(object, path).flatMap(({ field, value }) => {
        const { namespace = '', name, group, kind } = read(value);
        if (!name || !group || !kind || (isBuiltIn({ group, kind }) && group !== 'apps')) return [];
        return { field, target: { group, kind, namespace, name }, isHere: appliesHere(object) };
      }),
    )
    .slice(0, MOST_ENTRIES);
}
