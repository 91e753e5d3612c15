import { asText } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import { wordSet } from '@/lib/model/words';
import { kindAfterStem, kindEndingWith, kindsNamed, nearestKind } from './related-kinds';
import { propertyOf } from './schema-hints';
import type { Guess, Referrer, Site } from './site';

const SECRET: GroupKind = { group: '', kind: 'Secret' };

/** Last words of fields whose `{kind, name}` is needed, and not merely watched or listed. */
const NEEDED = wordSet('from source to backend service issuer secret map on provider store');
/** Fields that point back at whatever uses the resource. */
const USERS = wordSet('claim owner consumer');
/** Before `Secret`, these show that a bare string is a name and not the secret itself. */
const SECRET_PURPOSES = wordSet(`
  existing tls ssl ca cert certs certificate credential credentials creds pull auth connection
  config configuration kubeconfig license`);
const SECRET_VALUES = wordSet('client shared api app consumer hmac jwt cookie session signing');
const CREDENTIALS = wordSet('password username user token credential key cert certificate ca');

function statedGroup(details: JsonObject): string | undefined {
  const group = details.apiGroup ?? details.group;
  if (typeof group === 'string') return group === 'core' ? '' : group.split('/')[0];
  const apiVersion = asText(details.apiVersion);
  if (apiVersion === undefined) return undefined;
  return /^[^/]+\.[^/]+$/.test(apiVersion) ? apiVersion : groupOf(apiVersion);
}

function statedKind(kind: string, details: JsonObject, referrer: Referrer): Guess | undefined {
  const group = statedGroup(details);
  const named = kindsNamed(referrer.kinds, kind);
  const candidates = group === undefined ? named : named.filter((one) => one.group === group);
  const [first] = candidates;
  if (!first) {
    if (!/^[A-Z][A-Za-z\d]*$/.test(kind)) return undefined;
    const namespaced = !/^Cluster[A-Z]|Class$/.test(kind);
    return { group: group ?? referrer.group, kind, namespaced, certain: false };
  }
  const near = nearestKind(candidates, referrer.group);
  if (near) return near;
  const builtIn = candidates.find((one) => one.group === '' || one.group === 'apps');
  const found = builtIn ?? first;
  const certain = group !== undefined || builtIn !== undefined;
  return { group: found.group, kind: found.kind, namespaced: found.namespaced, certain };
}

function typed(
  site: Site,
  kind: string,
  details: JsonObject,
  referrer: Referrer,
): Guess | undefined {
  const guess = statedKind(kind, details, referrer);
  const { stem, suffix } = site.fieldName;
  const last = stem.at(-1) ?? '';
  const isNeeded = (suffix === 'ref' || NEEDED.has(last)) && !USERS.has(last);
  const isListed = !isNeeded || (site.key.endsWith('Sources') && guess?.group !== '');
  return guess && isListed ? { ...guess, certain: false, optional: true } : guess;
}

function builtIn({ group, kind }: GroupKind, certain: boolean): Guess {
  return { group, kind, namespaced: kind !== 'StorageClass', certain };
}

function secret({ fieldName: { stem, suffix }, details, hints, name }: Site): Guess | undefined {
  const purpose = stem[stem.lastIndexOf('secret') - 1] ?? '';
  // The kubelet starts a pod whose pull secret is absent.
  if (purpose === 'pull') return { ...builtIn(SECRET, true), optional: true };
  const output = stem.at(-1) === 'target' && details?.key === undefined;
  // SCRAM credentials are derived ones, kept under a name that the operator builds from this.
  if (details || suffix) return { ...builtIn(SECRET, !stem.includes('scram')), output };
  if (hints.kind || SECRET_PURPOSES.has(purpose)) return builtIn(SECRET, true);
  const mayBeValue = SECRET_VALUES.has(purpose) || !/^[a-z]+[a-z\d]*-[a-z]{2}/.test(name);
  return mayBeValue ? undefined : builtIn(SECRET, false);
}

function afterBuiltIn(site: Site, kind: GroupKind): Guess | undefined {
  const { fieldName, details, key } = site;
  switch (kind.kind) {
    case 'Secret':
      return secret(site);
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
      return { ...builtIn(kind, false), optional: true };
  }
}

/** A label or an owner with the same name shows that it is an object's, not an outside thing's. */
function isCorroborated({ name, fieldName }: Site, guess: Guess, { object }: Referrer): boolean {
  const { labels = {}, ownerReferences = [] } = object.metadata;
  if (ownerReferences.some((owner) => owner.kind === guess.kind && owner.name === name))
    return true;
  const ending = `${guess.group}/${fieldName.stem.join('-')}`;
  return labels[ending] === name || labels[`${ending}-name`] === name;
}

function afterCustomKind(site: Site, referrer: Referrer): Guess | undefined {
  const { fieldName, details, hints, key } = site;
  const { stem, suffix } = fieldName;
  if (stem.length === 0) return undefined;
  if (suffix === 'ref') return kindAfterStem(stem, referrer) ?? kindEndingWith(stem, referrer);

  const guess = nearestKind(referrer.kinds.named(stem.join('')), referrer.group);
  if (!guess || guess.kind === referrer.kind) return undefined;
  if (details) {
    // With more than a name, it defines the thing in place.
    if (Object.keys(details).some((one) => one !== 'name' && one !== 'namespace')) return undefined;
    return {
      ...guess,
      certain: guess.certain && guess.group === referrer.group && !key.endsWith('s'),
    };
  }
  // Beside `fooRef`, `fooName` is the name in the outside system.
  const refKey = `${key.replace(/Name$/, '')}Ref`;
  if (site.parent[refKey] ?? propertyOf(site.parentSchema, refKey)) return undefined;
  if (!suffix && guess.group !== referrer.group) return undefined;
  const isObject = hints.namesObject === true || isCorroborated(site, guess, referrer);
  return { ...guess, certain: guess.certain && isObject };
}

/** Shapes that say what they name, whatever the field is called. */
function byShape({ key, fieldName, details, hints }: Site, referrer: Referrer): Guess | undefined {
  if (hints.kind) return builtIn(hints.kind, true);
  if (!details) return undefined;
  if (key === 'dependsOn') {
    const { group, kind, namespace } = referrer;
    return { group, kind, namespaced: namespace !== '', certain: false };
  }
  if ((key === 'target' || key === 'destination') && referrer.kind.endsWith('Secret')) {
    const isPromised = details.creationPolicy !== 'None' && details.deletionPolicy !== 'Delete';
    return { ...builtIn(SECRET, isPromised && details.manifest === undefined), output: true };
  }
  const isCredential = CREDENTIALS.has(fieldName.stem.at(-1) ?? '');
  return isCredential && typeof details.key === 'string' ? builtIn(SECRET, false) : undefined;
}

export function guessKind(site: Site, referrer: Referrer): Guess | undefined {
  const { details, fieldName, hints } = site;
  if (hints.isExternal && !details) return undefined;
  const kind = asText(details?.kind);
  if (kind && details) return typed(site, kind, details, referrer);
  const { builtIn: named } = fieldName;
  if (named?.kind === 'Secret' || named?.kind === 'ConfigMap') return afterBuiltIn(site, named);
  // An operator's own ServiceAccount or Service is nearer than Kubernetes'.
  const custom = site.key === 'serviceAccountName' ? undefined : afterCustomKind(site, referrer);
  return custom ?? (named ? afterBuiltIn(site, named) : byShape(site, referrer));
}
