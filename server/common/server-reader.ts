import type * as z from 'zod';
import { kindListSchema, sessionSchema, sourceListSchema } from '@/lib/api/overview';
import type { KindSummary, Source } from '@/lib/api/overview';
import type { Filter } from '@/lib/api/queries';
import { resourceListSchema } from '@/lib/api/resource';
import type { StoredResource } from '@/lib/api/resource';
import { absoluteUrl, withQuery } from '@/lib/dashboard/links';
import type { QueryValues } from '@/lib/dashboard/links';
import { kindName } from '@/lib/model/kube';
import { isCalled, resourceName } from '@/lib/model/selection';
import { SECOND } from '@/lib/model/time';
import { problemDetailsSchema } from './http-problem';
import { proxiedFetch } from './proxied-fetch';
import { messageOf, UserError } from './user-error';

/** What a server knows at present, and what a reader must be told before believing it. */
export interface ServerState {
  sources: Source[];
  kinds: KindSummary[];
  /** Why answers may be out of date or incomplete. */
  faults: string[];
  warnings: string[];
  linkTo: (path: string) => string;
}

const ANSWER_WITHIN = 60 * SECOND;
const LARGEST_PAGE = 1000;
const TOKEN_HINT = 'Set CROSSCHECK_TOKEN to a Kubernetes token that has not expired.';

function faultOf({ cluster, state, since, why, ready }: Source): string[] {
  if (state === 'stale') return [`${cluster} has been out of date since ${since}: ${why}`];
  return ready ? [] : [`${cluster} is still being read, so not everything is judged yet`];
}

/** A sentence for each selected kind that is in this state. */
export function unreadableKinds(kinds: KindSummary[], state: 'forbidden' | 'failing'): string[] {
  return kinds
    .filter((kind) => kind.selected && kind.state === state)
    .map((kind) => `${kind.cluster}: ${resourceName(kind)} cannot be read: ${kind.why}`);
}

/** Reads a Crosscheck server through its public API, so that it shows only what the caller may see. */
export class ServerReader {
  constructor(
    private readonly url: string,
    /** Sends a GET for a path from the site's root. */
    private readonly send: (path: string) => Promise<Response> | Response,
  ) {}

  static at(url: string, headers: Record<string, string> = {}): ServerReader {
    return new ServerReader(url, (path) =>
      proxiedFetch(url + path, { headers, signal: AbortSignal.timeout(ANSWER_WITHIN) }).catch(
        (error: unknown) => Promise.reject(new UserError(`${url}: ${messageOf(error)}`)),
      ),
    );
  }

  async get<T>(route: string, schema: z.ZodType<T>, query?: QueryValues): Promise<T> {
    const response = await this.send(withQuery(`/api/v1/${route}`, query));
    const body: unknown = await response.json().catch(() => undefined);
    if (!response.ok) {
      const detail = problemDetailsSchema.safeParse(body).data?.detail ?? 'Is it a Crosscheck?';
      const hint = response.status === 401 ? ` ${TOKEN_HINT}` : '';
      throw new UserError(`${this.url} answered ${response.status}. ${detail}${hint}`);
    }
    const { data, success } = schema.safeParse(body);
    if (success) return data;
    throw new UserError(`${this.url} is not a Crosscheck server of a version that this one knows`);
  }

  /** With no names, of every cluster except what people have uploaded. */
  async state(clusters: string[] = []): Promise<ServerState> {
    const session = await this.get('session', sessionSchema);
    const all = (await this.get('sources', sourceListSchema)).sources;
    const isWanted = ({ cluster, upload }: { cluster: string; upload?: unknown }): boolean =>
      clusters.length > 0 ? clusters.includes(cluster) : !upload;
    const [sources, unverified] = [all.filter(isWanted), session.unverified.filter(isWanted)];
    const known = [...sources, ...unverified].map(({ cluster }) => cluster);
    const unknown = clusters.find((name) => !known.includes(name));
    if (unknown) throw new UserError(`${this.url} shows you no cluster called ${unknown}`);

    const { kinds } = await this.get('kinds', kindListSchema);
    return {
      sources,
      kinds: kinds.filter(({ source }) => sources.some(({ key }) => key === source)),
      faults: [
        ...(known.length === 0 ? [`${this.url} shows you no cluster`] : []),
        ...sources.flatMap(faultOf),
        ...unverified.map(({ cluster, why }) => `${cluster} is left out, because ${why}`),
      ],
      warnings: [
        ...(session.mode === 'demo' ? ['This is the demo. Its incidents are made up.'] : []),
        ...sources.flatMap(({ cluster, unread, warnings }) =>
          [...new Set([...unread, ...warnings])].map((text) => `${cluster}: ${text}`),
        ),
      ],
      linkTo: (path) => absoluteUrl(session.publicUrl ?? this.url, path),
    };
  }

  /** By name, because that order does not shift while the pages are read. */
  async allResources(filter: Filter): Promise<StoredResource[]> {
    const resources: StoredResource[] = [];
    let cursor: string | null = null;
    do {
      const query: QueryValues = { ...filter, sort: 'name', limit: LARGEST_PAGE, cursor };
      const page = await this.get('resources', resourceListSchema, query);
      resources.push(...page.resources);
      cursor = page.next;
    } while (cursor);
    return resources;
  }

  /** Those of that name, in any namespace of the state's clusters. */
  async resourcesCalled(kind: string, name: string, state: ServerState): Promise<StoredResource[]> {
    const meant = state.kinds.filter((each) => isCalled(kind, each));
    return (await this.allResources({ name })).filter((found) =>
      meant.some((each) => each.source === found.source && kindName(each) === kindName(found)),
    );
  }
}
