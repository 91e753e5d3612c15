import { messageOf } from '@/server/common/user-error';
import type { ApiClient, ApiRequest } from '../client/api-client';
import { hasStatus, isCacheFilling } from '../client/api-error';
import { collectionPath } from '../client/paths';
import { acceptMetadata } from '../watch/stripping';
import type { Need, Verb } from './needs';

export interface Attempt {
  need: Need;
  /** Empty for the whole cluster. */
  namespace: string;
  forbidden: Verb[];
  /** The user that the server saw. It names them only in a refusal. */
  user?: string;
  /** An error that no permission would fix. */
  fault?: string;
}

/** Authorization comes before the lookup, so a made-up name tests a permission and reads nothing. */
const NO_SUCH_NAME = 'crosscheck-doctor';

function requestFor(need: Need, namespace: string, verb: Verb): Omit<ApiRequest, 'signal'> {
  const path = collectionPath(need.kind, namespace);
  if (verb === 'create') return { path, review: '{}' };
  if (verb === 'list') return { path, query: { limit: 1 }, accept: acceptMetadata('list') };
  if (verb === 'get')
    return { path: [path, NO_SUCH_NAME, need.subresource].filter(Boolean).join('/') };
  const fieldSelector = `metadata.name=${NO_SUCH_NAME}`;
  return { path, query: { watch: true, resourceVersion: 0, timeoutSeconds: 1, fieldSelector } };
}

/** Whether the request was authorized. An empty review is rejected only after that. */
function wasLetIn(verb: Verb, error: unknown): boolean {
  if (verb === 'create') return hasStatus(error, 400, 422);
  return verb === 'get' ? hasStatus(error, 400, 404) : isCacheFilling(error);
}

/** Tries each verb for real, which holds for any kind of authorizer. */
export async function tryNeed(client: ApiClient, need: Need, namespace: string): Promise<Attempt> {
  const attempt: Attempt = { need, namespace, forbidden: [] };
  for (const verb of need.verbs) {
    const { signal } = new AbortController();
    try {
      await client.stream({ ...requestFor(need, namespace, verb), signal }, async () => undefined);
    } catch (error) {
      if (hasStatus(error, 403)) {
        attempt.forbidden.push(verb);
        attempt.user = /User "([^"]+)"/.exec(error.message)?.[1];
      } else if (!wasLetIn(verb, error)) {
        attempt.fault ??= messageOf(error);
      }
    }
  }
  return attempt;
}
