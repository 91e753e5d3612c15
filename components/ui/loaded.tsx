import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ErrorState, LoadingState } from './states';

interface Props<Answer> {
  query: UseQueryResult<Answer>;
  rows?: number;
  children: (answer: Answer) => ReactNode;
}

/** An answer, once there is one. It stays if a refresh fails: the shell then says that it is old. */
export function Loaded<Answer>({ query, rows, children }: Props<Answer>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <ErrorState error={query.error} onRetry={query.refetch} />;
  return <LoadingState rows={rows} />;
}
