import { childPath } from '@/lib/model/field-path';
import { asObject, asText, isFalse, isObject, isTrue } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { readFieldName } from './field-name';
import type { FieldName } from './field-name';
import { hintsOf, propertyOf } from './schema-hints';
import type { SchemaHints } from './schema-hints';

/** An object in a spec, with what the fields around it say about everything inside. */
interface Block {
  /** The field that holds it. */
  key: string;
  path: string;
  fields: JsonObject;
  schema?: JsonObject;
  depth: number;
  switchedOff: string[];
  /** The nearest `namespace` field around it. */
  namespace?: string;
  isOutput: boolean;
  isPassing: boolean;
  isExternal: boolean;
}

/** A field whose value is a name, or an object with a name. It may be a reference. */
export interface NamedField extends FieldName {
  key: string;
  /** The path of the name itself. */
  path: string;
  name: string;
  /** The value, where it is an object. */
  details?: JsonObject;
  /** It has the shape `{ref: NAME}`, in which the name is as often a Git branch. */
  isBareRef: boolean;
  hints: SchemaHints;
  parent: Block;
}

const DEEPEST_FIELD = 16;
const EXTERNAL_GROUP = /^(secrets?manager|keyvault)\./;

/** It rules out wildcards, URLs, ARNs, paths, templates, and what tools write for an empty value. */
export const OBJECT_NAME = /^(?!(null|none)$)[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/;

const DISABLE = /^disable|disabled$/i;
const OFF = /^(disabled?|off|none)$/i;

function isDisabled(fields: JsonObject): boolean {
  const isOff = OFF.test(asText(fields.mode ?? fields.method ?? fields.type) ?? '');
  return isOff || isFalse(fields.enabled) || isFalse(fields.enable) || isTrue(fields.disabled);
}

/** `tls`, in lower case, given `tls: false`, `tlsEnabled: false` or `disableTLS: true`. */
function switchedOffIn(fields: JsonObject): string[] {
  const features: string[] = [];
  for (const key in fields) {
    const value = fields[key];
    if (isFalse(value)) features.push(key, key.replace(/^enable|enabled$/i, ''));
    else if (isObject(value) && isDisabled(value)) features.push(key);
    else if (isTrue(value) && DISABLE.test(key)) features.push(key.replace(DISABLE, ''));
  }
  return features.map((feature) => feature.toLowerCase());
}

/** Pods made from a template run beside the resource, so what they name is needed there. */
function isPodTemplate(fields: JsonObject): boolean {
  const isBeside = asObject(fields.metadata)?.namespace === undefined;
  return isBeside && Array.isArray((asObject(fields.spec) ?? fields).containers);
}

function describesOtherObjects(fields: JsonObject, { holds }: FieldName): boolean {
  if (holds === 'opaque') return true;
  const isEmbedded = fields.kind !== undefined && (fields.metadata ?? fields.spec) !== undefined;
  return (holds === 'template' || isEmbedded) && !isPodTemplate(fields);
}

class SpecWalk {
  readonly found: NamedField[] = [];

  walk(block: Block): void {
    if (block.depth > DEEPEST_FIELD) return;
    for (const key in block.fields) {
      const value = block.fields[key];
      if (!Array.isArray(value)) this.visit(block, key, value, '');
      else for (const [index, item] of value.entries()) this.visit(block, key, item, `[${index}]`);
    }
  }

  /** `item` is the index in brackets, where the value is in a list. */
  private visit(parent: Block, key: string, value: Json | undefined, item: string): void {
    if (typeof value === 'string') {
      // `name` and `ref` are read with the object that has them.
      if (key !== 'name' && key !== 'ref') this.offer(parent, key, value, item);
      return;
    }
    if (!isObject(value)) return;
    const fieldName = readFieldName(key);
    if (fieldName.holds === 'opaque' || isDisabled(value)) return;
    if (parent.switchedOff.includes(key.toLowerCase())) return;

    if (typeof value.ref === 'string') this.offer(parent, key, value.ref, `${item}.ref`, value);
    if (describesOtherObjects(value, fieldName)) {
      if (key === 'template' && parent.depth === 0) this.visitMembers(parent, value);
      return;
    }
    const wrapped = fieldName.suffix === 'ref' ? asObject(value.from) : undefined;
    if (typeof wrapped?.name === 'string') {
      return this.offer(parent, key, wrapped.name, `${item}.from.name`, wrapped);
    }
    // Beside `{kind, ref}`, `name` is only what the item is called here. Beside `value`, it is a setting's.
    const isSetting = value.value !== undefined && value.kind === undefined && !fieldName.suffix;
    if (typeof value.name === 'string' && typeof value.ref !== 'string' && !isSetting) {
      this.offer(parent, key, value.name, `${item}.name`, value);
    }
    const schema = propertyOf(parent.schema, key);
    this.walk({
      key,
      path: childPath(parent.path, key) + item,
      fields: value,
      schema: item ? asObject(schema?.items) : schema,
      depth: parent.depth + 1,
      switchedOff: switchedOffIn(value),
      namespace: asText(value.namespace) ?? parent.namespace,
      isOutput: fieldName.isOutput,
      isPassing: parent.isPassing || fieldName.isPassing,
      isExternal: parent.isExternal || fieldName.isExternal,
    });
  }

  /** What each of a pool's members will name by kind, the pool may depend on too. */
  private visitMembers(spec: Block, template: JsonObject): void {
    const fields = asObject(template.spec);
    if (!fields || asObject(template.metadata)?.namespace !== undefined) return;
    const block = {
      ...spec,
      fields,
      path: 'spec.template.spec',
      schema: undefined,
      depth: 1,
      switchedOff: switchedOffIn(fields),
      isPassing: true,
    };
    for (const [key, value] of Object.entries(fields)) {
      if (key.endsWith('Ref') && isObject(value) && value.kind) this.visit(block, key, value, '');
    }
  }

  /** `below` is the rest of the path, from the field to the name. */
  private offer(
    parent: Block,
    key: string,
    name: string,
    below: string,
    details?: JsonObject,
  ): void {
    if (!OBJECT_NAME.test(name)) return;
    // In `interceptor: {ref: {name}}`, the field around `ref` says what is named.
    const fieldName = readFieldName(key === 'ref' ? `${parent.key.replace(/s$/, '')}Ref` : key);
    const { stem } = fieldName;
    if (stem.length > 1 && parent.switchedOff.includes(stem.slice(0, -1).join(''))) return;
    this.found.push({
      key,
      path: childPath(parent.path, key) + below,
      name,
      details,
      isBareRef: key === 'ref' || typeof details?.ref === 'string',
      hints: hintsOf(propertyOf(parent.schema, key)),
      parent,
      ...fieldName,
    });
  }
}

/** Every field of a spec that holds a name, except in what is switched off or describes other objects. */
export function namedFieldsIn(spec: JsonObject, group: string, schema?: JsonObject): NamedField[] {
  if (isFalse(spec.enabled) || isTrue(spec.disabled)) return [];
  const walk = new SpecWalk();
  walk.walk({
    key: 'spec',
    path: 'spec',
    fields: spec,
    schema,
    depth: 0,
    switchedOff: switchedOffIn(spec),
    namespace: asText(spec.namespace),
    isOutput: false,
    isPassing: false,
    isExternal: EXTERNAL_GROUP.test(group),
  });
  return walk.found;
}
