import { childPath } from '@/lib/model/field-path';
import { asObject, asText, isObject } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { readFieldName } from './field-name';
import type { FieldName } from './field-name';
import { guessKind } from './guess-kind';
import type { Reference } from './reference';
import { hintsOf, propertyOf } from './schema-hints';
import type { Referrer, Site } from './site';
import { isDisabled, isDisabledBeside, isForUnusedFeature } from './switches';
import { OBJECT_NAME, toReference } from './to-reference';
import type { Surroundings } from './to-reference';

const DEEPEST_FIELD = 16;
const EXTERNAL_GROUP = /^(secrets?manager|keyvault)\./;

interface Level extends Surroundings {
  holder: JsonObject;
  /** Spelt out on demand, because few levels hold a reference. */
  path: () => string;
  schema?: JsonObject;
  depth: number;
  isExternal: boolean;
}

/** Pods made from a template run beside the resource, so what they name is needed there. */
function isPodTemplate(block: JsonObject): boolean {
  const isBeside = asObject(block.metadata)?.namespace === undefined;
  return isBeside && Array.isArray((asObject(block.spec) ?? block).containers);
}

function describesOtherObjects(block: JsonObject, { holds }: FieldName): boolean {
  if (holds === 'opaque') return true;
  const isEmbedded = block.kind !== undefined && (block.metadata ?? block.spec) !== undefined;
  return (holds === 'template' || isEmbedded) && !isPodTemplate(block);
}

class SpecSearch {
  readonly found: Reference[] = [];

  constructor(private readonly referrer: Referrer) {}

  search(level: Level): void {
    const { holder, depth } = level;
    if (depth > DEEPEST_FIELD) return;
    for (const key in holder) {
      const value = holder[key];
      if (Array.isArray(value)) value.forEach((item, index) => this.visit(level, key, item, index));
      else if (value) this.visit(level, key, value);
    }
  }

  private visit(level: Level, key: string, value: Json, index?: number): void {
    if (typeof value === 'string') {
      // `name` is read with the object that has it.
      if (key !== 'name') this.consider(level, key, index, value);
      return;
    }
    if (!isObject(value)) return;
    const fieldName = readFieldName(key);
    if (describesOtherObjects(value, fieldName)) {
      if (key === 'template' && level.depth === 0) this.visitMembers(level, value);
      return;
    }
    if (isDisabled(value) || isDisabledBeside(level.holder, key)) return;

    const wrapped = fieldName.suffix === 'ref' ? asObject(value.from) : undefined;
    const details = wrapped ?? value;
    if (typeof details.name === 'string') {
      this.consider(level, key, index, details.name, details, wrapped ? '.from.name' : '.name');
    }
    if (wrapped) return;
    const schema = propertyOf(level.schema, key);
    this.search({
      holder: value,
      path: () => fieldAt(level, key, index),
      schema: index === undefined ? schema : asObject(schema?.items),
      depth: level.depth + 1,
      namespace: asText(value.namespace) ?? level.namespace,
      isExternal: level.isExternal || fieldName.isExternal,
      isOutput: fieldName.isOutput,
      isDoubtful: level.isDoubtful || fieldName.isDoubtful,
    });
  }

  /** What each of a pool's members will name by kind, the pool depends on too. */
  private visitMembers(level: Level, template: JsonObject): void {
    const holder = asObject(template.spec);
    if (!holder || asObject(template.metadata)?.namespace !== undefined) return;
    const inner = {
      ...level,
      holder,
      path: () => 'spec.template.spec',
      schema: undefined,
      isDoubtful: true,
    };
    for (const key in holder) {
      const value = holder[key];
      if (key.endsWith('Ref') && isObject(value) && value.kind) this.visit(inner, key, value);
    }
  }

  private consider(
    level: Level,
    key: string,
    index: number | undefined,
    name: string,
    details?: JsonObject,
    pathToName = '',
  ): void {
    if (!OBJECT_NAME.test(name)) return;
    const fieldName = readFieldName(key);
    const { holder: parent, schema: parentSchema, isExternal, namespace } = level;
    const hints = hintsOf(propertyOf(parentSchema, key));
    const site: Site = { key, fieldName, hints, name, parent, parentSchema, details, isExternal };
    const guess = guessKind(site, this.referrer);
    if (!guess || isDisabledBeside(parent, key) || isForUnusedFeature(site)) return;
    const reference = toReference(
      fieldAt(level, key, index) + pathToName,
      site,
      guess,
      this.referrer,
      {
        namespace,
        isOutput: level.isOutput || fieldName.isOutput,
        isDoubtful: level.isDoubtful || fieldName.isDoubtful,
      },
    );
    if (reference) this.found.push(reference);
  }
}

function fieldAt({ path }: Level, key: string, index: number | undefined): string {
  const field = childPath(path(), key);
  return index === undefined ? field : `${field}[${index}]`;
}

/** The references in a spec that the names of its fields, their shapes and its schema give away. */
export function conventionalReferences(referrer: Referrer, schema?: JsonObject): Reference[] {
  const holder = asObject(referrer.object.spec);
  if (!holder || isDisabled(holder) || referrer.kind.endsWith('Template')) return [];
  const search = new SpecSearch(referrer);
  search.search({
    holder,
    path: () => 'spec',
    schema,
    depth: 0,
    namespace: asText(holder.namespace),
    isOutput: false,
    isDoubtful: false,
    isExternal: EXTERNAL_GROUP.test(referrer.group),
  });
  return search.found;
}
