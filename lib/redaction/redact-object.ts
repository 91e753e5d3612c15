// The redactor runs on everything before it is stored. It judges each value by the role of its field
// (field-roles.ts) and by its looks (values.ts), and parses documents that are embedded in strings
// (documents.ts). It is strict with what users write, such as a spec: what cannot be shown to be
// safe is withheld. Statuses, Events and logs are the evidence that people come to read, so there it
// masks only what it recognises (redact-text.ts).
import { LRUCache } from 'lru-cache';
import { asText, isObject, isTrue } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { KubeObject, ObjectMeta } from '@/lib/model/kube';
import { memoised } from '@/lib/model/words';
import { redactDocument, withholdUnsafeText } from './documents';
import { isSensitive, isSetting, roleOf, roleOfNamedValue, roleWithin } from './field-roles';
import type { Role } from './field-roles';
import { isOrdinary, maskKnownCredentials, redactText } from './redact-text';
import { maskShapes, maskTokens } from './shapes';
import { MASK, isCredential, isLongHex, isPasswordLike, isUncommonWord, withheld } from './values';

/** Where a value stands. */
interface Place {
  field: string;
  role: Role;
  isStrict: boolean;
  depth: number;
}

/** Deeper than any real object. What lies below is masked, so that recursion cannot overflow. */
const MAX_DEPTH = 200;
/** An embedded document counts for this many levels, as each one is parsed anew. */
const DOCUMENT_DEPTH = 40;

const CONTAINER_LISTS = new Set(['containers', 'initContainers', 'ephemeralContainers']);
const UNTOUCHED = new Set([
  'managedFields',
  'labels',
  'matchLabels',
  'ownerReferences',
  'openAPIV3Schema',
]);
const REFERENCE_FIELD = /(?:Refs?|Reference|Selectors?|[sS]ecretKeys)$/;
const COPY_ANNOTATION =
  /last-?applied(?!-(?:time|hash|rev|gen))|\/(?:original(?:-diff)?|applied)$/i;
const COPY_OF_AN_OBJECT = /^\s*\{[^]*"(?:spec|metadata|data)": ?\{|^apiVersion: /;

/** Copies an object only if a field changes. A field that becomes undefined is left out. */
function mapFields(
  object: JsonObject,
  change: (value: Json, key: string) => Json | undefined,
): JsonObject {
  let changes: Map<string, Json | undefined> | undefined;
  for (const key in object) {
    const value = object[key];
    if (value === undefined) continue;
    const changed = change(value, key);
    if (changed !== value) (changes ??= new Map()).set(key, changed);
  }
  if (!changes) return object;
  const entries = new Map([...Object.entries(object), ...changes]);
  return Object.fromEntries([...entries].filter(([, value]) => value !== undefined));
}

function mapItems(items: Json[], change: (item: Json, index: number) => Json): Json[] {
  const changed = items.map(change);
  return changed.some((item, index) => item !== items[index]) ? changed : items;
}

function withoutLiteralEnvironment(container: Json): Json {
  if (!isObject(container) || !Array.isArray(container.env)) return container;
  const env = mapItems(container.env, (variable) =>
    isObject(variable)
      ? mapFields(variable, (value, key) => (key === 'value' ? undefined : value))
      : variable,
  );
  return env === container.env ? container : { ...container, env };
}

function withoutCopies(annotations: JsonObject): JsonObject {
  return mapFields(annotations, (value, key) => {
    const isCopy =
      COPY_ANNOTATION.test(key) || (typeof value === 'string' && COPY_OF_AN_OBJECT.test(value));
    return isCopy ? undefined : value;
  });
}

/** In `passwordSecret: {secretName, password}` and its like, `password` names a key of the Secret. */
function namesKeys(object: JsonObject, field: string): boolean {
  if (REFERENCE_FIELD.test(field) || object.remoteRef !== undefined) return true;
  return Boolean(object.secretName) && /secret$/i.test(field);
}

const LABEL_FIELDS = [
  'name',
  'Name',
  'key',
  'header',
  'variable',
  'property',
  'parameterKey',
  'path',
];
const VALUE_FIELDS = new Set([
  'value',
  'Value',
  'values',
  'val',
  'valueString',
  'default',
  'parameterValue',
]);

/** The role of the value in `{name, value}` and its like. */
function roleOfValue(object: JsonObject, outer: Place): Role {
  if (isTrue(object.sensitive) || isTrue(object.secret) || isTrue(object.secure))
    return 'credential';
  const label = object[LABEL_FIELDS.find((field) => object[field]) ?? 'name'];
  if (typeof label !== 'string') return roleWithin(outer.role, 'value');
  const role = roleOfNamedValue(label);
  if (role === 'other' && isHeaders(outer.field)) return 'doubtful';
  return isSensitive(outer.role) && role !== 'credential' ? roleWithin(outer.role, 'value') : role;
}

const isEnvironment = memoised((field) =>
  /^(?:(?:env|\w+Env)(?:Vars|ironment)?|substitute|fromLiteral)$/.test(field),
);
const isHeaders = memoised((field) => /headers$/i.test(field));
const BESIDE_A_PUBLIC_KEY = ['name', 'secretName', 'path', 'operator', 'effect', 'value', 'values'];

/** The role of a field, given the fields beside it and the block that it is in. */
function roleIn(object: JsonObject, key: string, outer: Place): Role {
  if (VALUE_FIELDS.has(key)) return roleOfValue(object, outer);
  // A file that cloud-init or a machine's bootstrap writes, such as /etc/token.
  if (key === 'content' && roleOf(asText(object.path) ?? '') === 'credential') return 'credential';
  if (key === 'key') {
    if (namesKeys(object, outer.field)) return 'identifier';
    const isSelector = BESIDE_A_PUBLIC_KEY.some((field) => field in object);
    if (isSelector && !/(?:key|token)s$/i.test(outer.field)) return 'other';
  }
  const role = roleWithin(outer.role, key);
  if (role === 'other' && isEnvironment(outer.field)) return roleOfNamedValue(key);
  // Each service has its own name for the header that carries its key.
  if (role === 'other' && isHeaders(outer.field)) return 'doubtful';
  if (!isSensitive(role)) return role;
  if (outer.field.endsWith('Hashes')) return 'identifier';
  if (role === 'secret-or-name' && !outer.isStrict) return 'reference';
  if (namesKeys(object, outer.field)) return 'reference';
  if (key === 'secretKey' && (object.secretName ?? object.existingSecret)) return 'reference';
  if (key === 'secret' && (object.clientId ?? object.clientID ?? object.client_id))
    return 'credential';
  return role;
}

/** What the fields inside a block take over from it. */
function roleOfBlock(block: JsonObject, { field, role, isStrict }: Place): Role {
  if (role === 'doubtful') return isSensitive(roleOf(field)) ? role : 'other';
  const isReference =
    (block.name ?? block.secretName) !== undefined && (block.value ?? block.data) === undefined;
  const isSettings = /(?:authorization|cookie|jwt)$/i.test(field);
  return role === 'reference' || isReference || isSettings || !isStrict ? 'doubtful' : role;
}

function redactFields(object: JsonObject, place: Place): JsonObject {
  const outer =
    isSensitive(place.role) || place.role === 'reference'
      ? { ...place, role: roleOfBlock(object, place) }
      : place;
  const holdsSecretData =
    object.kind === 'Secret' ||
    object.type === 'Opaque' ||
    (isSensitive(outer.role) && /secrets?$/i.test(place.field));
  return mapFields(object, (value, field) => {
    if (typeof value === 'boolean' || value === null) return value;
    if (typeof value === 'object' && UNTOUCHED.has(field)) return value;
    if (isObject(value) && (field === 'stringData' || (holdsSecretData && field === 'data'))) {
      return mapFields(value, () => MASK);
    }
    return redactValue(field === 'annotations' && isObject(value) ? withoutCopies(value) : value, {
      field,
      role: roleIn(object, field, outer),
      isStrict: place.isStrict && (field !== 'status' || place.depth > 0),
      depth: place.depth + 1,
    });
  });
}

/** The argument after `--password` is its value, and that after `-p` may be. */
function roleAfter(previous: Json | undefined, item: Json): Role | undefined {
  if (typeof previous !== 'string' || !/^--?[\w.-]+$/.test(previous)) return undefined;
  if (typeof item === 'string' && item.startsWith('-')) return undefined;
  return /^-[akpPtuw]$|^--user$/.test(previous) ? 'doubtful' : roleOf(previous);
}

const COMMAND_FIELD = /(?:command|cmd|arg(?:ument)?s|entrypoint)$/i;

/** Only the program tells which of its arguments is a password, so the list is read as one line. */
function maskCommand(items: Json[]): Json[] {
  if (!items.every((item) => typeof item === 'string')) return items;
  const words = maskShapes(items.map((item) => (item.includes(' ') ? '_' : item)).join(' ')).split(
    ' ',
  );
  if (words.length !== items.length) return items;
  return mapItems(items, (item, index) => (words[index]?.includes(MASK) ? words[index] : item));
}

function redactItems(list: Json[], place: Place): Json[] {
  let items = COMMAND_FIELD.test(place.field) ? maskCommand(list) : list;
  if (CONTAINER_LISTS.has(place.field)) items = mapItems(list, withoutLiteralEnvironment);
  const inner = { ...place, depth: place.depth + 1 };
  return mapItems(items, (item, index) => {
    const role = index > 0 ? roleAfter(items[index - 1], item) : undefined;
    return redactValue(item, role && !isSensitive(place.role) ? { ...inner, role } : inner);
  });
}

/** A watch delivers the same large documents again with every change of status. */
const redactedDocuments = new LRUCache<string, string>({
  maxSize: 8 * 2 ** 20,
  sizeCalculation: (redacted, text) => 200 + text.length + redacted.length,
});

const SHORTEST_DOCUMENT = 200;

function redactEmbedded(text: string, place: Place): string {
  const document = redactDocument(text, (value) =>
    redactValue(value, { ...place, depth: place.depth + DOCUMENT_DEPTH }),
  );
  return document ?? (place.isStrict ? withholdUnsafeText(text) : redactText(text));
}

function redactLongText(text: string, place: Place): string {
  const isUsual = place.isStrict && place.role === 'other' && place.depth < DOCUMENT_DEPTH;
  if (!isUsual || text.length < SHORTEST_DOCUMENT) return redactEmbedded(text, place);
  const key = `${place.field.length} ${place.field}${text}`;
  const redacted = redactedDocuments.get(key) ?? redactEmbedded(text, place);
  redactedDocuments.set(key, redacted);
  return redacted;
}

/** A name, a word, a time or an image, as most values are. Only a token can hide among these. */
const SIMPLE = /^(?:[a-z0-9./-]*(?::v?\d[\d.]*)?|[A-Z][a-z]+(?:[A-Z][a-z]{2,})*|\d[\d:.TZ-]*)$/;
/** Objects are known by their names, so one that may be such a name is never changed. */
const KUBERNETES_NAME = /^[a-z0-9:./-]*$/;
const NAME_OR_IMAGE = /^[\w:./-]*$/;
const LONGEST_IDENTIFIER = 512;

/** These name another object, or the key under which a Secret holds something. */
const NAMING_FIELD =
  /(?:(?:password|user(?:name)?|token|ur[il]|host|port|database|cert|ca)_?key|cluster|server|instance)$/i;

/** Where a credential often stands, a lone word in lower case is more likely one than a setting. */
function couldBePassword(text: string, field: string): boolean {
  return (
    /^[a-z]{8,}$/.test(text) &&
    isUncommonWord(text) &&
    !isSetting(field) &&
    !NAMING_FIELD.test(field)
  );
}

function redactString(text: string, place: Place): string {
  const { role, isStrict } = place;
  if (isCredential(role, text)) return MASK;
  if (role === 'doubtful' && isStrict && couldBePassword(text, place.field)) return MASK;
  const isName = role === 'identifier' || role === 'reference';
  if (isName && text.length <= LONGEST_IDENTIFIER && !/^[{[]|\n/.test(text)) {
    if (KUBERNETES_NAME.test(text)) return text;
    return NAME_OR_IMAGE.test(text) ? maskTokens(text) : maskKnownCredentials(text);
  }
  if (isOrdinary(text)) return text;
  if (text.length <= LONGEST_IDENTIFIER && SIMPLE.test(text)) {
    return isStrict && isLongHex(text) ? withheld(text) : maskTokens(text);
  }
  if (role !== 'prose' && /^[{[]|\s/.test(text)) return redactLongText(text, place);
  const redacted = redactText(text);
  if (!isStrict) return redacted;
  return redacted.replace(/\w{1,20}:\/\/\S*|[^\s=]+=*/g, (word) =>
    !word.includes('://') && isPasswordLike(word) ? withheld(word) : word,
  );
}

/** Whatever needs no change is shared with the input. */
function redactValue(value: Json, place: Place): Json {
  if (place.depth > MAX_DEPTH) return MASK;
  if (typeof value === 'string') return redactString(value, place);
  if (typeof value === 'number') return place.role === 'credential' ? MASK : value;
  if (Array.isArray(value)) return redactItems(value, place);
  return isObject(value) ? redactFields(value, place) : value;
}

const KEPT_METADATA = [
  'namespace',
  'uid',
  'resourceVersion',
  'creationTimestamp',
  'deletionTimestamp',
  'ownerReferences',
];

/** All that a reference needs: that it exists, whose it is, and which keys it has. */
function outlineOf(object: KubeObject): KubeObject {
  const metadata: ObjectMeta = { name: object.metadata.name };
  for (const field of KEPT_METADATA) {
    if (object.metadata[field] !== undefined) metadata[field] = object.metadata[field];
  }
  const outline: KubeObject = { apiVersion: object.apiVersion, kind: object.kind, metadata };
  if (typeof object.type === 'string') outline.type = object.type;

  const maps = [object.data, object.stringData, object.binaryData].filter(isObject);
  if (maps.length > 0) {
    const keys = maps.flatMap((map) => Object.keys(map));
    outline.data = Object.fromEntries(keys.map((key) => [key, '']));
  }
  return outline;
}

/** The object as it may be stored. The input is never changed, and is returned if it is clean. */
export function redactObject(object: KubeObject): KubeObject {
  const holdsData = object.kind === 'Secret' || object.kind === 'ConfigMap';
  if (holdsData && groupOf(object.apiVersion) === '') return outlineOf(object);
  // Kubernetes' own definitions of kinds and permissions hold names and paths, never values.
  const isStrict = !/^(?:Event|CustomResourceDefinition|(?:Cluster)?Role(?:Binding)?)$/.test(
    object.kind,
  );
  // Names and kinds are left as they are, so the result is still a Kubernetes object.
  return redactFields(object, { field: '', role: 'other', isStrict, depth: 0 }) as KubeObject;
}

/** What a person typed, and what Crosscheck put together from names alone. */
const OWN_WORDS = new Set(['note', 'subject', 'command', 'labels']);

function redactPart(value: Json, field: string): Json {
  if (typeof value === 'string') {
    // Ids, cursors and times have no spaces, and may look random.
    const isText =
      field === 'text' || field === 'message' || field === 'fingerprint' || value.includes(' ');
    return isText ? redactText(value) : value;
  }
  if (Array.isArray(value)) return mapItems(value, (item) => redactPart(item, field));
  if (!isObject(value)) return value;
  if (isObject(value.metadata) && typeof value.apiVersion === 'string')
    return redactObject(value as KubeObject);
  return mapFields(value, (part, key) => (OWN_WORDS.has(key) ? part : redactPart(part, key)));
}

/**
 * Redacts the objects and the text in anything that is read from the store, because an earlier
 * release, which knew fewer credentials, may have written it.
 */
export function redactAnswer<Answer>(answer: Answer): Answer {
  return redactPart(answer as Json, '') as Answer;
}
