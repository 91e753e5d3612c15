import { valueAt } from '@/lib/model/field-path';
import { asObject, asText, isObject, stringsIn } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { hashText } from './spec-digest';

/** A UUID, an ARN, a resource path, or a cloud's prefixed hex: unique wherever it is found. */
const GLOBALLY_UNIQUE =
  /[0-9a-f]{8}-[0-9a-f]{4}-|^arn:|(^|\/)(subscriptions|projects)\/|-[0-9a-f]{8,}$/i;
/** Unique enough among resources that have the same name too. */
const SERIAL = /^(\d{6,}|[0-9a-f]{20,32})$/;
const IDENTIFIER_KEY = /^(.*?)(id|uuid|arn)$/i;

/** `id` and `stackID` identify a Stack itself, whereas `projectID` identifies what it is in. */
function identifiesItself(key: string, kind: string): boolean {
  if (/^(selfLink|externalRef|providerID)$|\/external-name$/.test(key)) return true;
  const subject = IDENTIFIER_KEY.exec(key)?.[1]?.toLowerCase();
  if (subject === undefined) return false;
  return subject === 'external' || subject === 'resource' || kind.toLowerCase().endsWith(subject);
}

function identifierIn(fields: JsonObject, { kind, metadata }: KubeObject): string | undefined {
  for (const key in fields) {
    const value = identifiesItself(key, kind) ? asText(fields[key]) : undefined;
    if (value === undefined) continue;
    if (GLOBALLY_UNIQUE.test(value)) return value;
    if (SERIAL.test(value)) return `${metadata.name} (${value})`;
  }
  return undefined;
}

const DESCRIBES_ITSELF = /provider|metadata|external/i;

function identityOf(object: KubeObject, field: string | undefined): string | undefined {
  if (field) return asText(valueAt(object, field));
  const status = asObject(object.status);
  if (!status) return undefined;
  let found = identifierIn(status, object);
  for (const key in status) {
    const nested = status[key];
    if (isObject(nested) && DESCRIBES_ITSELF.test(key)) found ??= identifierIn(nested, object);
  }
  return found ?? identifierIn(object.metadata.annotations ?? {}, object);
}

/** It mirrors the outside thing, and leaves managing it to another. */
function onlyObserves({ spec, metadata: { annotations = {} } }: KubeObject): boolean {
  const { managementPolicies, managementPolicy } = asObject(spec) ?? {};
  const policy = asText(managementPolicy) ?? stringsIn(managementPolicies).join();
  if (/^observe(only)?$/i.test(policy)) return true;
  return Object.keys(annotations).some(
    (key) => key.endsWith('/read-only') && annotations[key] === 'true',
  );
}

/** What the resource manages outside the cluster, where its status or its profile says. */
export function externalIdentity(
  object: KubeObject,
  field: string | undefined,
): string | undefined {
  const identity = identityOf(object, field);
  return identity === undefined || onlyObserves(object) ? undefined : identity;
}

const CLASS_KEY = /^(class|controller|controllerName|.*[cC]lassName)$/;
const CLASS_MARK = /ingress\.class$|shard|controller-?(instance-?)?id$|\/operator-id$/i;

/**
 * Which controller a resource asks for, by a class or by the kind of an embedded provider spec.
 * Resources of one kind are siblings only where this is equal: the others may be nobody's.
 */
export function variantOf(object: KubeObject): string {
  const spec = asObject(object.spec) ?? {};
  let variant = '';
  for (const marks of [object.metadata.labels, object.metadata.annotations]) {
    for (const key in marks) if (CLASS_MARK.test(key)) variant += `/${marks[key]}`;
  }
  for (const key in spec) {
    const value = spec[key];
    if (typeof value === 'string' && CLASS_KEY.test(key) && !key.startsWith('storage')) {
      variant += `/${value}`;
    } else if (isObject(value) && value.name === undefined && typeof value.kind === 'string') {
      variant += `/${value.kind}`;
    }
  }
  return variant;
}

const MODE_KEY = /^(type|mode|kind|strategy|provider)$/;

/**
 * A hash of which fields a spec sets, and of the modes and switches that it picks. Resources with the same outline
 * ask their controller for the same kind of thing, so each can be expected to get what the others got.
 */
export function outlineOf({ spec }: KubeObject): number {
  const fields = asObject(spec) ?? {};
  const words = Object.keys(fields).map((key) => (fields[key] === true ? `${key} on` : key));
  for (const part of [fields, ...Object.values(fields).filter(isObject)]) {
    for (const key in part) {
      const mode = MODE_KEY.test(key) && asText(part[key]);
      if (mode) words.push(mode);
      else if (part[key] === 0 || (key === 'enabled' && part[key] === false))
        words.push(`${key} off`);
    }
  }
  return hashText(words.sort().join());
}
