import { asText, isObject } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import { memoised } from '@/lib/model/words';
import type { LogRecord } from '../record';
import { squashed } from './kind-words';

/** A name in a record's fields, with whatever came with it. */
export interface Naming {
  name: string;
  namespace?: string;
  kind?: string;
  group?: string;
  uid?: string;
}

/** What a record's fields say about its subject, whichever convention they follow. */
export interface SubjectKeys {
  /** The resource that a framework says it is reconciling, or that an Event is about. */
  reconciled?: Naming & { kind: string };
  /** The kind that goes with `name`, which may be a child's. */
  kind?: string;
  group?: string;
  namespace?: string;
  uid?: string;
  /** Under keys that always name the subject, such as `request`. */
  subjects: Naming[];
  /** Under any other key, which may be a kind. */
  others: { word: string; value: Json }[];
}

type Role = 'controllerKind' | 'kind' | 'group' | 'namespace' | 'uid' | 'subject' | 'name' | 'none';

const OWNER = '(?:request|req|resource|object|obj|cr|res|instance)';
const ROLES: [Role, RegExp][] = [
  ['controllerKind', /^(?:controller|reconciler|resource|\w+dev)kind$|^gvk$/],
  ['kind', /^(?:object|cr)?kind$/],
  ['group', /^(?:controller|reconciler)group$/],
  ['namespace', new RegExp(`^${OWNER}?(?:namespace|ns)(?:name)?$`)],
  ['uid', new RegExp(`^${OWNER}?uid$`)],
  ['name', new RegExp(`^${OWNER}?name$`)],
  [
    'subject',
    new RegExp(`^(?:${OWNER}(?:key|ref)?|(?:\\w+dev|queue|work)?key|namespacedname|item)$`),
  ],
  [
    'none',
    /^(?:level|severity|ts|time|timestamp|msg|message|logger|caller|err|error|stacktrace|controller|component|reconcileid|source|logsource|file|path|image|version|apiversion|type|reason|related\w*)$/,
  ],
];

const meaningOfKey = memoised((key): Role | { word: string } => {
  const word = squashed(key);
  const role = ROLES.find(([, pattern]) => pattern.test(word))?.[0];
  return role ?? { word: word.replace(/(?<=.)(?:name|key|uid)$/, '') };
});

/** `Kind.v1.group/name.namespace`, as kube-rs writes it. */
const RUST_REFERENCE = /^([A-Z]\w*)\.v\w+\.?([\w.-]*)\/([a-z0-9.-]+?)(?:\.([a-z0-9-]+))?$/;
/** `name`, `namespace/name`, `Kind/namespace/name`, or `{namespace name}` from Go's `%v`. */
const PATH = /^\{?(?:([A-Z]\w*)\/)?(?:([a-z0-9-]*)(?:\/| (?=\S+\}$)))?([a-z0-9][a-z0-9.:-]*)\}?$/;
/** `namespace/name/part`. */
const PATH_TO_PART = /^([a-z0-9-]+)\/([a-z0-9.-]+)\/[\w.:-]+$/;
const MAX_PATH_LENGTH = 400;

export function namingIn(value: Json | undefined): Naming | undefined {
  if (isObject(value)) {
    const name = asText(value.name ?? value.Name);
    if (!name) return undefined;
    const namespace = asText(value.namespace ?? value.Namespace);
    return { name, namespace, kind: asText(value.kind), uid: asText(value.uid) };
  }
  if (typeof value !== 'string' || value.length > MAX_PATH_LENGTH) return undefined;
  const path = PATH.exec(value);
  if (path) return { kind: path[1], namespace: path[2], name: path[3] ?? '' };
  const [, kind, group, name, namespace] = RUST_REFERENCE.exec(value) ?? [];
  if (name) return { kind, group, name, namespace };
  const [, place, whole] = PATH_TO_PART.exec(value) ?? [];
  return whole ? { namespace: place, name: whole } : undefined;
}

/** `Kind`, `group.Kind` or `group/v1, Kind=Kind`. */
const KIND = /^(?:managed\/)?(?:([\w.-]+)\/\w+, kind=|.*\.)?(\w+)$/i;
/** How client-go's recorder writes an Event to the log. */
const EVENT_SUBJECT =
  /^Event\(v1\.ObjectReference\{Kind:"(\w*)", Namespace:"([^"]*)", Name:"([^"]*)"(?:, UID:"([^"]*)")?/;

export function subjectKeysIn({ fields, message }: LogRecord): SubjectKeys {
  const keys: SubjectKeys = { subjects: [], others: [] };
  const event = EVENT_SUBJECT.exec(message);
  if (event?.[3]) {
    const [, kind = '', namespace, name, uid] = event;
    return { reconciled: { kind, namespace, name, uid }, ...keys };
  }

  const controller = asText(fields.controller);
  let controllerKind = controller?.includes('kind=') ? controller : undefined;
  for (const key in fields) {
    const role = meaningOfKey(key);
    const value = fields[key];
    if (role === 'none' || !value) continue;
    if (typeof role === 'object') keys.others.push({ word: role.word, value });
    else if (role === 'name' || role === 'subject') {
      const naming = namingIn(value);
      // A whole key is surer than a bare name.
      if (naming?.namespace !== undefined) keys.subjects.unshift(naming);
      else if (naming) keys.subjects.push(naming);
    } else if (typeof value !== 'string') continue;
    else if (role === 'controllerKind') controllerKind ??= value;
    else keys[role] ??= value;
  }

  const [, group, kind] = KIND.exec(controllerKind ?? '') ?? [];
  // controller-runtime puts the resource's key under the name of its kind.
  const naming = kind && (namingIn(fields[kind]) ?? keys.subjects[0]);
  if (naming) {
    const { name, namespace, uid } = naming;
    keys.reconciled = { name, namespace, uid, kind, group: naming.group ?? keys.group ?? group };
  }
  return keys;
}
