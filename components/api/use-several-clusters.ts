import { useSources } from './queries';

/** With one cluster, its name on every row would only be noise. */
export function useSeveralClusters(): boolean {
  return (useSources().data?.length ?? 0) > 1;
}
