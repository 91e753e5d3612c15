import type { JsonObject } from '@/lib/model/json';
import type { GroupKind, KubeObject } from '@/lib/model/kube';
import type { FieldName } from './field-name';
import type { KindDirectory } from './reference';
import type { SchemaHints } from './schema-hints';

export interface Referrer extends GroupKind {
  object: KubeObject;
  namespace: string;
  kinds: KindDirectory;
}

/** A field whose value is a name, or an object with a `name`. It may be a reference. */
export interface Site {
  key: string;
  fieldName: FieldName;
  hints: SchemaHints;
  name: string;
  /** The object that has the field, and its schema. */
  parent: JsonObject;
  parentSchema?: JsonObject;
  /** The value, where it is an object. */
  details?: JsonObject;
  /** It lies among the fields of an outside system. */
  isExternal: boolean;
}

/** The kind that a site is taken to name. */
export interface Guess extends GroupKind {
  namespaced: boolean;
  certain: boolean;
  /** Named in passing: the resource does not need it. */
  optional?: boolean;
  output?: boolean;
}
