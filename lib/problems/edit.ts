import type { ObjectAt } from '@/lib/api/resource';
import { valueAt } from '@/lib/model/field-path';
import type { Json, JsonObject } from '@/lib/model/json';
import { listed } from '@/lib/text/wording';

const LONGEST_VALUE = 60;
const MOST_VALUES = 2;

/** A pause is often asked for in an annotation or a label. */
const isIntent = (field: string): boolean => /^spec\b|pause|suspend/.test(field);

function shown(value: Json | undefined): string | undefined {
  const text = JSON.stringify(value ?? null);
  return value === undefined || text.length > LONGEST_VALUE ? undefined : text;
}

function describeField(field: string, { object, previous }: ObjectAt): string {
  const [before, after] = [previous, object].map((body) => valueAt(body as JsonObject, field));
  if (before !== undefined && after === undefined) return `removed ${field}`;
  if (!shown(after)) return `changed ${field}`;
  if (before === undefined || !shown(before)) return `set ${field} to ${shown(after)}`;
  return `changed ${field} from ${shown(before)} to ${shown(after)}`;
}

/** "kubectl-patch set spec.suspend to true". Without the `bodies`, it only names the fields. */
export function describeEdit(writer: string | null, changed: string[], bodies?: ObjectAt): string {
  const fields = changed.filter(isIntent);
  const deeds =
    bodies && fields.length <= MOST_VALUES
      ? fields.map((field) => describeField(field, bodies)).join(', and ')
      : `changed ${listed(fields)}`;
  return `${writer ?? 'An unknown writer'} ${deeds}`;
}
