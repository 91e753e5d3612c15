import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { formatBytes } from '@/lib/text/format-bytes';

interface Props {
  file: File;
  /** From 0 to 1. */
  sent: number;
  onCancel: () => void;
}

export function UploadProgress({ file, sent, onCancel }: Props): ReactNode {
  const isReading = sent >= 1;
  const percent = Math.floor(100 * sent);
  const step = `${isReading ? 'Reading' : 'Sending'} ${file.name}`;
  return (
    <div className="grid grid-cols-1 gap-2">
      <div className="flex items-baseline justify-between gap-4">
        <p role="status" className="min-w-0 font-medium wrap-anywhere">
          {step}…
        </p>
        <p className="shrink-0 text-xs text-muted tabular-nums">
          {!isReading && `${percent}% of `}
          {formatBytes(file.size)}
        </p>
      </div>
      <div
        role="progressbar"
        aria-label={step}
        aria-valuenow={isReading ? undefined : percent}
        className="h-1.5 overflow-clip rounded-full bg-neutral-soft"
      >
        <div
          style={{ width: `${percent}%` }}
          className={clsx('h-full bg-accent', isReading && 'motion-safe:animate-pulse')}
        />
      </div>
      <Button className="mt-2 justify-self-end" onClick={onCancel}>
        Cancel
      </Button>
    </div>
  );
}
