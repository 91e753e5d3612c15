import { isDeepStrictEqual } from 'node:util';
import { asObject, objectsIn } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { keyOf } from '@/lib/model/kube';
import type { KubeObject, ObjectKey, ObjectMeta, OwnerReference } from '@/lib/model/kube';
import { managedFieldsAfter } from './managed-fields';
import type { Write } from './managed-fields';

export interface Manifest extends JsonObject {
  apiVersion: string;
  kind: string;
  spec?: JsonObject;
}

/** What a handle needs of the cluster that holds its object. */
interface SimulatedCluster {
  timestamp(): string;
  uuid(): string;
  put(object: KubeObject): KubeObject;
  remove(object: KubeObject): void;
}

export interface Condition extends JsonObject {
  type: string;
  status: 'True' | 'False' | 'Unknown';
  reason: string;
  message?: string;
}

function withWrite(object: KubeObject, write: Write): KubeObject {
  const merged = Object.entries({ ...asObject(object[write.section]), ...write.fields });
  const section = Object.fromEntries(merged.filter(([, value]) => value !== undefined));
  const metadata = { ...object.metadata, managedFields: managedFieldsAfter(object, write) };
  if (write.section === 'spec') metadata.generation = (metadata.generation ?? 0) + 1;
  return { ...object, metadata, [write.section]: section };
}

/** A script's hold on one object of a simulated cluster. */
export class Handle {
  readonly key: ObjectKey;

  private constructor(
    private readonly cluster: SimulatedCluster,
    public object: KubeObject,
  ) {
    this.key = keyOf(object);
  }

  static create(
    cluster: SimulatedCluster,
    path: string,
    manifest: Manifest,
    manager: string,
  ): Handle {
    const [name = '', namespace] = path.split('/').reverse();
    const time = cluster.timestamp();
    const identity = { name, ...(namespace && { namespace }), uid: cluster.uuid() };
    const metadata = { ...identity, creationTimestamp: time, ...asObject(manifest.metadata) };
    const { spec: fields } = manifest;
    const bare = { ...manifest, metadata };
    const object = fields ? withWrite(bare, { manager, section: 'spec', fields, time }) : bare;
    return new Handle(cluster, cluster.put(object));
  }

  get spec(): JsonObject {
    return asObject(this.object.spec) ?? {};
  }

  get generation(): number {
    return this.object.metadata.generation ?? 1;
  }

  /** Metadata for an object that this one owns. */
  asOwner(): { ownerReferences: OwnerReference[] } {
    const { apiVersion, kind, metadata } = this.object;
    const { name, uid } = metadata;
    return { ownerReferences: [{ apiVersion, kind, name, uid, controller: true }] };
  }

  /** Sets fields of the spec, and removes those given as undefined. */
  edit(manager: string, fields: JsonObject): void {
    this.write(manager, 'spec', fields);
  }

  setMetadata(metadata: Partial<ObjectMeta>): void {
    const merged = { ...this.object.metadata, ...metadata };
    this.object = this.cluster.put({ ...this.object, metadata: merged });
  }

  annotate(annotations: Record<string, string>): void {
    this.setMetadata({ annotations: { ...this.object.metadata.annotations, ...annotations } });
  }

  /** Writes the status, unless nothing changes. A condition's time moves when its value flips. */
  report(manager: string, fields: JsonObject, conditions: Condition[] = []): void {
    const status = asObject(this.object.status);
    const stamped = conditions.map((condition) => {
      const before = objectsIn(status?.conditions).find(({ type }) => type === condition.type);
      const since = before?.status === condition.status ? before.lastTransitionTime : undefined;
      return { ...condition, lastTransitionTime: since ?? this.cluster.timestamp() };
    });
    const written = stamped.length > 0 ? { ...fields, conditions: stamped } : fields;
    if (isDeepStrictEqual({ ...status, ...written }, status)) return;
    this.write(manager, 'status', written);
  }

  delete(): void {
    this.cluster.remove(this.object);
  }

  private write(manager: string, section: Write['section'], fields: JsonObject): void {
    const time = this.cluster.timestamp();
    this.object = this.cluster.put(withWrite(this.object, { manager, section, fields, time }));
  }
}
