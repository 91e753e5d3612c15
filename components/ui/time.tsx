'use client';

import clsx from 'clsx';
import type { ReactNode } from 'react';
import { usePresent } from '@/components/api/queries';
import type { SourceId } from '@/components/api/queries';
import { formatDuration, formatTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { formatClock, formatDateTime } from '@/lib/text/clock-time';
import { shortMoment } from '@/lib/timeline/clock';
import { useZone } from './preferences';

interface TimeProps {
  at: string | Time;
  className?: string;
}

function TimeElement({ at, className, children }: TimeProps & { children: string }): ReactNode {
  const zone = useZone();
  const time = new Date(at).getTime();
  return (
    <time
      dateTime={formatTime(time)}
      title={formatDateTime(time, zone)}
      className={clsx('whitespace-nowrap tabular-nums', className)}
      suppressHydrationWarning
    >
      {children}
    </time>
  );
}

/** A moment, in local time or UTC as the reader prefers. */
export function Timestamp({ clockOnly, ...props }: TimeProps & { clockOnly?: boolean }): ReactNode {
  const zone = useZone();
  const format = clockOnly ? formatClock : formatDateTime;
  return <TimeElement {...props}>{format(new Date(props.at).getTime(), zone)}</TimeElement>;
}

/** How long before its source's present (or before `now`) something was: `12m`, or `12m ago`. */
export function Age({
  source,
  cluster,
  now,
  ago,
  ...props
}: TimeProps & SourceId & { now?: Time; ago?: boolean }): ReactNode {
  const present = usePresent({ source, cluster });
  const age = formatDuration((now ?? present) - new Date(props.at).getTime());
  return <TimeElement {...props}>{ago ? `${age} ago` : age}</TimeElement>;
}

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
