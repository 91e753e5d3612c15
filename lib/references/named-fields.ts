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

function isDisabled(fields: JsonObject): boolean {
  const isOff = /^(disabled?|off|none)$/i.test(
    asText(fields.mode ?? fields.method ?? fields.type) ?? '',
  );
  return isOff || isFalse(fields.enabled) || isFalse(fields.enable) || isTrue(fields.disabled);
}

/** `tls` beside `tlsEnabled: false`, or `tlsSecretName` beside `enableTLS: false`. */
function isSwitchedOff(feature: string, fields: JsonObject): boolean {
  return Object.entries(fields).some(([key, value]) => {
    const name = key.toLowerCase();
    if (name === feature) return isObject(value) ? isDisabled(value) : isFalse(value);
    if (name === `${feature}enabled` || name === `enable${feature}`) return isFalse(value);
    return (name === `${feature}disabled` || name === `disable${feature}`) && isTrue(value);
  });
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
    for (const [key, value] of Object.entries(block.fields)) {
      if (Array.isArray(value)) value.forEach((item, index) => this.visit(block, key, item, index));
      else this.visit(block, key, value);
    }
  }

  private visit(parent: Block, key: string, value: Json | undefined, index?: number): void {
    const pathOf = (): string =>
      childPath(parent.path, key) + (index === undefined ? '' : `[${index}]`);
    if (typeof value === 'string') {
      // `name` and `ref` are read with the object that has them.
      if (key !== 'name' && key !== 'ref') this.offer(parent, key, value, pathOf);
      return;
    }
    if (!isObject(value)) return;
    const fieldName = readFieldName(key);
    if (fieldName.holds === 'opaque' || isDisabled(value)) return;
    if (isSwitchedOff(key.toLowerCase(), parent.fields)) return;

    const path = pathOf();
    if (typeof value.ref === 'string')
      this.offer(parent, key, value.ref, () => `${path}.ref`, value);
    if (describesOtherObjects(value, fieldName)) {
      if (key === 'template' && parent.depth === 0) this.visitMembers(parent, value);
      return;
    }
    const wrapped = fieldName.suffix === 'ref' ? asObject(value.from) : undefined;
    if (typeof wrapped?.name === 'string') {
      return this.offer(parent, key, wrapped.name, () => `${path}.from.name`, wrapped);
    }
    // Beside `{kind, ref}`, `name` is only what the item is called here.
    if (typeof value.name === 'string' && typeof value.ref !== 'string') {
      this.offer(parent, key, value.name, () => `${path}.name`, value);
    }
    const schema = propertyOf(parent.schema, key);
    this.walk({
      key,
      path,
      fields: value,
      schema: index === undefined ? schema : asObject(schema?.items),
      depth: parent.depth + 1,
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
      isPassing: true,
    };
    for (const [key, value] of Object.entries(fields)) {
      if (key.endsWith('Ref') && isObject(value) && value.kind) this.visit(block, key, value);
    }
  }

  private offer(
    parent: Block,
    key: string,
    name: string,
    pathOf: () => string,
    details?: JsonObject,
  ): void {
    if (!OBJECT_NAME.test(name)) return;
    // In `interceptor: {ref: {name}}`, the field around `ref` says what is named.
    const fieldName = readFieldName(key === 'ref' ? `${parent.key.replace(/s$/, '')}Ref` : key);
    const { stem } = fieldName;
    if (stem.length > 1 && isSwitchedOff(stem.slice(0, -1).join(''), parent.fields)) return;
    this.found.push({
      key,
      path: pathOf(),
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
    namespace: asText(spec.namespace),
    isOutput: false,
    isPassing: false,
    isExternal: EXTERNAL_GROUP.test(group),
  });
  return walk.found;
}
