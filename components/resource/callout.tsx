import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  icon: LucideIcon;
  isWarning?: boolean;
  action?: ReactNode;
  children: ReactNode;
}

export function Callout({ icon: Icon, isWarning, action, children }: Props): ReactNode {
  return (
    <div
      className={clsx(
        'flex min-h-10 items-center gap-2.5 rounded-lg border py-1.5 pr-2 pl-4',
        isWarning ? 'border-warn-solid/40 bg-warn-soft' : 'bg-surface',
      )}
    >
      <Icon
        aria-hidden
        className={clsx('size-4 shrink-0', isWarning ? 'text-warn' : 'text-muted')}
      />
      <p className="min-w-0 flex-1 wrap-anywhere">{children}</p>
      {action}
    </div>
  );
}
