import { asObject, asText, isFalse, isTrue, objectsIn } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { memoised } from '@/lib/model/words';
import type { Reference } from './reference';
import type { Guess, Referrer, Site } from './site';

/** What the fields around a site say about it. */
export interface Surroundings {
  isOutput: boolean;
  isDoubtful: boolean;
  /** The namespace that the nearest field around it names. */
  namespace?: string;
}

/** It also rules out wildcards, URLs, ARNs, paths and templates. */
export const OBJECT_NAME = /^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/;

function isOptional(holder: JsonObject): boolean {
  const isLenient =
    asObject(holder.policy)?.resolution === 'Optional' ||
    isTrue(holder.ignoreMissing ?? holder.allowMissing ?? holder.ignoreNotFound);
  return isTrue(holder.optional) || isFalse(holder.required) || isLenient;
}

const PLAIN_NAME = /^(secret|configMap)Name$/;
const PLAIN_KEY = /^(key|keyName|passwordKey|usernameKey)$/;

function keysIn({ details, parent, key }: Site): string[] {
  // Beside `secretName`, a key is in that Secret. Beside `fooSecretName`, it may be anything.
  const holder = details ?? (PLAIN_NAME.test(key) ? parent : {});
  const named = Object.keys(holder).filter(
    (one) => PLAIN_KEY.test(one) || (details && one.endsWith('Key')),
  );
  const keys = [
    ...named.map((one) => holder[one]),
    ...objectsIn(holder.items).map((item) => item.key),
  ];
  return keys.filter((one): one is string => typeof one === 'string' && /^[\w.-]+$/.test(one));
}

const namespaceFieldOf = memoised((key) => `${key.replace(/(Name|Ref)$/, '')}Namespace`);

interface Place {
  namespace: string;
  certain: boolean;
}

function placeOf(site: Site, guess: Guess, referrer: Referrer, nearby?: string): Place {
  const { details, parent, key } = site;
  if (!guess.namespaced) return { namespace: '', certain: true };
  const sibling = parent[namespaceFieldOf(key)];
  const stated = asText(details?.namespace) ?? asText(sibling);
  if (stated) return { namespace: stated, certain: OBJECT_NAME.test(stated) };

  if (nearby && nearby !== referrer.namespace) return { namespace: nearby, certain: false };
  // A cluster-scoped resource looks in a namespace that only its controller knows.
  return { namespace: referrer.namespace, certain: referrer.namespace !== '' };
}

function isOutput(site: Site, guess: Guess, around: Surroundings): boolean {
  const { details, parent, key, hints } = site;
  if (guess.group !== '') return false;
  if (guess.output || hints.isOutput) return true;
  if (isTrue(details?.generate) || isTrue(details?.create)) return true;
  if (isTrue(details?.createIfMissing ?? parent.createSecret ?? parent.generateSecret)) return true;
  // What an issuer is asked for ends up in the Secret.
  if (key === 'secretName' && parent.issuerRef !== undefined) return true;
  // An output that gives a key is a sink's credential, as in a log pipeline.
  return around.isOutput && details?.key === undefined;
}

/** Beside a name, these send the search to another cluster, scope or registry. */
const REDIRECTIONS = ['cluster', 'clusterName', 'clusterScope', 'bundle', 'resolver', 'external'];

function isElsewhere({ details, key, parent }: Site): boolean {
  if (details && REDIRECTIONS.some((one) => details[one])) return true;
  return key === 'serviceAccountName' && parent.kubeConfig !== undefined;
}

export function toReference(
  field: string,
  site: Site,
  guess: Guess,
  referrer: Referrer,
  around: Surroundings,
): Reference | undefined {
  const { name, hints, details, parent } = site;
  const { group, kind } = guess;
  const { namespace, certain } = placeOf(site, guess, referrer, around.namespace);
  const isSelf = name === referrer.object.metadata.name && kind === referrer.kind;
  if (isSelf && group === referrer.group && namespace === referrer.namespace) return undefined;

  const role = isOutput(site, guess, around) ? 'output' : 'input';
  const hasKeys = role === 'input' && group === '' && (kind === 'Secret' || kind === 'ConfigMap');
  const isDoubtful = around.isDoubtful || hints.isDoubtful || isElsewhere(site);
  return {
    field,
    target: { group, kind, namespace, name },
    role,
    optional:
      Boolean(guess.optional ?? hints.isOptional) ||
      isOptional(details ?? parent) ||
      isOptional(parent),
    keys: hasKeys ? keysIn(site) : [],
    certain: guess.certain && certain && !isDoubtful,
    basis: guess.certain && certain && !isDoubtful ? 'declared' : 'guessed',
  };
}
