import type { KindInfo } from '@/lib/model/kind';

export type ApiKind = Pick<KindInfo, 'group' | 'version' | 'kind' | 'plural' | 'namespaced'>;

export function apiVersionOf({ group, version }: Pick<ApiKind, 'group' | 'version'>): string {
  return group === '' ? version : `${group}/${version}`;
}

/** Names come from other people's specs, and must not lead to another route. */
function segment(name: string): string {
  if (/^\.{0,2}$|[/%]/.test(name)) throw new Error(`"${name}" is not a valid name`);
  return encodeURIComponent(name);
}

export function groupPath(kind: Pick<ApiKind, 'group' | 'version'>): string {
  return `${kind.group === '' ? '/api' : '/apis'}/${apiVersionOf(kind)}`;
}

/** An empty namespace stands for all of them. */
export function collectionPath(kind: ApiKind, namespace: string): string {
  const scope = kind.namespaced && namespace !== '' ? `/namespaces/${segment(namespace)}` : '';
  return `${groupPath(kind)}${scope}/${kind.plural}`;
}

export function objectPath(kind: ApiKind, namespace: string, name: string): string {
  if (kind.namespaced && namespace === '') throw new Error(`a ${kind.kind} needs a namespace`);
  return `${collectionPath(kind, namespace)}/${segment(name)}`;
}

export function logPath(namespace: string, pod: string): string {
  return `/api/v1/namespaces/${segment(namespace)}/pods/${segment(pod)}/log`;
}
