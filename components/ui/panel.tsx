import clsx from 'clsx';
import type { ReactNode } from 'react';

interface Props {
  title?: ReactNode;
  /** Quiet text after the title, such as a count. */
  note?: ReactNode;
  actions?: ReactNode;
  className?: string;
  /** Not padded, so that rows can reach the edges. */
  children: ReactNode;
}

export function Panel({ title, note, actions, className, children }: Props): ReactNode {
  return (
    <section className={clsx('min-w-0 rounded-lg border bg-surface', className)}>
      {title && (
        <div className="flex min-h-11 flex-wrap items-center gap-x-2 gap-y-1 border-b px-4 py-1.5">
          <h2 className="min-w-0 font-semibold wrap-anywhere">{title}</h2>
          {note && <span className="text-xs text-faint tabular-nums">{note}</span>}
          {actions && <div className="ml-auto flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

interface PageHeaderProps {
  title: ReactNode;
  actions?: ReactNode;
  /** A line under the title. */
  children?: ReactNode;
}

export function PageHeader({ title, actions, children }: PageHeaderProps): ReactNode {
  return (
    <div className="mb-4 grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-0.5">
      <h1 className="text-lg font-semibold tracking-tight wrap-anywhere sm:text-xl">{title}</h1>
      <div className="flex min-h-8 items-center gap-2">{actions}</div>
      {children && <div className="col-span-2 text-muted wrap-anywhere">{children}</div>}
    </div>
  );
}
