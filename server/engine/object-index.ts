import { guessPlural } from '@/lib/model/kind';
import type { GroupKind, ObjectKey } from '@/lib/model/kube';
import type { Neighbour, Neighbourhood } from '@/lib/rules/dossier';
import type { Entry, Owner } from './entry';
import { KeyedSets, KeyMap } from './key-map';
import { MultiMap } from './multi-map';

const MOST_GENERATIONS = 4;

function ownerKey({ group, kind, name }: Owner, namespace: string): ObjectKey {
  return { group, kind, namespace, name };
}

/** Every object that is known, and who owns whom. */
export class ObjectIndex implements Neighbourhood {
  private readonly byKey = new KeyMap<Entry>();
  private readonly byName = new MultiMap<Entry>();
  /** By namespace, and then by name. */
  private readonly byPlace = new Map<string, MultiMap<Entry>>();
  /** By the owner's key, as if it were in the child's namespace and as if it were in none. */
  private readonly byOwner = new KeyedSets<Entry>();

  get(key: ObjectKey): Entry | undefined {
    return this.byKey.get(key);
  }

  /** Given a namespace, only those in it or in none. */
  named(name: string, namespace?: string): readonly Entry[] {
    if (!namespace) return this.byName.get(name);
    return [namespace, ''].flatMap((place) => this.byPlace.get(place)?.get(name) ?? []);
  }

  hasAny(kind: GroupKind, namespace: string): boolean {
    return this.byKey.hasAny(kind, namespace);
  }

  add(entry: Entry): void {
    const { namespace, name } = entry.key;
    this.byKey.set(entry.key, entry);
    this.byName.add(name, entry);
    const names = this.byPlace.get(namespace) ?? new MultiMap<Entry>();
    names.add(name, entry);
    this.byPlace.set(namespace, names);
  }

  remove(entry: Entry): void {
    const { namespace, name } = entry.key;
    this.setOwners(entry, []);
    this.byKey.delete(entry.key);
    this.byName.delete(name, entry);
    const names = this.byPlace.get(namespace);
    names?.delete(name, entry);
    if (names?.isEmpty) this.byPlace.delete(namespace);
  }

  setOwners(entry: Entry, owners: readonly Owner[]): void {
    const places = (owner: Owner): ObjectKey[] => [
      ownerKey(owner, entry.key.namespace),
      ownerKey(owner, ''),
    ];
    for (const place of entry.owners.flatMap(places)) this.byOwner.delete(place, entry);
    for (const place of owners.flatMap(places)) this.byOwner.add(place, entry);
    entry.owners = owners;
  }

  ownerOf(child: Entry, owner: Owner): Entry | undefined {
    const found =
      this.byKey.get(ownerKey(owner, child.key.namespace)) ?? this.byKey.get(ownerKey(owner, ''));
    const isNamesake =
      found?.uid !== undefined && owner.uid !== undefined && found.uid !== owner.uid;
    return isNamesake ? undefined : found;
  }

  childrenOf(owner: Neighbour): Entry[] {
    if (!this.byOwner.has(owner.key)) return [];
    return [...this.byOwner.get(owner.key)].filter((child) =>
      child.owners.some((named) => this.ownerOf(child, named) === owner),
    );
  }

  ancestorsOf(child: Neighbour): Entry[] {
    const ancestors: Entry[] = [];
    let generation = [this.get(child.key)].filter((entry) => entry !== undefined);
    for (let depth = 0; depth < MOST_GENERATIONS && generation.length > 0; depth++) {
      const owners = generation.flatMap((entry) =>
        entry.owners.map((owner) => this.ownerOf(entry, owner)),
      );
      generation = owners.filter((owner) => owner !== undefined);
      ancestors.push(...generation);
    }
    return ancestors;
  }

  find(kind: string, namespace: string, name: string): Entry | undefined {
    const word = kind.toLowerCase();
    return this.named(name, namespace).find(
      ({ key }) =>
        [namespace, ''].includes(key.namespace) &&
        [key.kind.toLowerCase(), guessPlural(key.kind)].includes(word),
    );
  }
}
