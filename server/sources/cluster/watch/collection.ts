import { asNumber, asObject, asText, objectsIn } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { toKubeObject } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import { SECOND } from '@/lib/model/time';
import { ApiError, hasStatus, SilenceError } from '../client/api-error';
import { parseObject, readLines, TooLargeError } from '../client/bodies';
import { apiVersionOf, collectionPath } from '../client/paths';
import type { ApiKind } from '../client/paths';
import type { ClusterAccess } from '../cluster-access';
import { acceptMetadata, isMetadataOnly, stripToIdentity } from './stripping';

export interface CollectionSpec {
  kind: ApiKind;
  /** Empty for every namespace. */
  namespace: string;
  selector?: string;
  pageSize?: number;
}

export interface WatchRequest {
  resourceVersion: string;
  /** After how long the server is to end it. */
  length: number;
  signal: AbortSignal;
}

export interface WatchListener {
  opened(): void;
  /** A bookmark has a version and no object. */
  event(type: string, version: string | undefined, object: KubeObject | undefined): void;
}

/** An ERROR event within a watch. The watch cannot be resumed from the same version. */
export class WatchError extends ApiError {}

/** Far above the largest object that etcd can be set to hold. */
const LONGEST_EVENT = 128 * 1024 * 1024;
const SHRINK_PAGE_BY = 5;
/**
 * The API server builds a whole page in memory before it sends any of it, and times out on 500 large
 * objects. So a list begins with a page that is safe for any kind, which shows what the rest weigh.
 */
const FIRST_PAGE = 20;

/** The list and watch requests for one kind in one scope. */
export class Collection {
  private readonly isMetadataOnly: boolean;
  private readonly type: { apiVersion: string; kind: string };
  private readonly usualPage: number;
  /** Lowered for the next try, when the server could not make a page in time. */
  private largestPage: number;
  private pageSize = FIRST_PAGE;

  constructor(
    private readonly access: ClusterAccess,
    private readonly spec: CollectionSpec,
    private readonly signal: AbortSignal,
  ) {
    this.isMetadataOnly = isMetadataOnly(spec.kind);
    this.type = { apiVersion: apiVersionOf(spec.kind), kind: spec.kind.kind };
    this.largestPage = this.usualPage = spec.pageSize ?? access.tuning.pageSize;
  }

  /** Returns the version to watch from. */
  async list(onPage: (objects: KubeObject[]) => void): Promise<string> {
    this.pageSize = Math.min(this.largestPage, this.isMetadataOnly ? Infinity : FIRST_PAGE);
    let next = this.requestPage();
    for (let isFirst = true; ; isFirst = false) {
      const { metadata, items } = await next;
      this.signal.throwIfAborted();
      const version = asText(asObject(metadata)?.resourceVersion);
      // If a proxy's stray answer were taken for an empty list, every object would seem deleted.
      if (!version || items === undefined) throw new Error('the answer is not a list');

      const token = asText(asObject(metadata)?.continue);
      if (token && isFirst) this.fitPageTo(objectsIn(items));
      if (token) next = this.requestPage(token);
      onPage(objectsIn(items).flatMap((item) => this.toObject(item) ?? []));
      if (token) continue;
      this.largestPage = this.usualPage;
      return version;
    }
  }

  /** Returns when the server ends the watch in good order. */
  watch({ resourceVersion, length, signal }: WatchRequest, listener: WatchListener): Promise<void> {
    const { client, tuning } = this.access;
    const timeoutSeconds = Math.ceil(length / SECOND);
    const overdue = timeoutSeconds * SECOND + tuning.watchGrace;
    const query = { watch: true, allowWatchBookmarks: true, resourceVersion, timeoutSeconds };
    const request = {
      path: collectionPath(this.spec.kind, this.spec.namespace),
      query: { ...query, labelSelector: this.spec.selector },
      accept: this.isMetadataOnly ? acceptMetadata('object') : undefined,
      timeout: Math.min(overdue, tuning.requestTimeout),
      idleTimeout: overdue,
      signal,
    };
    return client.stream(request, ({ body }) => {
      listener.opened();
      return readLines(body, LONGEST_EVENT, (line) => this.dispatch(line, listener));
    });
  }

  /** Aims at half of what a page may weigh, as later objects may be larger. */
  private fitPageTo(sample: JsonObject[]): void {
    const bytesEach = JSON.stringify(sample).length / Math.max(1, sample.length);
    const fitting = Math.ceil(this.access.tuning.pageBytes / 2 / bytesEach);
    this.pageSize = Math.min(this.largestPage, fitting);
  }

  private async requestPage(token?: string): Promise<JsonObject> {
    const { client, tuning } = this.access;
    const { kind, namespace, selector } = this.spec;
    const request = {
      path: collectionPath(kind, namespace),
      query: { limit: this.pageSize, continue: token, labelSelector: selector },
      accept: this.isMetadataOnly ? acceptMetadata('list') : undefined,
      signal: this.signal,
    };
    try {
      // Some aggregated APIs ignore the limit, so the smallest page is taken whatever it weighs.
      return await client.get(request, this.pageSize > 1 ? tuning.pageBytes : Infinity);
    } catch (error) {
      const smaller = Math.ceil(this.pageSize / SHRINK_PAGE_BY);
      const isTooSlow = error instanceof SilenceError || hasStatus(error, 504);
      if (isTooSlow && this.pageSize > FIRST_PAGE) this.largestPage = Math.max(FIRST_PAGE, smaller);
      if (!(error instanceof TooLargeError)) throw error;
      this.pageSize = smaller;
      return this.requestPage(token);
    }
  }

  private dispatch(line: string, listener: WatchListener): void {
    this.signal.throwIfAborted();
    if (line === '') return;
    const event = parseObject(line);
    const body = asObject(event.object);
    if (event.type === 'ERROR') throw new WatchError(asNumber(body?.code) ?? 500, body);
    if (!body) throw new Error('the answer is not a watch event');
    const version = asText(asObject(body.metadata)?.resourceVersion);
    listener.event(asText(event.type) ?? '', version, this.toObject(body));
  }

  private toObject(item: JsonObject): KubeObject | undefined {
    const object = toKubeObject(item, this.type);
    return object && this.isMetadataOnly ? stripToIdentity(object, this.type.kind) : object;
  }
}
