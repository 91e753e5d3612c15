import type { ReactNode } from 'react';

interface Props {
  title: ReactNode;
  actions?: ReactNode;
  /** A line under the title. */
  children?: ReactNode;
}

export function PageHeader({ title, actions, children }: Props): ReactNode {
  return (
    <div className="mb-4 grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-0.5">
      <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
      <div className="flex min-h-8 items-center gap-2">{actions}</div>
      {children && <div className="col-span-2 text-muted wrap-anywhere">{children}</div>}
    </div>
  );
}
