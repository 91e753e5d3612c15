import clsx from 'clsx';
import type { CSSProperties, ReactNode } from 'react';
import { usePresent, useSources } from '@/components/api/queries';
import { SOLID, stateFill } from '@/components/ui/tones';
import type { ApiFinding, StoredResource } from '@/lib/api/resource';
import { SEVERITY_HUES } from '@/lib/dashboard/hues';
import { placeInLastHour, recentStretches } from '@/lib/dashboard/recent-states';

/** Anchored on the right, so that what began a moment ago is still a few pixels wide. */
function extent(start: number, end: number): CSSProperties {
  return { right: `${(1 - end) * 100}%`, width: `${(end - start) * 100}%` };
}

interface Props {
  resource: StoredResource;
  /** Underlines the time for which the status has been contradicted. */
  finding: ApiFinding | undefined;
}

export function RecentTimeline({ resource, finding }: Props): ReactNode {
  const present = usePresent({ source: resource.source });
  const source = useSources().data?.find(({ key }) => key === resource.source);
  const staleSince = source?.state === 'stale' ? source.since : undefined;
  const stretches = recentStretches(resource.recent, resource.deletedAt ?? staleSince, present);
  const story = stretches.map(({ state }) => state).join(', then ') || 'not observed';
  return (
    <div role="img" aria-label={`In the last hour: ${story}`} className="relative h-2 w-full">
      <span
        className="absolute inset-y-0 left-0 hatched"
        style={{ width: `${(stretches[0]?.start ?? 1) * 100}%` }}
      />
      {staleSince && (
        <span
          className="absolute inset-y-0 hatched"
          style={extent(placeInLastHour(staleSince, present), 1)}
        />
      )}
      {stretches.map(({ state, start, end }, index) => (
        <span
          key={index}
          className={clsx('absolute inset-y-0 min-w-0.5 rounded-[1px]', stateFill(state))}
          style={extent(start, end)}
        />
      ))}
      {finding && !finding.mutedBy && (
        <span
          className={clsx('absolute top-2.5 h-0.5 min-w-1', SOLID[SEVERITY_HUES[finding.severity]])}
          style={extent(placeInLastHour(finding.since, present), 1)}
        />
      )}
    </div>
  );
}
