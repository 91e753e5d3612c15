import type { GroupKind } from '@/lib/model/kube';
import { wordSet } from '@/lib/model/words';
import type { Guess, Referrer, Site } from './site';

const SECRET: GroupKind = { group: '', kind: 'Secret' };
const GATEWAY: GroupKind = { group: 'gateway.networking.k8s.io', kind: 'Gateway' };

/** Before `Secret`, these show that a bare string is a name and not the secret itself. */
const SECRET_PURPOSES = wordSet(`
  existing tls ssl ca cert certs certificate credential credentials creds auth connection config
  configuration kubeconfig license`);
/** These show it too, where the string is shaped like a name. */
const SECRET_CONTENTS = wordSet('password token key keystore truststore admin user db database');
const SECRET_VALUES = wordSet('client shared api app consumer hmac jwt cookie session signing');
const CREDENTIALS = wordSet('password token credential');
const SECRET_KEY = /(api|access|private)Key(Ref)?$/i;
/** These are kept in a ConfigMap as often as in a Secret. */
const NEAR_CREDENTIALS = wordSet('username user key cert certificate ca');
/** With one of these beside the name, the field defines an object in place. */
const CONTENTS = ['value', 'data', 'stringData', 'valueFrom', 'template'];

function builtIn({ group, kind }: GroupKind, certain: boolean): Guess {
  return { group, kind, namespaced: kind !== 'StorageClass', certain };
}

function bareSecret({ hints, name }: Site, purpose: string): Guess | undefined {
  if (hints.kind?.kind === 'Secret' || SECRET_PURPOSES.has(purpose)) return builtIn(SECRET, true);
  const mayBeValue = SECRET_VALUES.has(purpose) || !/^[a-z]+\d*-[a-z]{2}/.test(name);
  return mayBeValue ? undefined : builtIn(SECRET, SECRET_CONTENTS.has(purpose));
}

/** Operators fill in `NAME-audit` for `auditSecretName`, whether or not that feature is in use. */
function isFilledIn(site: Site, purpose: string, { object }: Referrer): boolean {
  if (site.details || site.parent !== object.spec || purpose === '') return false;
  if (SECRET_PURPOSES.has(purpose) || SECRET_CONTENTS.has(purpose)) return false;
  return site.name === [object.metadata.name, ...site.fieldName.stem.slice(0, -1)].join('-');
}

function secret(site: Site, referrer: Referrer): Guess | undefined {
  const { fieldName, details, key, isExternal } = site;
  const { stem, suffix } = fieldName;
  const purpose = stem[stem.lastIndexOf('secret') - 1] ?? '';
  // The kubelet starts a pod whose pull secret is absent.
  if (purpose === 'pull') return { optional: true, ...builtIn(SECRET, true) };
  if (!details && !suffix) return bareSecret(site, purpose);

  const hasKey = details?.key !== undefined;
  // The Secret of a request or a binding is its answer.
  const isAnswer =
    stem.length === 1 &&
    site.parent === referrer.object.spec &&
    /(Request|Binding)$/.test(referrer.kind);
  const output = !hasKey && (stem.at(-1) === 'target' || isAnswer);
  // SCRAM credentials are derived, and kept under a name that the operator builds from this one.
  const isDoubtful =
    isFilledIn(site, purpose, referrer) ||
    stem.includes('scram') ||
    key === 'secrets' ||
    (isExternal && !hasKey && !purpose);
  return { output, ...builtIn(SECRET, !isDoubtful) };
}

/** For the references that Kubernetes' own APIs let go without a kind. */
export function guessByDefault(
  { fieldName, details }: Site,
  referrer: Referrer,
): Guess | undefined {
  if (!details || (details.group ?? details.apiVersion)) return undefined;
  const { spelling, suffix } = fieldName;
  const isRef = suffix === 'ref';
  if (isRef && spelling === 'scaletarget') {
    return builtIn({ group: 'apps', kind: 'Deployment' }, true);
  }
  if (isRef && referrer.group === GATEWAY.group) {
    if (spelling === 'parent') return builtIn(GATEWAY, true);
    if (spelling === 'certificate') return builtIn(SECRET, true);
  }
  if (spelling !== 'backend' && spelling !== 'service') return undefined;
  // Elsewhere, a plain `service` defines the Service that the operator is to make.
  const isNamed = isRef || /(Route|Ingress)(TCP|UDP)?$|Proxy$/.test(referrer.kind);
  const isService = isNamed && details.port !== undefined && details.type === undefined;
  return isService ? builtIn({ group: '', kind: 'Service' }, true) : undefined;
}

/** For a field that is named after one of Kubernetes' own kinds. */
export function guessByName(site: Site, kind: GroupKind, referrer: Referrer): Guess | undefined {
  const { fieldName, details, key } = site;
  if (details && CONTENTS.some((one) => details[one] !== undefined)) return undefined;
  switch (kind.kind) {
    case 'Secret':
      return secret(site, referrer);
    case 'ConfigMap':
      return builtIn(kind, true);
    case 'ServiceAccount':
      return builtIn(kind, key === 'serviceAccountName');
    case 'PersistentVolumeClaim':
      if (key === 'claimRef' || key === 'claims' || key === 'claim') return undefined;
      return builtIn(kind, key === 'claimName' || key === 'existingClaim');
    case 'Service':
      return details && fieldName.suffix ? builtIn(kind, false) : undefined;
    default:
      // A class that does not exist still binds volumes that were made by hand.
      return { optional: true, ...builtIn(kind, false) };
  }
}

/** For a field whose description or shape gives a Secret or ConfigMap away. */
export function guessByShape(site: Site, referrer: Referrer): Guess | undefined {
  const { key, fieldName, details, hints } = site;
  const noun = fieldName.stem.at(-1) ?? '';
  // The description of a key speaks of a Secret too.
  if (hints.kind && (details || noun !== 'key')) return builtIn(hints.kind, true);
  if (fieldName.suffix && (noun === 'credentials' || noun === 'kubeconfig')) {
    return builtIn(SECRET, !site.isExternal && details?.type === undefined);
  }
  if (!details) return undefined;
  if ((key === 'target' || key === 'destination') && referrer.kind.endsWith('Secret')) {
    const isPromised = details.creationPolicy !== 'None' && details.deletionPolicy !== 'Delete';
    return { output: true, ...builtIn(SECRET, isPromised && details.manifest === undefined) };
  }
  if (typeof details.key !== 'string') return undefined;
  if (CREDENTIALS.has(noun) || SECRET_KEY.test(key))
    return builtIn(SECRET, details.type === undefined);
  return NEAR_CREDENTIALS.has(noun) ? builtIn(SECRET, false) : undefined;
}
