import { asNumber, asObject, asText, isObject, objectsIn, stringsIn } from './json';
import type { Json, JsonObject } from './json';
import { memoised } from './words';

export interface GroupKind {
  /** Empty for the core group. */
  group: string;
  kind: string;
}

export interface ObjectKey extends GroupKind {
  /** Empty for a cluster-scoped object. */
  namespace: string;
  name: string;
}

export interface OwnerReference extends JsonObject {
  apiVersion: string;
  kind: string;
  name: string;
  uid?: string;
  controller?: boolean;
}

export interface ObjectMeta extends JsonObject {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: JsonObject[];
}

/** Only the envelope can be trusted. Everything else is whatever an operator wrote. */
export interface KubeObject extends JsonObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
}

export const groupOf = memoised((apiVersion): string => {
  const slash = apiVersion.indexOf('/');
  return slash < 0 ? '' : apiVersion.slice(0, slash);
});

export function keyOf({ apiVersion, kind, metadata }: KubeObject): ObjectKey {
  const { namespace = '', name } = metadata;
  return { group: groupOf(apiVersion), kind, namespace, name };
}

/** Kinds are few, and a string that is used again does not have to be built and hashed again. */
const kindNames = new Map<string, Map<string, string>>();

/** `Shovel.rabbitmq.com`, or `Secret`. Unique, so it also serves as a map key. */
export function kindName({ group, kind }: GroupKind): string {
  if (group === '') return kind;
  const known = kindNames.get(group)?.get(kind);
  if (known !== undefined) return known;
  const name = `${kind}.${group}`;
  kindNames.set(group, (kindNames.get(group) ?? new Map<string, string>()).set(kind, name));
  return name;
}

/** A map key for one name in one cluster. */
export function keyText({ group, kind, namespace, name }: ObjectKey): string {
  return `${group}/${kind}/${namespace}/${name}`;
}

/** `Secret default/orders-uri`, as sentences name an object. */
export function displayName({ kind, namespace, name }: Omit<ObjectKey, 'group'>): string {
  return namespace === '' ? `${kind} ${name}` : `${kind} ${namespace}/${name}`;
}

const TEXT_FIELDS = [
  'namespace',
  'uid',
  'resourceVersion',
  'creationTimestamp',
  'deletionTimestamp',
];

function toStringMap(value: Json): Record<string, string> {
  const map = asObject(value) ?? {};
  if (Object.values(map).every((item) => typeof item === 'string')) {
    return map as Record<string, string>;
  }
  const entries = Object.entries(map);
  return Object.fromEntries(entries.map(([key, item]) => [key, asText(item) ?? '']));
}

function toOwnerReferences(value: Json): OwnerReference[] {
  return objectsIn(value).flatMap((owner) => {
    const kind = asText(owner.kind);
    const name = asText(owner.name);
    if (!kind || !name) return [];
    const apiVersion = asText(owner.apiVersion) ?? '';
    return [{ ...owner, apiVersion, kind, name, uid: asText(owner.uid) }];
  });
}

function repairedField(field: string, value: Json): Json | undefined {
  if (value === null) return undefined;
  if (TEXT_FIELDS.includes(field)) return asText(value);
  if (field === 'generation') return asNumber(value);
  if (field === 'labels' || field === 'annotations') return toStringMap(value);
  if (field === 'finalizers') return stringsIn(value);
  if (field === 'ownerReferences') return toOwnerReferences(value);
  if (field === 'managedFields') return objectsIn(value);
  return value;
}

/**
 * Checks an object from outside, and repairs the types in its metadata. Items of a typed list have
 * no kind of their own, so `listed` supplies it.
 */
export function toKubeObject(
  value: unknown,
  listed?: { apiVersion: string; kind: string },
): KubeObject | undefined {
  if (!isObject(value) || !isObject(value.metadata)) return undefined;
  const kind = asText(value.kind) ?? listed?.kind;
  const name = asText(value.metadata.name);
  if (!kind || !name) return undefined;

  const metadata: ObjectMeta = { name };
  for (const field in value.metadata) {
    const item = value.metadata[field];
    const repaired = item === undefined ? undefined : repairedField(field, item);
    if (repaired !== undefined && field !== 'name') metadata[field] = repaired;
  }
  const apiVersion = asText(value.apiVersion) ?? listed?.apiVersion ?? 'v1';
  return { ...value, apiVersion, kind, metadata };
}
