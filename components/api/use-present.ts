import { useNow } from '@/components/ui/use-now';
import type { Source } from '@/lib/api/overview';
import type { Time } from '@/lib/model/time';
import { useSources } from './queries';

/** A source's key, or failing that its cluster's name. */
export type Whereabouts = { source?: string; cluster?: string };

/**
 * What time it is in a source: on the cluster's clock, which may be off ours, and standing still
 * in a capture. Ages count from this.
 */
export function usePresent({ source: key, cluster }: Whereabouts = {}): Time {
  const { data: sources = [], dataUpdatedAt } = useSources();
  const now = useNow();
  const matches = (source: Source): boolean =>
    key ? source.key === key : !cluster || source.cluster === cluster;
  const candidates = sources.filter(matches);
  const source = candidates.find(({ state }) => state === 'live') ?? candidates[0];
  if (source?.state === 'capture') return Date.parse(source.now);
  if (source?.state !== 'live') return now;
  return Date.parse(source.now) + Math.max(0, now - dataUpdatedAt);
}
