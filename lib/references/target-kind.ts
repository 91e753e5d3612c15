import { asText } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import { wordSet } from '@/lib/model/words';
import { kindsNamed } from './built-in-kinds';
import { builtInKindOf, impliedByApi, impliedByShape, namedAfterBuiltIn } from './built-in-target';
import type { NamedField } from './named-fields';
import type { KnownKind, Referrer, TargetKind } from './reference';
import { propertyOf } from './schema-hints';

/** Fields that mean what they do in a Pod, whatever kinds the operator has. */
const KUBERNETES_FIELD = /^(serviceAccountName|secret|secretName|secretRef|secretKeyRef)$/;
/** Domains under which unrelated projects have their groups. */
const SHARED_DOMAIN = /(^|\.)(k8s\.io|x-k8s\.io|coreos\.com|openshift\.io|github\.(io|com))$/;
/** Last words of fields whose `{kind, name}` is needed, and not merely watched or listed. */
const NEEDED = wordSet('from source to backend service issuer secret map on provider store');
/** Fields that point back at whatever uses the resource. */
const USERS = wordSet('claim owner consumer');
/** Words that end a kind's name, and are as often meant in their everyday sense. */
const VAGUE = wordSet(
  'target source key config resource object template parent store provider policy',
);

function target({ group, kind, namespaced }: KnownKind, isDeclared: boolean): TargetKind {
  return { group, kind, namespaced, basis: isDeclared ? 'declared' : 'guessed' };
}

/** How many labels two groups of one project share at their ends. It is 0 for different projects. */
function kinship(group: string, other: string): number {
  if (group === other) return Infinity;
  const labels = group.split('.').reverse();
  const others = other.split('.').reverse();
  const differsAt = labels.findIndex((label, index) => label !== others[index]);
  const shared = differsAt < 0 ? labels.length : differsAt;
  return shared >= (SHARED_DOMAIN.test(group) ? 3 : 2) ? shared : 0;
}

/** The candidate in the referrer's own group, or else in the closest group of the same project. */
function nearest(candidates: readonly KnownKind[], { group }: Referrer): TargetKind | undefined {
  if (candidates.length === 0) return undefined;
  const closest = Math.max(1, ...candidates.map((one) => kinship(group, one.group)));
  const [first, rival] = candidates.filter((one) => kinship(group, one.group) === closest);
  return first && target(first, !rival);
}

/** Where a kind has a cluster-wide twin, the namespaced one is the default. */
function soleKind(candidates: readonly KnownKind[], referrer: Referrer): KnownKind | undefined {
  const others = candidates.filter(({ kind }) => kind !== referrer.kind);
  const [first, rival] = others.filter(
    ({ kind }) => !others.some((one) => kind === `Cluster${one.kind}`),
  );
  return rival ? undefined : first;
}

function statedGroup(details: JsonObject = {}): string | undefined {
  const group = details.apiGroup ?? details.group;
  if (typeof group === 'string') return group === 'core' ? '' : group.split('/')[0];
  const apiVersion = asText(details.apiVersion);
  if (apiVersion === undefined) return undefined;
  return /^[^/]+\.[^/]+$/.test(apiVersion) ? apiVersion : groupOf(apiVersion);
}

function ofStatedKind(field: NamedField, kind: string, referrer: Referrer): TargetKind | undefined {
  const { stem, suffix, details, isBareRef, key } = field;
  const last = stem.at(-1) ?? '';
  const isRef = suffix === 'ref' || isBareRef;
  const group = statedGroup(details);
  const candidates = kindsNamed(referrer.kinds, kind).filter(
    (one) => (group ?? one.group) === one.group,
  );
  const builtIn = candidates.find((one) => one.group === '' || one.group === 'apps');
  const first = builtIn ?? candidates[0];
  let found =
    nearest(candidates, referrer) ?? (first && target(first, !!builtIn || group !== undefined));
  // Outside a reference, an unknown `kind` is as likely a word of the operator's own.
  if (!found && (isRef || group !== undefined) && /^[A-Z][A-Za-z\d]*$/.test(kind)) {
    const namespaced = !/^Cluster[A-Z]|Class$/.test(kind);
    found = target({ group: group ?? referrer.group, kind, namespaced }, false);
  }
  const isWatched = key.endsWith('Sources') && found?.group !== '';
  const isNeeded = (isRef || NEEDED.has(last)) && !USERS.has(last) && !isWatched;
  return found && !isNeeded ? { ...found, basis: 'guessed', optional: true } : found;
}

/** The kind after which a field is named. Only the kind's full name in the same project is declared. */
function kindAfterStem(
  { stem, suffix, isBareRef }: NamedField,
  referrer: Referrer,
): TargetKind | undefined {
  const { kinds, group } = referrer;
  const spelling = stem.join('');
  const whole = nearest(kinds.named(spelling), referrer);
  if (whole) return whole;
  // `sourceDatabaseRef` for a Database.
  for (let start = 1; suffix && start < stem.length; start++) {
    const ending = nearest(kinds.named(stem.slice(start).join('')), referrer);
    if (ending) return target(ending, false);
  }
  // Inside a group, `clusterRef` is short for its one kind of SomethingCluster.
  const shortened = soleKind(
    kinds.inGroup(group).filter(({ kind }) => endsWithWords(kind, spelling)),
    referrer,
  );
  if (shortened && (suffix || isBareRef || !VAGUE.has(spelling))) {
    return target(shortened, suffix === 'ref' && !VAGUE.has(spelling));
  }
  // `issuerRef` for another project's Issuer. `clusterName` and `userName` are too common for that.
  const isTelling = suffix === 'ref' ? !VAGUE.has(spelling) : stem.length > 1;
  const foreign = isTelling ? soleKind(kinds.named(spelling), referrer) : undefined;
  return foreign?.group.includes('.') ? target(foreign, false) : undefined;
}

function endsWithWords(kind: string, spelling: string): boolean {
  return kind.toLowerCase().endsWith(spelling) && /^[A-Z]/.test(kind.slice(-spelling.length));
}

/** A label or an owner with the same name shows that it is an object's, not an outside thing's. */
function isCorroborated(
  { name, stem }: NamedField,
  found: TargetKind,
  { object }: Referrer,
): boolean {
  const { labels = {}, ownerReferences = [] } = object.metadata;
  const label = `${found.group}/${stem.join('-')}`;
  return (
    ownerReferences.some((owner) => owner.kind === found.kind && owner.name === name) ||
    [labels[label], labels[`${label}-name`]].includes(name)
  );
}

/** The conventions under which a field with no `Ref` in its name still names an object. */
function namesObject(field: NamedField, found: TargetKind, referrer: Referrer): boolean {
  const { stem, suffix, details, key, hints } = field;
  if (hints.namesObject || isCorroborated(field, found, referrer)) return true;
  if (found.group !== referrer.group || key.endsWith('s')) return false;
  // A LocalObjectReference, or `somethingClassName`.
  return details !== undefined || (suffix === 'name' && stem.at(-1) === 'class');
}

function ofCustomKind(field: NamedField, referrer: Referrer): TargetKind | undefined {
  const { key, stem, suffix, details, hints, isBareRef, parent } = field;
  const isRef = suffix === 'ref' || isBareRef;
  // With more than a name, it defines the thing in place.
  const isInPlace = Object.keys(details ?? {}).some((one) => one !== 'name' && one !== 'namespace');
  if (stem.length === 0 || (isInPlace && !isRef)) return undefined;
  const found = kindAfterStem(field, referrer);
  if (isRef) {
    const inGroup = referrer.kinds.inGroup(referrer.group);
    const described = soleKind(
      inGroup.filter(({ kind }) => hints.kindWords?.includes(kind)),
      referrer,
    );
    const chosen = found ?? (described && target(described, false));
    if (!chosen || (statedGroup(details) ?? chosen.group) !== chosen.group) return undefined;
    const isDescribed = found !== undefined && found.kind === described?.kind;
    return target(chosen, isDescribed || (chosen.basis === 'declared' && !isBareRef));
  }
  if (!found || found.kind === referrer.kind) return undefined;
  // Beside `fooRef`, `fooName` is the name in the outside system.
  const refKey = `${key.replace(/Name$/, '')}Ref`;
  if (parent.fields[refKey] ?? propertyOf(parent.schema, refKey)) return undefined;
  return target(found, found.basis === 'declared' && namesObject(field, found, referrer));
}

/** The kind that a field names: the one that it states, or that its name, shape or schema implies. */
export function targetKindOf(field: NamedField, referrer: Referrer): TargetKind | undefined {
  const { key, stem, suffix, details, hints, parent } = field;
  const kind = asText(details?.kind);
  if (kind) return ofStatedKind(field, kind, referrer);
  const isPlain = suffix !== 'ref' && details?.key === undefined;
  if (isPlain && (parent.isExternal || hints.isExternal)) return undefined;
  const implied = impliedByApi(field, referrer);
  if (implied) return implied;
  if (key === 'dependsOn') {
    return details && target({ ...referrer, namespaced: referrer.namespace !== '' }, false);
  }

  const builtIn = builtInKindOf(field);
  if (!builtIn) {
    // A name with a key is in a Secret or a ConfigMap, whatever kind the field is named after.
    const custom =
      details?.key === undefined || suffix === 'ref' ? ofCustomKind(field, referrer) : undefined;
    if (custom?.basis === 'declared') return custom;
    const shaped = impliedByShape(field, referrer);
    return shaped?.basis === 'declared' ? shaped : (custom ?? shaped);
  }
  // An operator's own kind, such as a SealedSecret or a cloud's Service, is nearer.
  const isOwn =
    !KUBERNETES_FIELD.test(key) && nearest(referrer.kinds.named(stem.join('')), referrer);
  if (isOwn) return ofCustomKind(field, referrer);
  const found = namedAfterBuiltIn(field, builtIn, referrer);
  return found && field.isBareRef ? { ...found, basis: 'guessed' } : found;
}
