import { isDeepStrictEqual } from 'node:util';
import { normsOf } from '@/lib/evidence/siblings';
import type { SiblingNorms } from '@/lib/evidence/siblings';
import { interned } from '@/lib/model/compact';
import { kindName } from '@/lib/model/kube';
import type { Change } from '../changes';
import { ensure } from '../maps';
import type { Resource } from '../objects/object-index';

interface Family {
  name: string;
  /** Each member's traits, joined by line breaks. */
  members: Map<Resource, string>;
  counts: Map<string, number>;
  norms: SiblingNorms;
}

const NO_NORMS = normsOf(new Map());

/** The norms that can change the verdict on a resource that is ready. */
const forTheReady = ({
  usualDuration,
  reportingOutlines,
  reporting,
  areMany,
  areAnyReady,
  ...rest
}: SiblingNorms) => rest;

/** Counts the traits of the resources of each kind and variant. */
export class Siblings {
  private readonly families = new Map<string, Family>();
  private readonly familyOf = new Map<Resource, Family>();
  private readonly recounted = new Set<Family>();

  normsFor(resource: Resource): SiblingNorms {
    return this.familyOf.get(resource)?.norms ?? NO_NORMS;
  }

  set(resource: Resource, traits: string[]): void {
    const { key, variant } = resource.state.facts;
    const name = kindName(key) + variant;
    const family = ensure(this.families, name, (): Family => {
      return { name, members: new Map(), counts: new Map(), norms: NO_NORMS };
    });
    const joined = interned(traits.join('\n'));
    if (family.members.get(resource) === joined) return;
    this.remove(resource);
    this.count(family, traits, 1);
    family.members.set(resource, joined);
    this.familyOf.set(resource, family);
  }

  remove(resource: Resource): void {
    const family = this.familyOf.get(resource);
    if (!family) return;
    this.count(family, family.members.get(resource)?.split('\n') ?? [], -1);
    family.members.delete(resource);
    this.familyOf.delete(resource);
  }

  get isStale(): boolean {
    return this.recounted.size > 0;
  }

  /** Works out the norms again where the counts have changed. */
  refresh(): Change[] {
    const families = [...this.recounted];
    this.recounted.clear();
    return families.flatMap((family): Change[] => {
      if (family.members.size === 0) this.families.delete(family.name);
      const [before, norms] = [family.norms, normsOf(family.counts)];
      if (isDeepStrictEqual(before, norms)) return [];
      family.norms = norms;
      const isOnlyForUnready = isDeepStrictEqual(forTheReady(before), forTheReady(norms));
      return [{ type: 'siblings', members: family.members.keys(), isOnlyForUnready }];
    });
  }

  private count(family: Family, traits: string[], step: number): void {
    for (const trait of traits) {
      const count = (family.counts.get(trait) ?? 0) + step;
      if (count === 0) family.counts.delete(trait);
      else family.counts.set(trait, count);
    }
    this.recounted.add(family);
  }
}
