import { QueryClient } from '@tanstack/react-query';
import { SECOND } from '@/lib/model/time';
import { ApiError } from './request';

function isWorthRetrying(failures: number, error: Error): boolean {
  const refused = error instanceof ApiError && error.status >= 400 && error.status < 500;
  return !refused && failures < 2;
}

export function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // The stream says when an answer is out of date. A server on loopback needs no network.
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
