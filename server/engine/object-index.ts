import { guessPlural } from '@/lib/model/kind';
import { keyText, kindName } from '@/lib/model/kube';
import type { GroupKind, ObjectKey } from '@/lib/model/kube';
import type { Neighbour, Neighbourhood } from '@/lib/rules/dossier';
import type { Entry, Owner } from './entry';
import { MultiMap } from './multi-map';

const MOST_GENERATIONS = 4;

const ownerText = (owner: Owner, namespace: string): string => keyText({ ...owner, namespace });

/** Every object that is known, and who owns whom. */
export class ObjectIndex implements Neighbourhood {
  private readonly byKey = new Map<string, Entry>();
  private readonly byName = new MultiMap<Entry>();
  private readonly byPlace = new MultiMap<Entry>();
  /** By the owner's key, as if it were in the child's namespace and as if it were in none. */
  private readonly byOwner = new MultiMap<Entry>();
  private readonly populations = new Map<string, number>();

  get(key: ObjectKey): Entry | undefined {
    return this.byKey.get(keyText(key));
  }

  /** Given a namespace, only those in it or in none. */
  named(name: string, namespace?: string): readonly Entry[] {
    if (!namespace) return this.byName.get(name);
    return [...this.byPlace.get(`${namespace}/${name}`), ...this.byPlace.get(`/${name}`)];
  }

  hasAny(kind: GroupKind, namespace: string): boolean {
    return (this.populations.get(`${kindName(kind)}/${namespace}`) ?? 0) > 0;
  }

  add(entry: Entry): void {
    this.byKey.set(keyText(entry.key), entry);
    this.byName.add(entry.key.name, entry);
    this.byPlace.add(`${entry.key.namespace}/${entry.key.name}`, entry);
    this.count(entry.key, 1);
  }

  remove(entry: Entry): void {
    this.setOwners(entry, []);
    this.byKey.delete(keyText(entry.key));
    this.byName.delete(entry.key.name, entry);
    this.byPlace.delete(`${entry.key.namespace}/${entry.key.name}`, entry);
    this.count(entry.key, -1);
  }

  setOwners(entry: Entry, owners: readonly Owner[]): void {
    const places = (owner: Owner): string[] => [
      ownerText(owner, entry.key.namespace),
      ownerText(owner, ''),
    ];
    for (const place of entry.owners.flatMap(places)) this.byOwner.delete(place, entry);
    for (const place of owners.flatMap(places)) this.byOwner.add(place, entry);
    entry.owners = owners;
  }

  ownerOf(child: Entry, owner: Owner): Entry | undefined {
    const found =
      this.byKey.get(ownerText(owner, child.key.namespace)) ?? this.byKey.get(ownerText(owner, ''));
    const isNamesake =
      found?.uid !== undefined && owner.uid !== undefined && found.uid !== owner.uid;
    return isNamesake ? undefined : found;
  }

  childrenOf(owner: Neighbour): Entry[] {
    const candidates = this.byOwner.get(keyText(owner.key));
    return candidates.filter((child) =>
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
    return this.named(name).find(
      ({ key }) =>
        (key.namespace === namespace || key.namespace === '') &&
        (key.kind.toLowerCase() === word || guessPlural(key.kind) === word),
    );
  }

  private count(key: ObjectKey, change: number): void {
    const place = `${kindName(key)}/${key.namespace}`;
    const population = (this.populations.get(place) ?? 0) + change;
    if (population > 0) this.populations.set(place, population);
    else this.populations.delete(place);
  }
}
