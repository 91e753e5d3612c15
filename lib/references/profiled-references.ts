import { valueAt, valuesAt } from '@/lib/model/field-path';
import type { FieldValue } from '@/lib/model/field-path';
import { asText, isTrue } from '@/lib/model/json';
import type { KindProfile } from '@/lib/profiles/schema';
import { kindsNamed } from './built-in-kinds';
import type { Reference, Referrer } from './reference';

type Declared = NonNullable<NonNullable<KindProfile['references']>['fields']>[number];

function indexesIn(field: string): string {
  return field.match(/\[\d+\]/g)?.join('') ?? '';
}

/** Within a list, the namespace that belongs to a name is the one in the same item. */
function namespaceFor(field: string, declared: Declared, { object, namespace }: Referrer): string {
  if (!declared.namespaceField) return namespace;
  const stated = valuesAt(object, declared.namespaceField).find((candidate) =>
    indexesIn(field).startsWith(indexesIn(candidate.field)),
  );
  return asText(stated?.value) ?? namespace;
}

function namesOf(declared: Declared, { object }: Referrer): FieldValue[] {
  const written = valuesAt(object, declared.field).filter(({ value }) => value !== '');
  if (written.length > 0 || declared.default === undefined) return written;
  const value = declared.default.replaceAll('{name}', () => object.metadata.name);
  return [{ field: declared.field, value }];
}

export function profiledReferences(declared: Declared, referrer: Referrer): Reference[] {
  if (declared.unless && isTrue(valueAt(referrer.object, declared.unless))) return [];
  const { group, role, keys = [], optional = false } = declared;
  const known = kindsNamed(referrer.kinds, declared.kind).find((one) => one.group === group);
  // The profile may have it in another case, under which no object would be found.
  const kind = known?.kind ?? declared.kind;
  return namesOf(declared, referrer).flatMap(({ field, value }) => {
    const name = asText(value);
    if (!name) return [];
    const namespace = known?.namespaced === false ? '' : namespaceFor(field, declared, referrer);
    const certain = known !== undefined && (!known.namespaced || namespace !== '');
    return {
      field,
      target: { group, kind, namespace, name },
      role,
      optional,
      keys,
      basis: certain ? 'declared' : 'guessed',
    };
  });
}
