import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { SOFT, TEXT } from '@/components/ui/tones';
import type { Hue } from '@/lib/dashboard/hues';

interface Props {
  colour: Hue;
  icon: LucideIcon;
  title: ReactNode;
  /** A list that is folded under its label. */
  more?: { label: string; items: string[] };
  children?: ReactNode;
}

export function Notice({ colour, icon: Icon, title, more, children }: Props): ReactNode {
  return (
    <div className={clsx('border-b', SOFT[colour])}>
      <div className="flex page-width gap-2 py-1.5">
        <Icon aria-hidden className={clsx('mt-[3px] size-3.5 shrink-0', TEXT[colour])} />
        <div className="flex min-w-0 flex-1 flex-wrap gap-x-2 wrap-anywhere">
          <p>
            <strong className={clsx('mr-1 font-semibold', TEXT[colour])}>{title}</strong>{' '}
            <span className="text-muted">{children}</span>
          </p>
          {more && more.items.length > 0 && (
            <details className="open:w-full">
              <summary className="font-medium">{more.label}</summary>
              <ul
                tabIndex={0}
                aria-label={more.label}
                className="my-1 max-h-48 overflow-y-auto font-mono text-xs text-muted"
              >
                {more.items.map((item, index) => (
                  <li key={index}>{item}</li>
                ))}
              </ul>
            </details>
          )}
        </div>
      </div>
    </div>
  );
}
