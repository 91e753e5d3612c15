import { asObject, asText } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import type { GroupKind } from '@/lib/model/kube';

/** What a CRD's description of a field says about the name in it. */
export interface SchemaHints {
  kind?: GroupKind;
  /** Its capitalised words, one of which may be the kind. */
  kindWords?: string[];
  /** It says that the field names a Kubernetes object. */
  namesObject?: boolean;
  isOutput?: boolean;
  isOptional?: boolean;
  /** The object is elsewhere, or its name is only derived from the field. */
  isDoubtful?: boolean;
  /** It names something in an outside system. */
  isExternal?: boolean;
}

const ARTICLE = '(?:(?:the|an?|existing|kubernetes|k8s|local|opaque|tls) )*';
const NAMES = `(?:name of|reference to|references|refers to|key (?:of|in|from)) ${ARTICLE}`;
const NAMES_DATA = new RegExp(
  `${NAMES}(secret|config ?map)\\b(?! ?(store|key|manager|engine|provider))`,
  'i',
);
const NAMES_OBJECT = /\b(custom resource|CR|same namespace|name of the \w+ (object|resource))\b/;
const OUTPUT =
  /(secret|config ?map)( resource| object)?( that| which)? (will|to) be (automatically )?(created|generated)|\b(to|in) which .{0,80}(written|stored)|will be (written|stored) (to|in)/i;
const OPTIONAL = /\bif (it|this \w+|the \w+) (does not|doesn't|is not) (exist|found|present)/i;
const DOUBTFUL = [
  /\b(prefix|suffix|appended|deprecated|no longer used|ignored)\b/i,
  /\b(operator|controller)('s)? namespace|namespace (of|as|where) the (operator|controller)/i,
  // A namespace of its own choosing: "in the mill-system namespace".
  /\bin the ["'`]?[a-z]+-[a-z-]+["'`]? namespace/,
  /\b(remote|target|workload|managed|member|spoke|guest) clusters?\b/i,
];
const EXTERNAL = /\bARN\b|secrets? ?manager|key ?vault|parameter store/i;

const NO_HINTS: SchemaHints = {};
const hintsBySchema = new WeakMap<JsonObject, SchemaHints>();

export function propertyOf(schema: JsonObject | undefined, key: string): JsonObject | undefined {
  if (!schema) return undefined;
  return asObject(asObject(schema.properties)?.[key] ?? schema.additionalProperties);
}

function kindIn(description: string): GroupKind | undefined {
  const noun = NAMES_DATA.exec(description)?.[1];
  if (!noun) return undefined;
  return { group: '', kind: noun.toLowerCase() === 'secret' ? 'Secret' : 'ConfigMap' };
}

function readHints(schema: JsonObject): SchemaHints {
  const description = asText(schema.description) ?? '';
  const item = asObject(schema.items) ?? schema;
  const ofChild = (key: string): string => asText(propertyOf(item, key)?.description) ?? '';
  // Later sentences tell what else may be set instead, so only the first says what this field is.
  const [opening = ''] = description.split(/\.\s/, 1);
  return {
    kind: kindIn(opening) ?? kindIn(ofChild('key')) ?? kindIn(ofChild('name')),
    kindWords: opening.match(/\b[A-Z]\w+/g) ?? [],
    namesObject: NAMES_OBJECT.test(description),
    isOutput:
      OUTPUT.test(description) && !/\bif (not|omitted|unset|empty|no|left)\b/i.test(description),
    isOptional: OPTIONAL.test(description),
    isDoubtful: DOUBTFUL.some((pattern) => pattern.test(description)),
    isExternal: EXTERNAL.test(opening) && !/kubernetes|k8s/i.test(description),
  };
}

export function hintsOf(schema: JsonObject | undefined): SchemaHints {
  if (!schema) return NO_HINTS;
  const known = hintsBySchema.get(schema);
  if (known) return known;
  const hints = readHints(schema);
  hintsBySchema.set(schema, hints);
  return hints;
}
