import { asObject } from '@/lib/model/json';
import type { GroupKind, KubeObject } from '@/lib/model/kube';

const KINDS_WITH_DATA = ['Secret', 'ConfigMap'];
const METADATA_ONLY_KINDS = [...KINDS_WITH_DATA, 'ServiceAccount'];

/** Kinds of which we need only know that they exist. */
export function isMetadataOnly({ group, kind }: GroupKind): boolean {
  return group === '' && METADATA_ONLY_KINDS.includes(kind);
}

/** Asks for metadata alone. A server that cannot oblige sends everything, which is then stripped. */
export function acceptMetadata(of: 'object' | 'list'): string {
  const type = of === 'list' ? 'PartialObjectMetadataList' : 'PartialObjectMetadata';
  return `application/json;as=${type};g=meta.k8s.io;v=v1,application/json`;
}

/** Even metadata must be stripped: annotations such as last-applied hold a Secret's values. */
export function stripToIdentity({ metadata }: KubeObject, kind: string): KubeObject {
  const { name, namespace, uid, resourceVersion, ownerReferences } = metadata;
  const { creationTimestamp, deletionTimestamp } = metadata;
  const identity = { name, namespace, uid, resourceVersion, ownerReferences };
  return {
    apiVersion: 'v1',
    kind,
    metadata: { ...identity, creationTimestamp, deletionTimestamp },
  };
}

export function stripToKeys(object: KubeObject): KubeObject {
  const stripped = stripToIdentity(object, object.kind);
  if (!KINDS_WITH_DATA.includes(object.kind)) return stripped;
  const keys = Object.keys({ ...asObject(object.data), ...asObject(object.binaryData) });
  return { ...stripped, data: Object.fromEntries(keys.map((key) => [key, ''])) };
}
