import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  icon: LucideIcon;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ icon: Icon, action, children }: Props): ReactNode {
  return (
    <div className="flex min-h-10 items-center gap-2.5 rounded-lg border bg-surface py-1.5 pr-2 pl-4">
      <Icon aria-hidden className="size-4 shrink-0 text-muted" />
      <p className="min-w-0 flex-1 wrap-anywhere">{children}</p>
      {action}
    </div>
  );
}
