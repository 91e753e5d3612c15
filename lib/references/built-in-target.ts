import type { GroupKind } from '@/lib/model/kube';
import { wordSet } from '@/lib/model/words';
import type { NamedField } from './named-fields';
import type { Referrer, TargetKind } from './reference';

const SECRET = { group: '', kind: 'Secret' };
const SERVICE = { group: '', kind: 'Service' };
const DEPLOYMENT = { group: 'apps', kind: 'Deployment' };
const GATEWAY = { group: 'gateway.networking.k8s.io', kind: 'Gateway' };

/** Kubernetes' own kinds that last, by how the stem of a field ends. Pods and Jobs come and go. */
const KINDS_BY_STEM: [RegExp, GroupKind][] = [
  [/\bsecret( target| source)?$|^secrets$/, SECRET],
  [/\bconfig ?map( target| source)?$/, { group: '', kind: 'ConfigMap' }],
  [/\bservice account$/, { group: '', kind: 'ServiceAccount' }],
  [/\b(volume claim|pvc|existing claim)$|^claim$/, { group: '', kind: 'PersistentVolumeClaim' }],
  [/\bstorage class$/, { group: 'storage.k8s.io', kind: 'StorageClass' }],
  [/\bservice$/, SERVICE],
  [/\bdeployment$/, DEPLOYMENT],
  [/\bstateful ?set$/, { group: 'apps', kind: 'StatefulSet' }],
];

const CREDENTIALS = wordSet('password token credential credentials kubeconfig');
/** Before `Secret`, these show that a bare string is a name and not the secret itself. */
const SECRET_PURPOSES = wordSet(
  'existing tls ssl ca cert certificate credential credentials auth connection config',
);
/** How people name Secrets. */
const NAME_OF_A_SECRET = /-(secrets?|creds|credentials|auth|tls)$/;
const SECRET_VALUES = wordSet('client shared api app hmac jwt cookie session signing');
/** With one of these beside the name, the field defines an object in place. */
const CONTENTS = ['value', 'data', 'stringData', 'valueFrom', 'template'];

function target({ group, kind }: GroupKind, isDeclared: boolean): TargetKind {
  return {
    group,
    kind,
    namespaced: kind !== 'StorageClass',
    basis: isDeclared ? 'declared' : 'guessed',
  };
}

export function builtInKindOf({ stem }: NamedField): GroupKind | undefined {
  const words = stem.join(' ');
  return KINDS_BY_STEM.find(([pattern]) => pattern.test(words))?.[1];
}

function bareSecret({ hints, name }: NamedField, purpose: string): TargetKind | undefined {
  if (hints.kind?.kind === 'Secret' || SECRET_PURPOSES.has(purpose)) return target(SECRET, true);
  const mayBeValue = SECRET_VALUES.has(purpose) || !/^[a-z]+\d*-[a-z]{2}/.test(name);
  return mayBeValue ? undefined : target(SECRET, CREDENTIALS.has(purpose));
}

function secret(field: NamedField, { kind, object }: Referrer): TargetKind | undefined {
  const { stem, suffix, details, parent, name } = field;
  const purpose = stem[stem.lastIndexOf('secret') - 1] ?? '';
  // The kubelet starts a pod whose pull secret is absent.
  if (purpose === 'pull') return { ...target(SECRET, true), optional: true };
  if (!details && !suffix) return bareSecret(field, purpose);
  if (details?.key !== undefined) return target(SECRET, true);

  // The Secret of a request or a binding is its answer.
  const isAnswer = stem.length === 1 && parent.depth === 0 && /(Request|Binding)$/.test(kind);
  if (isAnswer || stem.at(-1) === 'target') return { ...target(SECRET, !isAnswer), output: true };
  // Operators fill in `NAME-audit` for `auditSecretName`, whether or not that feature is in use.
  const isFilledIn =
    stem.length > 1 &&
    !SECRET_PURPOSES.has(purpose) &&
    !CREDENTIALS.has(purpose) &&
    name === [object.metadata.name, ...stem.slice(0, -1)].join('-');
  if (isFilledIn && !details) return { ...target(SECRET, false), optional: true };
  return target(SECRET, field.key !== 'secrets' && !(parent.isExternal && !purpose));
}

function service(
  { stem, suffix, details, parent }: NamedField,
  referrer: Referrer,
): TargetKind | undefined {
  if (!details) return suffix && target(SERVICE, false);
  if (details.type !== undefined) return undefined;
  // This is how admission webhooks, CRD conversion and APIServices name their server.
  if (parent.key === 'clientConfig' && details.namespace !== undefined)
    return target(SERVICE, true);
  const isRouted = /(Route|Ingress)(TCP|UDP)?$|Proxy$/.test(referrer.kind);
  if (suffix || isRouted) return target(SERVICE, stem.length === 1 && details.port !== undefined);
  // Without a namespace, a plain `service` defines the Service that the operator is to make.
  return details.namespace === undefined ? undefined : target(SERVICE, false);
}

/** For a field that is named after one of Kubernetes' own kinds. */
export function namedAfterBuiltIn(
  field: NamedField,
  kind: GroupKind,
  referrer: Referrer,
): TargetKind | undefined {
  const { key, suffix, details, parent } = field;
  if (details && CONTENTS.some((one) => details[one] !== undefined)) return undefined;
  switch (kind.kind) {
    case 'Secret':
      return secret(field, referrer);
    case 'Service':
      return service(field, referrer);
    case 'ConfigMap':
      return target(kind, true);
    case 'ServiceAccount':
      return target(kind, key === 'serviceAccountName');
    case 'PersistentVolumeClaim':
      if (['claimRef', 'claims', 'claim'].includes(key)) return undefined;
      // A copy outlives the volume that it was made from.
      if (/source/i.test(parent.key + key)) return { ...target(kind, false), optional: true };
      return target(kind, key === 'claimName' || key === 'existingClaim');
    case 'StorageClass':
      // A class that does not exist still binds volumes that were made by hand.
      return { ...target(kind, false), optional: true };
    default:
      return suffix && target(kind, false);
  }
}

/** For the references that Kubernetes' own APIs let go without a kind. */
export function impliedByApi(
  { stem, suffix, details }: NamedField,
  referrer: Referrer,
): TargetKind | undefined {
  if (!details || (details.group ?? details.apiVersion)) return undefined;
  const named = stem.join('');
  if (named === 'backend' && details.port !== undefined && suffix) return target(SERVICE, true);
  if (suffix !== 'ref') return undefined;
  if (named === 'scaletarget') return target(DEPLOYMENT, true);
  if (referrer.group !== GATEWAY.group) return undefined;
  if (named === 'parent') return target(GATEWAY, true);
  return named === 'certificate' ? target(SECRET, true) : undefined;
}

/** For a field whose description or shape gives a Secret or ConfigMap away. */
export function impliedByShape(field: NamedField, referrer: Referrer): TargetKind | undefined {
  const { key, stem, suffix, details, hints } = field;
  const noun = stem.at(-1) ?? '';
  if (details && (key === 'target' || key === 'destination') && referrer.kind.endsWith('Secret')) {
    return {
      ...target(SECRET, hints.kind !== undefined || hints.isOutput === true),
      output: true,
    };
  }
  // The description of a key speaks of a Secret too.
  if (hints.kind && (details || noun !== 'key')) return target(hints.kind, true);
  const isCredential = CREDENTIALS.has(noun) || /(api|access|private)Key(Ref)?$/i.test(key);
  // `{name, key}` is the shape of a SecretKeySelector, and of a ConfigMapKeySelector.
  if (typeof details?.key === 'string') {
    return target(SECRET, isCredential && details.type === undefined);
  }
  // A LocalObjectReference that is named after no kind, such as `caRef`, is most often a Secret's.
  const isLocalReference = key.endsWith('Ref') && Object.keys(details ?? {}).join() === 'name';
  // Under `password` or `token`, a bare string may be the secret itself, which must not be shown.
  const mayBeValue = /password|passphrase|token|key$/i.test(key);
  const isNamedLikeOne = !details && !mayBeValue && NAME_OF_A_SECRET.test(field.name);
  return (isCredential && suffix) || isLocalReference || isNamedLikeOne
    ? target(SECRET, false)
    : undefined;
}
