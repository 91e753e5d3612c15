import { setMaxListeners } from 'node:events';
import { keyOf, keyText, kindName, toKubeObject } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import type { Observation } from '@/lib/model/observation';
import { messageOf } from '@/server/common/user-error';
import { pause } from '@/server/common/pause';
import { ApiError, hasStatus } from '../client/api-error';
import { objectPath } from '../client/paths';
import type { ClusterAccess } from '../cluster-access';
import { mayBeOutage, retryDelay } from '../health/retries';
import type { Catalog } from '../kinds/catalog';
import { isMetadataOnly, stripToKeys } from './stripping';

const TRIES = 3;
const TRIES_IF_FORBIDDEN = 2;

/** Answers demands for single objects. */
export class DirectGets {
  /** Each object being fetched, with whether the answer under way may already be out of date. */
  private readonly underWay = new Map<string, { isOutdated: boolean }>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly access: ClusterAccess,
    private readonly catalog: Catalog,
    private readonly isResource: (key: ObjectKey) => boolean,
  ) {
    setMaxListeners(Infinity, this.stopping.signal);
  }

  want(key: ObjectKey): void {
    if (!this.markOutdated(key)) void this.answer(key);
  }

  /** A watch event that arrives during a GET may be newer than the answer, so the GET is repeated. */
  notice(observation: Observation): void {
    if (this.underWay.size === 0) return;
    if (observation.type === 'object') this.markOutdated(keyOf(observation.object));
    if (observation.type === 'gone') this.markOutdated(observation.key);
  }

  stop(): void {
    this.stopping.abort();
  }

  private markOutdated(key: ObjectKey): boolean {
    const fetch = this.underWay.get(keyText(key));
    if (fetch) fetch.isOutdated = true;
    return fetch !== undefined;
  }

  private async answer(key: ObjectKey): Promise<void> {
    const fetch = { isOutdated: false };
    this.underWay.set(keyText(key), fetch);
    await this.catalog.ready;
    let answer = await this.fetchWithRetries(key, fetch);
    for (let tries = 1; fetch.isOutdated && tries < TRIES; tries += 1) {
      answer = await this.fetchWithRetries(key, fetch);
    }
    this.underWay.delete(keyText(key));
    const why = 'it changes faster than it can be read';
    this.access.emit(fetch.isOutdated ? { type: 'unreadable', key, why } : answer);
  }

  private async fetchWithRetries(
    key: ObjectKey,
    fetch: { isOutdated: boolean },
  ): Promise<Observation> {
    const { client, link, tuning } = this.access;
    const { signal } = this.stopping;
    for (let failures = 0; ;) {
      try {
        return await client.throttle.gets(async () => {
          await link.whenUp();
          fetch.isOutdated = false;
          return this.fetch(key);
        });
      } catch (error) {
        if (!signal.aborted && mayBeOutage(error) && (await link.isServerDown())) continue;
        failures += 1;
        const tries = hasStatus(error, 403) ? TRIES_IF_FORBIDDEN : TRIES;
        if (failures >= tries) return { type: 'unreadable', key, why: messageOf(error) };
        await pause(retryDelay(error, failures, tuning), signal);
      }
    }
  }

  private async fetch(key: ObjectKey): Promise<Observation> {
    const kind = this.catalog.find(key);
    if (!kind) return { type: 'unreadable', key, why: `${kindName(key)} is not served` };
    try {
      const path = objectPath(kind, key.namespace, key.name);
      const body = await this.access.client.get({ path, signal: this.stopping.signal });
      const whole = toKubeObject(body);
      if (!whole) throw new Error('the answer is not an object');
      const object = isMetadataOnly(kind) ? stripToKeys(whole) : whole;
      return { type: 'object', object, supporting: !this.isResource(key) };
    } catch (error) {
      const isMissing = error instanceof ApiError && error.status === 404 && error.objectName;
      if (isMissing) return { type: 'gone', key, at: this.access.now() };
      throw error;
    }
  }
}
