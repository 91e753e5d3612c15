import { asText } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import { wordSet } from '@/lib/model/words';
import { guessByDefault, guessByName, guessByShape } from './guess-built-in';
import { kindAfterStem, kindEndingWith, kindsNamed, nearestKind } from './related-kinds';
import { propertyOf } from './schema-hints';
import type { Guess, Referrer, Site } from './site';

/** Fields that mean what they do in a Pod, whatever kinds the operator has. */
const KUBERNETES_FIELD = /^(serviceAccountName|secret|secretName|secretRef|secretKeyRef)$/;

/** Last words of fields whose `{kind, name}` is needed, and not merely watched or listed. */
const NEEDED = wordSet('from source to backend service issuer secret map on provider store');
/** Fields that point back at whatever uses the resource. */
const USERS = wordSet('claim owner consumer');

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
  const { stem, spelling, suffix } = fieldName;
  if (stem.length === 0) return undefined;
  if (suffix === 'ref') {
    const named = kindAfterStem(stem, referrer) ?? kindEndingWith(stem, referrer);
    const group = (details && statedGroup(details)) ?? named?.group;
    return group === named?.group ? named : undefined;
  }

  const guess = nearestKind(referrer.kinds.named(spelling), referrer.group);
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
  const isClass = suffix === 'name' && stem.at(-1) === 'class' && guess.group === referrer.group;
  // A kind of several words, spelt out with no `Name`, is not an everyday word or an outside name.
  const isSpeltOut = !suffix && stem.length > 1 && !key.endsWith('s');
  const isObject =
    isClass || isSpeltOut || hints.namesObject === true || isCorroborated(site, guess, referrer);
  return { ...guess, certain: guess.certain && isObject };
}

function afterOwnKind({ group, kind, namespace }: Referrer): Guess {
  return { group, kind, namespaced: namespace !== '', certain: false };
}

export function guessKind(site: Site, referrer: Referrer): Guess | undefined {
  const { key, details, fieldName, hints } = site;
  const kind = asText(details?.kind);
  if (kind && details) return typed(site, kind, details, referrer);
  const isPlain = fieldName.suffix !== 'ref' && details?.key === undefined;
  if (isPlain && (site.isExternal || hints.isExternal)) return undefined;
  const implied = guessByDefault(site, referrer);
  if (implied) return implied;
  if (key === 'dependsOn') return details && afterOwnKind(referrer);

  const { builtIn, spelling } = fieldName;
  if (!builtIn) return afterCustomKind(site, referrer) ?? guessByShape(site, referrer);
  // An operator's own kind, such as a SealedSecret or a cloud's Service, is nearer.
  const isOwn =
    !KUBERNETES_FIELD.test(key) && nearestKind(referrer.kinds.named(spelling), referrer.group);
  return isOwn ? afterCustomKind(site, referrer) : guessByName(site, builtIn, referrer);
}
