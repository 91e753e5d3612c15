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
    const { apiVersion, kind } = object;
    const { namespace, name, uid, resourceVersion } = object.metadata;
    // A parser's strings are slices, which would keep all of the text that they were cut from.
    const metadata = { namespace, name, uid, resourceVersion };
    const identity = JSON.parse(JSON.stringify({ apiVersion, kind, metadata })) as KubeObject;
    this.key = keyOf(identity);
    this.uid = identity.metadata.uid;
    this.resourceVersion = identity.metadata.resourceVersion;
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
