import clsx from 'clsx';
import type { ReactNode } from 'react';
import { percent } from '@/lib/timeline/scene';

interface Props {
  left: number;
  label: string;
  /** The cursor, as against the line that follows the mouse. */
  isCursor?: boolean;
}

export function TimeMarker({ left, label, isCursor }: Props): ReactNode {
  return (
    <div
      className={clsx('absolute top-0.5 bottom-0 z-4 w-px', isCursor ? 'bg-accent' : 'bg-faint')}
      style={{ left: percent(left) }}
    >
      {/* Shifted by its own place on the axis, so that it never sticks out at either end. */}
      <span
        className={clsx(
          'absolute rounded px-1.5 text-2xs leading-5 font-medium whitespace-nowrap tabular-nums',
          isCursor ? 'bg-accent text-on-accent' : 'bg-ink text-surface',
        )}
        style={{ translate: percent(-left) }}
      >
        {label}
      </span>
    </div>
  );
}
