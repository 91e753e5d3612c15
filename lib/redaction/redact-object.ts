import { isObject } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { KubeObject, ObjectMeta } from '@/lib/model/kube';
import { redactValue } from './redact-value';

const KEPT_METADATA = [
  'namespace',
  'uid',
  'resourceVersion',
  'creationTimestamp',
  'deletionTimestamp',
  'ownerReferences',
];

/** All that a reference needs: that it exists, whose it is, and which keys it has. */
function outlineOf(object: KubeObject): KubeObject {
  const metadata: ObjectMeta = { name: object.metadata.name };
  for (const field of KEPT_METADATA) {
    if (object.metadata[field] !== undefined) metadata[field] = object.metadata[field];
  }
  const outline: KubeObject = { apiVersion: object.apiVersion, kind: object.kind, metadata };
  if (typeof object.type === 'string') outline.type = object.type;

  const maps = [object.data, object.stringData, object.binaryData].filter(isObject);
  if (maps.length > 0) {
    const keys = maps.flatMap((map) => Object.keys(map));
    outline.data = Object.fromEntries(keys.map((key) => [key, '']));
  }
  return outline;
}

/** The object as it may be stored. The input is never changed, and is returned if it is clean. */
export function redactObject(object: KubeObject): KubeObject {
  const holdsData = object.kind === 'Secret' || object.kind === 'ConfigMap';
  if (holdsData && groupOf(object.apiVersion) === '') return outlineOf(object);
  // Redaction replaces only text that no name or kind can hold, so the envelope survives.
  return redactValue(object, '', 0) as KubeObject;
}
