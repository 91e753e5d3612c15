import { kindName } from '@/lib/model/kube';
import type { GroupKind, ObjectKey } from '@/lib/model/kube';

const NOTHING: ReadonlySet<never> = new Set();

/** A map from object keys, whose values can be gone through by kind and namespace. */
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

  namespacesOf(kind: GroupKind): Iterable<string> {
    return this.kinds.get(kindName(kind))?.keys() ?? [];
  }

  *valuesIn(namespace: string): Generator<Value> {
    for (const namespaces of this.kinds.values()) yield* namespaces.get(namespace)?.values() ?? [];
  }

  /** The values of a kind, in one namespace or, given an empty one, in all. */
  *valuesOf(kind: GroupKind, namespace: string = ''): Generator<Value> {
    const namespaces = this.kinds.get(kindName(kind));
    const chosen = namespace === '' ? namespaces?.values() : [namespaces?.get(namespace)];
    for (const names of chosen ?? []) yield* names?.values() ?? [];
  }
}

/** A set of values for each key. A key with no values takes no room. */
export class SetMap<Key, Value> {
  private readonly sets = new Map<Key, Set<Value>>();

  get(key: Key): ReadonlySet<Value> {
    return this.sets.get(key) ?? NOTHING;
  }

  add(key: Key, value: Value): void {
    this.sets.set(key, (this.sets.get(key) ?? new Set<Value>()).add(value));
  }

  delete(key: Key, value: Value): void {
    const set = this.sets.get(key);
    set?.delete(value);
    if (set?.size === 0) this.sets.delete(key);
  }
}

/** The same for object keys, whose values can also be gone through by kind and namespace. */
export class KeyedSets<Value> {
  private readonly sets = new KeyMap<Set<Value>>();

  get(key: ObjectKey): ReadonlySet<Value> {
    return this.sets.get(key) ?? NOTHING;
  }

  add(key: ObjectKey, value: Value): void {
    this.sets.set(key, (this.sets.get(key) ?? new Set<Value>()).add(value));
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

/** The value of a key, which is made and kept if there is none yet. */
export function ensure<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}
