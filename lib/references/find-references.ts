import { valuesAt } from '@/lib/model/field-path';
import type { KindInfo } from '@/lib/model/kind';
import { groupOf } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import type { KindProfile } from '@/lib/profiles/schema';
import { conventionalReferences } from './conventional-references';
import { profiledReferences } from './profiled-references';
import type { KindDirectory, Reference } from './reference';
import type { Referrer } from './site';

interface Context {
  profile: KindProfile;
  kind?: KindInfo;
  kinds: KindDirectory;
}

function outside(references: Reference[], object: KubeObject, paths: string[]): Reference[] {
  if (references.length === 0 || paths.length === 0) return references;
  const covered = paths.flatMap((path) => valuesAt(object, path)).map(({ field }) => field);
  const isUnder = (field: string, parent: string): boolean =>
    field === parent || field.startsWith(`${parent}.`) || field.startsWith(`${parent}[`);
  return references.filter(({ field }) => !covered.some((parent) => isUnder(field, parent)));
}

/** The objects that a resource names. Where a profile speaks of a field, it has the last word. */
export function findReferences(object: KubeObject, { profile, kind, kinds }: Context): Reference[] {
  const { apiVersion, metadata } = object;
  const namespace = kind?.namespaced === false ? '' : (metadata.namespace ?? '');
  const referrer: Referrer = {
    object,
    group: groupOf(apiVersion),
    kind: object.kind,
    namespace,
    kinds,
  };
  const conventional = conventionalReferences(referrer, kind?.specSchema);
  if (!profile.references) return conventional;

  const { fields = [], ignore = [] } = profile.references;
  const declaredPaths = fields.map(({ field }) => field);
  const references = [
    ...fields.flatMap((declared) => profiledReferences(declared, referrer)),
    ...outside(conventional, object, declaredPaths),
  ];
  return outside(references, object, ignore);
}
