import type { KubeObject } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';

export interface Deletion {
  namespace: string;
  name: string;
  uid?: string;
}

export interface ChangeListener {
  changed(object: KubeObject, at?: Time): void;
  gone(deletion: Deletion): void;
}

interface Entry {
  uid?: string;
  version?: string;
  /** The value of `puts` when the object was last seen. */
  lastPut: number;
}

/** Which objects of one kind were passed on, so that a new list passes on only the difference. */
export class KnownObjects {
  private readonly namespaces = new Map<string, Map<string, Entry>>();
  private puts = 0;

  constructor(private readonly listener: ChangeListener) {}

  has(namespace: string, name: string): boolean {
    return this.namespaces.get(namespace)?.has(name) ?? false;
  }

  hasAny(scope: string): boolean {
    return scope === '' ? this.namespaces.size > 0 : this.namespaces.has(scope);
  }

  put(object: KubeObject, at?: Time): void {
    const { namespace = '', name, uid, resourceVersion: version } = object.metadata;
    const entries = this.namespaces.get(namespace) ?? new Map<string, Entry>();
    const before = entries.get(name);
    this.namespaces.set(namespace, entries.set(name, { uid, version, lastPut: ++this.puts }));

    const isSameObject = before?.uid === uid;
    if (before && !isSameObject) this.listener.gone({ namespace, name, uid: before.uid });
    const isUnchanged = isSameObject && version !== undefined && before?.version === version;
    if (!isUnchanged) this.listener.changed(object, at);
  }

  remove(namespace: string, name: string): void {
    const entries = this.namespaces.get(namespace);
    const entry = entries?.get(name);
    if (!entries || !entry) return;
    entries.delete(name);
    if (entries.size === 0) this.namespaces.delete(namespace);
    this.listener.gone({ namespace, name, uid: entry.uid });
  }

  /** Call this before a list, and its result afterwards, to delete what the list did not hold. */
  beginSweep(scope: string): () => void {
    const start = this.puts;
    return () => {
      for (const namespace of scope === '' ? this.namespaces.keys() : [scope]) {
        for (const [name, { lastPut }] of this.namespaces.get(namespace) ?? []) {
          if (lastPut <= start) this.remove(namespace, name);
        }
      }
    };
  }

  removeAll(): void {
    this.beginSweep('')();
  }

  /** The namespaces within a scope that hold objects. */
  namespacesIn(scope: string): string[] {
    return [...this.namespaces.keys()].filter((namespace) => scope === '' || scope === namespace);
  }

  /** Has the next list pass the objects of these namespaces on again. */
  outdate(namespaces = this.namespacesIn('')): void {
    for (const entry of this.entriesOf(namespaces)) entry.version = undefined;
  }

  hasOutdated(scope: string): boolean {
    return this.entriesOf(this.namespacesIn(scope)).some(({ version }) => version === undefined);
  }

  forget(namespaces = this.namespacesIn('')): void {
    for (const namespace of namespaces) this.namespaces.delete(namespace);
  }

  private entriesOf(namespaces: string[]): Entry[] {
    return namespaces.flatMap((namespace) => [...(this.namespaces.get(namespace)?.values() ?? [])]);
  }
}
