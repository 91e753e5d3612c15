import { asObject } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';

export interface Write {
  manager: string;
  section: 'spec' | 'status';
  /** The section's fields that were written. One that is undefined was removed. */
  fields: JsonObject;
  time: string;
}

const SERVER_SIDE_APPLIERS = new Set(['kustomize-controller']);

function ownedIn(entry: JsonObject | undefined, section: string): string[] {
  return Object.keys(asObject(asObject(entry?.fieldsV1)?.[`f:${section}`]) ?? {});
}

function fieldSet(section: string, owned: string[]): JsonObject {
  return { [`f:${section}`]: Object.fromEntries(owned.map((field) => [field, {}])) };
}

/** As the API server keeps them, to the depth of a section's own fields. */
export function managedFieldsAfter(object: KubeObject, write: Write): JsonObject[] {
  const { manager, section, fields, time } = write;
  const written = Object.keys(fields).map((field) => `f:${field}`);
  const kept = written.filter((field) => fields[field.slice(2)] !== undefined);
  const untouchedIn = (entry?: JsonObject): string[] =>
    ownedIn(entry, section).filter((field) => !written.includes(field));

  const entries = object.metadata.managedFields ?? [];
  const own = entries.find((entry) => entry.manager === manager && ownedIn(entry, section).length);
  const others = entries.flatMap((entry) => {
    if (entry === own) return [];
    if (ownedIn(entry, section).length === 0) return [entry];
    const left = untouchedIn(entry);
    return left.length > 0 ? [{ ...entry, fieldsV1: fieldSet(section, left) }] : [];
  });
  const owned = [...untouchedIn(own), ...kept];
  if (owned.length === 0) return others;
  const entry = {
    apiVersion: object.apiVersion,
    fieldsType: 'FieldsV1',
    fieldsV1: fieldSet(section, owned),
    manager,
    operation: SERVER_SIDE_APPLIERS.has(manager) ? 'Apply' : 'Update',
    time,
  };
  return [...others, section === 'status' ? { ...entry, subresource: 'status' } : entry];
}
