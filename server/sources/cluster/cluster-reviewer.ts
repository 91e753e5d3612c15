import pLimit from 'p-limit';
import * as z from 'zod';
import { SECOND } from '@/lib/model/time';
import type { Action, Reviewer, Subject } from '@/server/sources/reviewer';
import { UserError } from '@/server/common/user-error';
import type { ApiClient } from './client/api-client';
import { hasStatus } from './client/api-error';

const CONCURRENT_REVIEWS = 16;
const TIMEOUT = 10 * SECOND;

const GROUPS = {
  SubjectAccessReview: 'authorization.k8s.io',
  TokenReview: 'authentication.k8s.io',
};

const words = z.array(z.string());
const accessStatusSchema = z.object({ allowed: z.boolean() });
const tokenStatusSchema = z.object({
  authenticated: z.boolean().optional(),
  audiences: words.default([]),
  user: z
    .object({
      username: z.string().optional(),
      groups: words.default([]),
      uid: z.string().optional(),
      extra: z.record(z.string(), words).optional(),
    })
    .optional(),
});

/** SubjectAccessReviews and TokenReviews, of which the API server stores nothing. */
export class ClusterReviewer implements Reviewer {
  private readonly limit = pLimit(CONCURRENT_REVIEWS);

  constructor(private readonly client: ApiClient) {}

  async allows(subject: Subject, action: Action, signal: AbortSignal): Promise<boolean> {
    const spec = { ...subject, resourceAttributes: action };
    const status = await this.limit(() => this.review('SubjectAccessReview', spec, signal));
    return accessStatusSchema.parse(status).allowed;
  }

  async identify(
    token: string,
    audiences: string[],
    signal: AbortSignal,
  ): Promise<Subject | undefined> {
    const answer = await this.review('TokenReview', { token, audiences }, signal);
    const status = tokenStatusSchema.parse(answer);
    // An authenticator that knows nothing of audiences accepts a token meant for anyone.
    const isForUs = audiences.length === 0 || audiences.some((a) => status.audiences.includes(a));
    if (!status.authenticated || !status.user?.username || !isForUs) return undefined;
    const { username, ...rest } = status.user;
    return { user: username, ...rest };
  }

  private async review(
    kind: keyof typeof GROUPS,
    spec: object,
    signal: AbortSignal,
  ): Promise<unknown> {
    signal.throwIfAborted();
    const apiVersion = `${GROUPS[kind]}/v1`;
    const path = `/apis/${apiVersion}/${kind.toLowerCase()}s`;
    const review = JSON.stringify({ apiVersion, kind, spec });
    try {
      // Somebody is waiting for a page.
      const answer = await this.client.get({
        path,
        review,
        signal,
        timeout: TIMEOUT,
        urgent: true,
      });
      return answer.status;
    } catch (error) {
      if (!hasStatus(error, 403)) throw error;
      throw new UserError(
        `its collector may not create ${kind}s; bind it to system:auth-delegator`,
      );
    }
  }
}
