import { QueryClient } from '@tanstack/react-query';
import { withQuery } from '@/lib/dashboard/links';
import type { QueryValues } from '@/lib/dashboard/links';
import { SECOND } from '@/lib/model/time';

export const BASE_PATH = process.env.NEXT_PUBLIC_BASE_PATH ?? '';

export const UNREACHABLE = 'The Crosscheck server cannot be reached.';

export class ApiError extends Error {
  constructor(
    message: string,
    /** Zero where the server did not answer. */
    readonly status: number,
  ) {
    super(message);
  }
}

export function isNotFound(error: unknown): boolean {
  return error instanceof ApiError && error.status === 404;
}

export function isSignedOut(error: unknown): boolean {
  return error instanceof ApiError && error.status === 401;
}

export function apiUrl(route: string, query?: QueryValues): string {
  return withQuery(`${BASE_PATH}/api/v1/${route}`, query);
}

export async function errorFrom(response: Response): Promise<ApiError> {
  // A proxy in front of the server may answer with anything.
  const problem = (await response.json().catch(() => null)) as {
    title?: string;
    detail?: string;
  } | null;
  const message = problem?.detail ?? problem?.title ?? `The server answered ${response.status}.`;
  return new ApiError(message, response.status);
}

async function request<Answer>(url: string, init: RequestInit): Promise<Answer> {
  const response = await fetch(url, { ...init, redirect: 'manual' }).catch(() => {
    throw new ApiError(UNREACHABLE, 0);
  });
  // The API never redirects, so this is a proxy that wants a new sign-in.
  if (response.type === 'opaqueredirect') throw new ApiError('You are not signed in.', 401);
  if (!response.ok) throw await errorFrom(response);
  const text = await response.text();
  return (text === '' ? undefined : JSON.parse(text)) as Answer;
}

/** Why the server would refuse a download. The download itself is not waited for. */
export async function refusalOf(url: string): Promise<ApiError | undefined> {
  const response = await fetch(url).catch(() => undefined);
  if (!response) return new ApiError(UNREACHABLE, 0);
  if (!response.ok) return errorFrom(response);
  await response.body?.cancel();
  return undefined;
}

export function get<Answer>(
  route: string,
  query?: QueryValues,
  signal?: AbortSignal,
): Promise<Answer> {
  return request(apiUrl(route, query), { signal });
}

export function send<Answer>(
  method: 'POST' | 'PUT' | 'DELETE',
  route: string,
  body?: unknown,
): Promise<Answer> {
  return request(apiUrl(route), {
    method,
    // A form on another site cannot set a header, so this one shows that the request is ours.
    headers: { 'X-Crosscheck': '1', 'Content-Type': 'application/json' },
    body: body === undefined ? undefined : JSON.stringify(body),
  });
}

function isWorthRetrying(failures: number, error: Error): boolean {
  const refused = error instanceof ApiError && error.status >= 400 && error.status < 500;
  return !refused && failures < 2;
}

export function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // Answers stay fresh until the stream says otherwise. Requests are also sent while the browser
      // is offline, because the server may be on this machine.
      queries: {
        staleTime: Infinity,
        refetchInterval: ({ state }) => (state.error && state.data ? 5 * SECOND : false),
        retry: isWorthRetrying,
        networkMode: 'always',
      },
      mutations: { networkMode: 'always' },
    },
  });
}
