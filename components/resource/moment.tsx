import type { ReactNode } from 'react';
import { useZone } from '@/components/ui/preferences';
import { formatDateTime } from '@/lib/text/clock-time';
import { formatTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { shortMoment } from '@/lib/timeline/clock';

/** A time of day, with its date only where that is not the date of `now`. */
export function Moment({ at, now }: { at: string | Time; now: Time }): ReactNode {
  const zone = useZone();
  const time = new Date(at).getTime();
  return (
    <time dateTime={formatTime(time)} title={formatDateTime(time, zone)} className="tabular-nums">
      {shortMoment(time, zone, now)}
    </time>
  );
}
