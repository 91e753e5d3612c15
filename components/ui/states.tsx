import type { UseQueryResult } from '@tanstack/react-query';
import clsx from 'clsx';
import { CircleAlert } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Hue } from '@/lib/dashboard/hues';
import { Button } from './button';
import { SOFT, TEXT } from './tones';

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  colour?: Hue;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({
  title,
  icon: Icon,
  colour = 'neutral',
  action,
  children,
}: EmptyProps): ReactNode {
  return (
    <div className="flex flex-col items-center px-6 py-12 text-center">
      {Icon && (
        <span className={clsx('mb-3 rounded-full p-2.5', SOFT[colour], TEXT[colour])}>
          <Icon aria-hidden className="size-5" />
        </span>
      )}
      <p className="text-base font-medium">{title}</p>
      {children && <div className="mt-1 max-w-md text-muted wrap-anywhere">{children}</div>}
      {action && <div className="mt-4">{action}</div>}
    </div>
  );
}

const SKELETON_WIDTHS = ['w-3/5', 'w-2/5', 'w-1/2'];

export function LoadingState({ rows = 4 }: { rows?: number }): ReactNode {
  return (
    <div role="status" className="divide-y motion-safe:animate-pulse">
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="flex h-14 items-center gap-4 px-4">
          <div className="h-3 w-16 rounded bg-neutral-soft" />
          <div className={clsx('h-3 rounded bg-neutral-soft', SKELETON_WIDTHS[row % 3])} />
          {row === 0 && <span className="sr-only">Loading</span>}
        </div>
      ))}
    </div>
  );
}

interface ErrorProps {
  error: Error;
  title?: string;
  onRetry?: () => unknown;
}

export function ErrorState({
  error,
  title = 'This could not be loaded',
  onRetry,
}: ErrorProps): ReactNode {
  const retry = onRetry && <Button onClick={() => onRetry()}>Try again</Button>;
  return (
    <div role="alert">
      <EmptyState title={title} icon={CircleAlert} colour="bad" action={retry}>
        {error.message}
      </EmptyState>
    </div>
  );
}

/** Why a form or a button did not do its job. */
export function InlineError({ error }: { error: Error | null }): ReactNode {
  if (!error) return null;
  return (
    <p role="alert" className="rounded-md bg-bad-soft px-2.5 py-1.5 text-bad wrap-anywhere">
      {error.message}
    </p>
  );
}

interface Props<Answer> {
  query: UseQueryResult<Answer>;
  rows?: number;
  children: (answer: Answer) => ReactNode;
}

/** Renders a query's answer. If a refresh fails, the old answer stays and the shell shows a warning. */
export function Loaded<Answer>({ query, rows, children }: Props<Answer>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <ErrorState error={query.error} onRetry={query.refetch} />;
  return <LoadingState rows={rows} />;
}

interface CalloutProps {
  icon: LucideIcon;
  isWarning?: boolean;
  action?: ReactNode;
  children: ReactNode;
}

export function Callout({ icon: Icon, isWarning, action, children }: CalloutProps): ReactNode {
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
