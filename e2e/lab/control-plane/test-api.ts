import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import type { Json, JsonObject } from '@/lib/model/json';
import { kindFromCrd } from '@/lib/model/kind';
import type { KubeObject } from '@/lib/model/kube';
import { crdManifest, grantManifests } from './manifests';
import type { CrdOptions, PolicyRule } from './manifests';
import { until } from './until';

export interface TypeMeta {
  apiVersion: string;
  kind: string;
}

export interface TestKind extends TypeMeta {
  group: string;
  crd: KubeObject;
  /** A manifest of this kind. A namespaced one is in `default` unless given. */
  object(name: string, fields?: JsonObject, namespace?: string): KubeObject;
}

interface ApiResource {
  name: string;
  kind: string;
  namespaced: boolean;
}

const MERGE_PATCH = 'application/merge-patch+json';

/** Reads and writes a test's cluster. `manager` names the field manager that a write is by. */
export class TestApi {
  private readonly agent: https.Agent;
  private readonly resources = new Map<string, ApiResource>();

  constructor(
    private readonly url: string,
    ca: Buffer,
    private readonly token: string,
  ) {
    this.agent = new https.Agent({ ca, keepAlive: true });
  }

  /** Throws unless it succeeds. An answer that is not JSON comes as text. */
  async request<T = KubeObject>(
    method: string,
    path: string,
    body?: Json,
    contentType = 'application/json',
  ): Promise<T> {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': contentType };
    const request = https.request(this.url + path, { method, headers, agent: this.agent });
    request.end(JSON.stringify(body));
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const answer = await text(response);
    const status = response.statusCode ?? 0;
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${answer}`);
    const isJson = answer !== '' && response.headers['content-type']?.includes('json');
    return (isJson ? JSON.parse(answer) : answer) as T;
  }

  async create(object: KubeObject, manager = 'test'): Promise<KubeObject> {
    const path = await this.collectionPath(object, object.metadata.namespace ?? 'default');
    return this.request('POST', `${path}?fieldManager=${manager}`, object);
  }

  /** Server-side apply, forced: what this manager applied before and leaves out now is removed. */
  async apply(object: KubeObject, manager = 'test'): Promise<KubeObject> {
    const path = `${await this.pathOf(object)}?fieldManager=${manager}&force=true`;
    return this.request('PATCH', path, object, 'application/apply-patch+yaml');
  }

  /** A merge patch: null removes a field. */
  async patch(object: KubeObject, patch: JsonObject, manager = 'test'): Promise<KubeObject> {
    const path = `${await this.pathOf(object)}?fieldManager=${manager}`;
    return this.request('PATCH', path, patch, MERGE_PATCH);
  }

  async patchStatus(object: KubeObject, status: Json, manager = 'operator'): Promise<KubeObject> {
    const path = `${await this.pathOf(object)}/status?fieldManager=${manager}`;
    return this.request('PATCH', path, { status }, MERGE_PATCH);
  }

  async get(object: KubeObject): Promise<KubeObject> {
    return this.request('GET', await this.pathOf(object));
  }

  async list(type: TypeMeta, namespace?: string): Promise<KubeObject[]> {
    const path = await this.collectionPath(type, namespace);
    const { items } = await this.request<{ items: KubeObject[] }>('GET', path);
    return items.map((item) => ({ ...item, apiVersion: type.apiVersion, kind: type.kind }));
  }

  async delete(object: KubeObject): Promise<void> {
    await this.request('DELETE', `${await this.pathOf(object)}?gracePeriodSeconds=0`);
  }

  createNamespace(name: string): Promise<KubeObject> {
    return this.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
  }

  createCrd(options: CrdOptions): Promise<TestKind> {
    return this.applyCrd(crdManifest(options));
  }

  /** Returns once the kind is served. */
  async applyCrd(manifest: KubeObject): Promise<TestKind> {
    const crd = await this.apply(manifest);
    const info = kindFromCrd(crd);
    if (!info) throw new Error(`${crd.metadata.name} is not a CRD`);
    const type = { apiVersion: `${info.group}/${info.version}`, kind: info.kind };
    await until(`${info.kind} to be served`, () => this.list(type));
    const object: TestKind['object'] = (name, fields, namespace = 'default') => {
      const metadata = info.namespaced ? { name, namespace } : { name };
      return { ...type, ...fields, metadata: { ...metadata, ...(fields?.metadata as JsonObject) } };
    };
    return { ...type, group: info.group, crd, object };
  }

  /** Until its cache is filled, the server refuses to watch a kind. */
  async untilWatchable(type: TypeMeta): Promise<void> {
    const path = `${await this.collectionPath(type)}?watch=true&timeoutSeconds=1`;
    const ofNothing = `${path}&fieldSelector=metadata.name=none`;
    const isWatched = async (): Promise<boolean> =>
      (await this.request<string>('GET', ofNothing)) === '';
    await until(`the cache of ${type.kind}`, isWatched);
  }

  /** Everywhere, unless a namespace is given. Returns a function that takes the rights away. */
  async grant(user: string, rules: PolicyRule[], namespace?: string): Promise<() => Promise<void>> {
    const manifests = grantManifests(user, rules, namespace);
    for (const manifest of manifests) await this.create(manifest);
    return async () => {
      for (const manifest of manifests) await this.delete(manifest);
    };
  }

  /** Makes the service account if need be, and returns a token of it. */
  async serviceAccountToken(namespace: string, name: string): Promise<string> {
    const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { namespace, name } };
    await this.apply(account);
    const path = `${await this.pathOf(account)}/token`;
    const answer = await this.request<{ status: { token: string } }>('POST', path, { spec: {} });
    return answer.status.token;
  }

  close(): void {
    this.agent.destroy();
  }

  private async pathOf(object: KubeObject): Promise<string> {
    const { namespace = 'default', name } = object.metadata;
    return `${await this.collectionPath(object, namespace)}/${name}`;
  }

  private async collectionPath({ apiVersion, kind }: TypeMeta, namespace = ''): Promise<string> {
    const base = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const discover = async (): Promise<ApiResource | undefined> => {
      const { resources } = await this.request<{ resources: ApiResource[] }>('GET', base);
      return resources.find((found) => found.kind === kind && !found.name.includes('/'));
    };
    const resource = this.resources.get(`${base}/${kind}`) ?? (await until(kind, discover));
    this.resources.set(`${base}/${kind}`, resource);
    const scope = resource.namespaced && namespace ? `/namespaces/${namespace}` : '';
    return `${base}${scope}/${resource.name}`;
  }
}
