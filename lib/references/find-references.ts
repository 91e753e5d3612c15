/**
 * The objects that a resource names. Its spec is walked for fields that hold a name (`named-fields`),
 * each is given the kind that it states or implies (`target-kind`), and then its namespace, role and
 * keys (`to-reference`). A reference is declared where a profile, an API convention or the CRD's schema
 * settles all of that. Any other is offered as a guess, which the engine may confirm from the cluster.
 */
import { valuesAt } from '@/lib/model/field-path';
import { asObject } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import type { KindInfo } from '@/lib/model/kind';
import { groupOf } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import type { KindProfile } from '@/lib/profiles/schema';
import { namedFieldsIn } from './named-fields';
import { profiledReferences } from './profiled-references';
import type { KindDirectory, Reference, Referrer } from './reference';
import { targetKindOf } from './target-kind';
import { toReference } from './to-reference';

interface Context {
  profile: KindProfile;
  kind?: KindInfo;
  kinds: KindDirectory;
}

const MARKS_A_COPY = /cop(ied-?from|y-?of)$/i;

/** What a copy or a template names is needed beside the original, or beside what is made from it. */
function hasNoneOfItsOwn({ kind, metadata }: KubeObject): boolean {
  const marks = [...Object.keys(metadata.labels ?? {}), ...Object.keys(metadata.annotations ?? {})];
  return kind.endsWith('Template') || marks.some((key) => MARKS_A_COPY.test(key));
}

function conventionalReferences(referrer: Referrer, schema?: JsonObject): Reference[] {
  const spec = asObject(referrer.object.spec);
  if (!spec || hasNoneOfItsOwn(referrer.object)) return [];
  return namedFieldsIn(spec, referrer.group, schema).flatMap((field) => {
    const target = targetKindOf(field, referrer);
    return (target && toReference(field, target, referrer)) ?? [];
  });
}

function outside(references: Reference[], object: KubeObject, paths: string[]): Reference[] {
  if (references.length === 0 || paths.length === 0) return references;
  const covered = paths.flatMap((path) => valuesAt(object, path)).map(({ field }) => field);
  const isUnder = (field: string, parent: string): boolean =>
    field === parent || field.startsWith(`${parent}.`) || field.startsWith(`${parent}[`);
  return references.filter(({ field }) => !covered.some((parent) => isUnder(field, parent)));
}

/** Where a profile speaks of a field, it has the last word. */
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
