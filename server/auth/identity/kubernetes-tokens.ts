import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { LimitFunction } from 'p-limit';
import { HttpProblem } from '@/server/common/http-problem';
import type { Subject } from '@/server/sources/reviewer';
import type { GuardedSource } from '@/server/store/sign-in/inventory';
import type { SignInStore } from '@/server/store/sign-in/sign-in-store';
import { askCollector } from '../reviews/protocol';
import { CLUSTER_HEADER } from './identity';
import type { Identity, RequestHeaders } from './identity';

/** Anyone can send a token, and each new one costs a write and a review. */
const REVIEWS_AT_ONCE = 8;
const MOST_WAITING = 100;

export class KubernetesTokens {
  /** By source, so that a dead cluster holds up only its own tokens. */
  private readonly limits = new Map<string, LimitFunction>();
  private readonly known: LRUCache<string, Promise<Subject | null>>;

  constructor(
    private readonly store: SignInStore,
    private readonly audiences: string[],
    keepFor: number,
  ) {
    this.known = new LRUCache({ max: 1000, ttl: keepFor });
  }

  async identify(headers: RequestHeaders): Promise<Identity | undefined> {
    const [, token] = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '') ?? [];
    if (!token) return undefined;
    const source = await this.sourceNamed(headers.get(CLUSTER_HEADER));
    const subject = source && (await this.remembered(source, token));
    if (!source || !subject) return undefined;
    const name = `${subject.user} (${source.cluster})`;
    return { via: 'token', name, subject, source: source.key };
  }

  /** Trying each cluster in turn would hand the token of one to all the others. */
  private async sourceNamed(name: string | null): Promise<GuardedSource | undefined> {
    const sources = await this.store.sources();
    const named = sources.filter(
      ({ type, cluster, key }) =>
        type === 'cluster' && (name === null || name === cluster || name === key),
    );
    if (named.length <= 1) return named[0];
    const what = name === null ? 'name' : 'key, as several have that name,';
    throw new HttpProblem(400, `Send the ${what} of the token's cluster as ${CLUSTER_HEADER}.`);
  }

  private remembered(source: GuardedSource, token: string): Promise<Subject | null> {
    const key = `${source.key} ${hash('sha256', token)}`;
    const known = this.known.get(key);
    if (known) return known;
    const limit = this.limits.get(source.key) ?? pLimit(REVIEWS_AT_ONCE);
    this.limits.set(source.key, limit);
    if (limit.pendingCount >= MOST_WAITING) {
      throw new HttpProblem(429, 'Too many tokens are waiting.', { 'retry-after': '5' });
    }
    const review = limit(() => this.review(source, token));
    this.known.set(key, review);
    review.catch(() => this.known.delete(key));
    return review;
  }

  private async review({ key }: GuardedSource, token: string): Promise<Subject | null> {
    const { store, audiences } = this;
    const answer = await askCollector(store.reviews, key, { type: 'token', token, audiences });
    if ('result' in answer) return answer.result;
    throw new HttpProblem(503, `The token's cluster cannot be asked about it: ${answer.why}.`);
  }
}
