import { isBuiltIn } from '@/lib/model/built-in';
import { valuesAt } from '@/lib/model/field-path';
import { asObject, asText } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';

export interface InventoryEntry {
  field: string;
  target: ObjectKey;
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

/**
 * The custom resources that a GitOps resource says it has applied. They may be in another cluster, so
 * no rule checks them. They only tie a parent to the problem of what it applied.
 */
export function readInventory(object: KubeObject): InventoryEntry[] {
  return Object.entries(INVENTORIES)
    .flatMap(([path, read]) =>
      valuesAt(object, path).flatMap(({ field, value }) => {
        const { namespace = '', name, group, kind } = read(value);
        if (!name || !group || !kind || isBuiltIn({ group, kind })) return [];
        return { field, target: { group, kind, namespace, name } };
      }),
    )
    .slice(0, MOST_ENTRIES);
}
