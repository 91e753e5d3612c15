import { asObject } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { GroupKind, KubeObject, ObjectKey } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { Neighbour } from '@/lib/rules/dossier';
import type { Resource } from './resource';

export interface Owner extends GroupKind {
  name: string;
  uid?: string;
}

/** What the index keeps of any object. */
export interface Entry extends Neighbour {
  key: ObjectKey;
  uid?: string;
  resourceVersion?: string;
  isTerminating: boolean;
  owners: readonly Owner[];
  /** The keys of a Secret or ConfigMap, where they were read for this resourceVersion. */
  keys?: string[];
  resource?: Resource;
}

const NO_OWNERS: readonly Owner[] = [];

export function ownersOf({ metadata }: KubeObject): readonly Owner[] {
  return (
    metadata.ownerReferences?.map(({ apiVersion, kind, name, uid }) => ({
      group: groupOf(apiVersion),
      kind,
      name,
      uid,
    })) ?? NO_OWNERS
  );
}

export function newEntry(object: KubeObject, key: ObjectKey): Entry {
  return {
    key,
    uid: object.metadata.uid,
    createdAt: parseTime(object.metadata.creationTimestamp),
    isResource: false,
    isTerminating: false,
    owners: NO_OWNERS,
    // Fields that are added later would each cost V8 a second, larger allocation.
    resourceVersion: undefined,
    keys: undefined,
    state: undefined,
    resource: undefined,
  };
}

export function refreshEntry(entry: Entry, object: KubeObject): void {
  const { resourceVersion, deletionTimestamp } = object.metadata;
  const data = asObject(object.data);
  const isSameVersion = resourceVersion !== undefined && resourceVersion === entry.resourceVersion;
  if (data) entry.keys = Object.keys(data);
  else if (!isSameVersion) entry.keys = undefined;
  entry.resourceVersion = resourceVersion;
  entry.isTerminating = deletionTimestamp !== undefined;
}
