import { interned } from '@/lib/model/compact';
import { asObject, asText, isFalse, isTrue, objectsIn } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { OBJECT_NAME } from './named-fields';
import type { NamedField } from './named-fields';
import type { Reference, Referrer, TargetKind } from './reference';

const PLAIN_NAME = /^(secret|configMap)Name$/;
const PLAIN_KEY = /^(key|keyName|passwordKey|usernameKey)$/;
/** Beside a name, these send the search to another cluster or scope. */
const REDIRECTIONS = ['cluster', 'clusterName', 'clusterScope'];

function isOptional(fields: JsonObject): boolean {
  const isLenient =
    asObject(fields.policy)?.resolution === 'Optional' ||
    isTrue(fields.ignoreMissing ?? fields.allowMissing ?? fields.ignoreNotFound);
  return isTrue(fields.optional) || isFalse(fields.required) || isLenient;
}

function keysIn({ details, parent, key }: NamedField): string[] {
  // Beside `secretName`, a key is in that Secret. Beside `fooSecretName`, it may be anything.
  const fields = details ?? (PLAIN_NAME.test(key) ? parent.fields : {});
  const named = Object.keys(fields).filter(
    (one) => PLAIN_KEY.test(one) || (details && one.endsWith('Key')),
  );
  const keys = [
    ...named.map((one) => fields[one]),
    ...objectsIn(fields.items).map((item) => item.key),
  ];
  return keys.filter((one): one is string => typeof one === 'string' && /^[\w.-]+$/.test(one));
}

function placeOf(
  { details, parent, key }: NamedField,
  referrer: Referrer,
): { namespace: string; isSure: boolean } {
  const beside = parent.fields[`${key.replace(/(Name|Ref)$/, '')}Namespace`];
  const stated = asText(details?.namespace) ?? asText(beside);
  if (stated) return { namespace: stated, isSure: OBJECT_NAME.test(stated) };
  const namespace = parent.namespace ?? referrer.namespace;
  // A cluster-scoped resource looks in a namespace that only its controller knows.
  return { namespace, isSure: namespace === referrer.namespace && namespace !== '' };
}

function isOutput(field: NamedField, target: TargetKind): boolean {
  const { details, parent, key, hints } = field;
  if (target.group !== '') return false;
  const { createSecret, generateSecret, issuerRef } = parent.fields;
  const switches = [
    details?.generate,
    details?.create,
    details?.createIfMissing,
    createSecret,
    generateSecret,
  ];
  if (target.output || hints.isOutput || switches.some(isTrue)) return true;
  // What an issuer is asked for ends up in the Secret.
  if (key === 'secretName' && issuerRef !== undefined) return true;
  // An output that gives a key is a sink's credential, as in a log pipeline.
  return (field.isOutput || parent.isOutput) && details?.key === undefined;
}

/** Whether the object may be elsewhere, or needed no longer, so that its absence here proves nothing. */
function isDoubtful({ details, key, parent, hints, isPassing }: NamedField): boolean {
  if (isPassing || parent.isPassing || hints.isDoubtful) return true;
  if (details && REDIRECTIONS.some((one) => details[one])) return true;
  // A retained object outlives the claim that it was bound to, as a PersistentVolume does.
  const { deletionPolicy, reclaimPolicy } = parent.fields;
  if (details?.uid && (deletionPolicy ?? reclaimPolicy) === 'Retain') return true;
  return key === 'serviceAccountName' && parent.fields.kubeConfig !== undefined;
}

export function toReference(
  field: NamedField,
  target: TargetKind,
  referrer: Referrer,
): Reference | undefined {
  const { name, hints, details, parent } = field;
  const { group, kind } = target;
  const { namespace, isSure } = target.namespaced
    ? placeOf(field, referrer)
    : { namespace: '', isSure: true };
  const isSelf = name === referrer.object.metadata.name && kind === referrer.kind;
  if (isSelf && group === referrer.group && namespace === referrer.namespace) return undefined;

  const role = isOutput(field, target) ? 'output' : 'input';
  const hasKeys = role === 'input' && group === '' && (kind === 'Secret' || kind === 'ConfigMap');
  const doubtful = isDoubtful(field);
  const basis = isSure && !doubtful ? target.basis : 'guessed';
  return {
    field: interned(field.path),
    target: { group, kind, namespace, name },
    role,
    optional:
      doubtful ||
      !!target.optional ||
      !!hints.isOptional ||
      isOptional(details ?? {}) ||
      isOptional(parent.fields),
    keys: hasKeys ? keysIn(field) : [],
    basis,
  };
}
