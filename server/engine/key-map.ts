import { kindName } from '@/lib/model/kube';
import type { GroupKind, ObjectKey } from '@/lib/model/kube';

/** A map from object keys. It is nested so that no look-up has to build a string, nor any entry keep one. */
export class KeyMap<Value> {
  private readonly kinds = new Map<string, Map<string, Map<string, Value>>>();

  get(key: ObjectKey): Value | undefined {
    return this.kinds.get(kindName(key))?.get(key.namespace)?.get(key.name);
  }

  set(key: ObjectKey, value: Value): void {
    const kind = kindName(key);
    const namespaces = this.kinds.get(kind) ?? new Map<string, Map<string, Value>>();
    if (namespaces.size === 0) this.kinds.set(kind, namespaces);
    const names = namespaces.get(key.namespace);
    if (names) names.set(key.name, value);
    else namespaces.set(key.namespace, new Map([[key.name, value]]));
  }

  delete(key: ObjectKey): void {
    const namespaces = this.kinds.get(kindName(key));
    const names = namespaces?.get(key.namespace);
    names?.delete(key.name);
    if (names?.size === 0) namespaces?.delete(key.namespace);
  }

  hasAny(kind: GroupKind, namespace?: string): boolean {
    const namespaces = this.kinds.get(kindName(kind));
    return namespace === undefined
      ? Boolean(namespaces?.size)
      : (namespaces?.has(namespace) ?? false);
  }

  namespacesOf(kind: GroupKind): Iterable<string> {
    return this.kinds.get(kindName(kind))?.keys() ?? [];
  }

  /** The values of a kind, in one namespace or, given an empty one, in all. */
  *valuesOf(kind: GroupKind, namespace: string = ''): Generator<Value> {
    const namespaces = this.kinds.get(kindName(kind));
    const chosen = namespace === '' ? namespaces?.values() : [namespaces?.get(namespace)];
    for (const names of chosen ?? []) yield* names?.values() ?? [];
  }
}

/** A set of values for each object key. */
export class KeyedSets<Value> {
  private readonly sets = new KeyMap<Set<Value>>();

  get(key: ObjectKey): Iterable<Value> {
    return this.sets.get(key) ?? [];
  }

  has(key: ObjectKey): boolean {
    return this.sets.get(key) !== undefined;
  }

  add(key: ObjectKey, value: Value): void {
    const set = this.sets.get(key);
    if (set) set.add(value);
    else this.sets.set(key, new Set([value]));
  }

  delete(key: ObjectKey, value: Value): void {
    const set = this.sets.get(key);
    set?.delete(value);
    if (set?.size === 0) this.sets.delete(key);
  }

  *valuesOf(kind: GroupKind, namespace?: string): Generator<Value> {
    for (const set of this.sets.valuesOf(kind, namespace)) yield* set;
  }
}
