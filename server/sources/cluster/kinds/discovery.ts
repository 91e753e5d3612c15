import { asObject, asText, objectsIn, stringsIn } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import type { KindInfo } from '@/lib/model/kind';
import { kindName } from '@/lib/model/kube';
import type { ApiClient } from '../client/api-client';
import { groupPath } from '../client/paths';

export interface DiscoveredKind {
  /** In the version that the server prefers. */
  info: KindInfo;
  versions: string[];
  isWatchable: boolean;
}

export interface Discovery {
  /** By `kindName`. */
  kinds: Map<string, DiscoveredKind>;
  /** Groups whose own server did not answer. Their kinds are unknown, not absent. */
  failedGroups: Set<string>;
}

interface GroupVersion {
  group: string;
  version: string;
  /** In the form of aggregated discovery. Undefined if they could not be read. */
  resources?: JsonObject[];
}

const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .concat('application/json')
  .join(',');

function fromAggregated(document: JsonObject): GroupVersion[] {
  return objectsIn(document.items).flatMap(({ metadata, versions }) =>
    objectsIn(versions).map(({ version, freshness, resources }) => ({
      group: asText(asObject(metadata)?.name) ?? '',
      version: asText(version) ?? '',
      resources: freshness === 'Stale' ? undefined : objectsIn(resources),
    })),
  );
}

function legacyVersions(document: JsonObject): GroupVersion[] {
  const core = stringsIn(document.versions).map((version) => ({ group: '', version }));
  const named = objectsIn(document.groups).flatMap(({ name, versions }) =>
    objectsIn(versions).map(({ version }) => ({
      group: asText(name) ?? '',
      version: asText(version) ?? '',
    })),
  );
  return [...core, ...named];
}

function fromLegacy(document: JsonObject): JsonObject[] {
  const resources = objectsIn(document.resources);
  const names = resources.map(({ name }) => asText(name) ?? '');
  return resources
    .filter((_, index) => !names[index]?.includes('/'))
    .map(({ name, kind, namespaced, shortNames, verbs }) => ({
      resource: name,
      responseKind: { kind },
      scope: namespaced ? 'Namespaced' : 'Cluster',
      subresources: names.includes(`${asText(name)}/status`) ? [{ subresource: 'status' }] : [],
      shortNames,
      verbs,
    }));
}

async function readRoot(
  client: ApiClient,
  path: string,
  signal: AbortSignal,
): Promise<GroupVersion[]> {
  const document = await client.get({ path, accept: AGGREGATED, signal });
  if (document.kind === 'APIGroupDiscoveryList') return fromAggregated(document);

  // Before Kubernetes 1.27, and through some gateways, each version takes a request of its own.
  return client.throttle.gets.map(legacyVersions(document), async (version) => {
    const answer = client.get({ path: groupPath(version), signal });
    if (version.group === '') return { ...version, resources: fromLegacy(await answer) };
    return { ...version, resources: await answer.then(fromLegacy, () => undefined) };
  });
}

function toKind(
  { group, version }: GroupVersion,
  resource: JsonObject,
): DiscoveredKind | undefined {
  const kind = asText(asObject(resource.responseKind)?.kind);
  const plural = asText(resource.resource);
  const verbs = stringsIn(resource.verbs);
  // The second API for Events serves the same objects as the first.
  if (!kind || !plural || !verbs.includes('get') || group === 'events.k8s.io') return undefined;
  const hasStatus = objectsIn(resource.subresources).some((sub) => sub.subresource === 'status');
  const info = {
    ...{ group, version, kind, plural },
    shortNames: stringsIn(resource.shortNames),
    namespaced: resource.scope === 'Namespaced',
    // Without the subresource, the schema may still have a status.
    declaresStatus: hasStatus || undefined,
  };
  return { info, versions: [version], isWatchable: verbs.includes('watch') };
}

/** The kinds that an API server serves, which any signed-in user may ask for. */
export async function discover(client: ApiClient, signal: AbortSignal): Promise<Discovery> {
  const roots = await Promise.all(['/api', '/apis'].map((path) => readRoot(client, path, signal)));
  const discovery: Discovery = { kinds: new Map(), failedGroups: new Set() };
  for (const groupVersion of roots.flat()) {
    if (!groupVersion.resources) discovery.failedGroups.add(groupVersion.group);
    for (const resource of groupVersion.resources ?? []) {
      const found = toKind(groupVersion, resource);
      if (!found) continue;
      const preferred = discovery.kinds.get(kindName(found.info));
      if (preferred) preferred.versions.push(groupVersion.version);
      else discovery.kinds.set(kindName(found.info), found);
    }
  }
  if (discovery.kinds.size === 0) throw new Error('the server lists no kinds');
  return discovery;
}
