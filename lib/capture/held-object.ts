import { keyOf } from '@/lib/model/kube';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';
import type { ObjectPiece } from './piece';

/**
 * One copy of an object, from when it is read until the engine takes it. It waits as JSON text,
 * which needs a fraction of the memory of the parsed object.
 */
export class HeldObject {
  readonly key: ObjectKey;
  readonly uid?: string;
  readonly resourceVersion?: string;
  readonly notes: Omit<ObjectPiece, 'type' | 'object'>;
  private json: string;

  constructor({ type, object, ...notes }: ObjectPiece) {
    const { uid, resourceVersion } = object.metadata;
    // A parser's strings are slices, which would keep all of the text that they were cut from.
    const identity = structuredClone({ key: keyOf(object), uid, resourceVersion });
    this.key = identity.key;
    this.uid = identity.uid;
    this.resourceVersion = identity.resourceVersion;
    this.notes = notes;
    this.json = JSON.stringify(object);
  }

  read(): KubeObject {
    return JSON.parse(this.json) as KubeObject;
  }

  replace(object: KubeObject): void {
    this.json = JSON.stringify(object);
  }
}
