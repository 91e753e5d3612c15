import { matchesPattern, resourceName, selects } from '@/lib/model/selection';
import type { Selection } from '@/lib/model/selection';
import type { ApiKind } from '../client/paths';
import { isMetadataOnly } from '../watch/stripping';
import type { DiscoveredKind } from './discovery';

export interface ServedKind extends ApiKind {
  isCustom: boolean;
}

export const CRD_KIND: ApiKind = {
  group: 'apiextensions.k8s.io',
  version: 'v1',
  kind: 'CustomResourceDefinition',
  plural: 'customresourcedefinitions',
  namespaced: false,
};

/** Named one by one, because CRDs such as the Gateway API's end in k8s.io too. */
const BUILT_IN_GROUPS = new Set(
  [
    'admissionregistration',
    'apiextensions',
    'apiregistration',
    'authentication',
    'authorization',
    'certificates',
    'coordination',
    'discovery',
    'events',
    'flowcontrol.apiserver',
    'internal.apiserver',
    'networking',
    'node',
    'rbac.authorization',
    'resource',
    'scheduling',
    'storage',
    'storagemigration',
  ].map((name) => `${name}.k8s.io`),
);

/** Guesses whether a kind has a CRD, when CRDs may not be listed. A CRD's group always has a dot. */
export function looksCustom({ info: { group }, isWatchable }: DiscoveredKind): boolean {
  return isWatchable && group.includes('.') && !BUILT_IN_GROUPS.has(group);
}

/** A kind with no CRD is a resource only when it is selected by its full name. */
export function isSelected(kind: ServedKind, selection: Selection, namespaces: string[]): boolean {
  if (!selects(selection, kind) || isMetadataOnly(kind)) return false;
  if (!kind.isCustom) return selection.select.includes(resourceName(kind));
  // Someone who names namespaces means what is in them, unless they name the kind too.
  return kind.namespaced || namespaces.length === 0 || selection.select.length > 0;
}

export function unmatchedPatterns({ select }: Selection, kinds: ServedKind[]): string[] {
  return select.filter((pattern) => !kinds.some((kind) => matchesPattern(pattern, kind)));
}
