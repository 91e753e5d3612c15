/** Trusts the tests themselves as a proxy. */
export const PROXY = {
  trustedAddresses: ['127.0.0.1'],
  userHeader: 'X-User',
  groupsHeader: 'X-Groups',
};

/** Somebody's requests to one server. */
export class Caller {
  constructor(
    private readonly url: string,
    private readonly headers: Record<string, string> = {},
  ) {}

  /** `path` is from the site's root. Redirects are not followed. */
  fetch(path: string, method = 'GET', body?: unknown): Promise<Response> {
    const headers = { 'x-crosscheck': '1', ...this.headers };
    const init = { method, headers, body: JSON.stringify(body), redirect: 'manual' as const };
    return fetch(this.url + path, init);
  }

  /** The JSON of a route under /api/v1. Throws on an error. */
  async api<T>(route: string, method?: string, body?: unknown): Promise<T> {
    const response = await this.fetch(`/api/v1/${route}`, method, body);
    if (!response.ok) throw new Error(`${route}: ${response.status} ${await response.text()}`);
    return (await response.json()) as T;
  }

  async status(route: string, method?: string, body?: unknown): Promise<number> {
    return (await this.fetch(`/api/v1/${route}`, method, body)).status;
  }

  /** `cluster/name` of each resource that is listed. */
  async names(): Promise<string[]> {
    type List = { resources: { cluster: string; name: string }[] };
    const { resources } = await this.api<List>('resources?kind=Widget');
    return resources.map(({ cluster, name }) => `${cluster}/${name}`).sort();
  }
}
