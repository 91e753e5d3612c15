import { asText, isFalse, isObject, isTrue } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import type { Site } from './site';

export function isDisabled(block: JsonObject): boolean {
  const isOff = typeof block.mode === 'string' && /^(disabled?|off)$/i.test(block.mode);
  return isOff || isFalse(block.enabled) || isFalse(block.enable) || isTrue(block.disabled);
}

/** `tlsEnabled: false` beside `tls`. Most blocks have no such switch, and are spared building its name. */
export function isDisabledBeside(parent: JsonObject, key: string): boolean {
  for (const other in parent) {
    if (!other.endsWith('abled')) continue;
    if (other === `${key}Disabled` && isTrue(parent[other])) return true;
    if (other === `${key}Enabled` && isFalse(parent[other])) return true;
  }
  return false;
}

function switchesOff(key: string, value: Json | undefined, feature: string): boolean {
  const name = key.toLowerCase();
  if (name === feature) return isObject(value) ? isDisabled(value) : isFalse(value);
  if (name === `${feature}enabled` || name === `enable${feature}`) return isFalse(value);
  return (name === `${feature}disabled` || name === `disable${feature}`) && isTrue(value);
}

/** `tlsSecretName` beside `enableTLS: false`, or `secretName` beside `method: none`. */
export function isForUnusedFeature({ fieldName: { builtIn, stem }, parent }: Site): boolean {
  if (builtIn?.kind !== 'Secret') return false;
  if (stem.length === 1) return /^none$/i.test(asText(parent.type ?? parent.method) ?? '');
  const feature = stem.slice(0, -1).join('');
  return Object.keys(parent).some((key) => switchesOff(key, parent[key], feature));
}
