import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { HealthBadge, LogsBadge } from '@/components/controllers/controller-badges';
import { Badge } from '@/components/ui/badge';
import type { Controller, KindSummary, Source } from '@/lib/api/overview';
import type { Hue } from '@/lib/dashboard/hues';
import { isUnreadable } from '@/lib/dashboard/kind-tally';
import { controllerPath, resourcesPath } from '@/lib/dashboard/links';
import { kindName } from '@/lib/model/kube';
import { formatCount, qualifiedName } from '@/lib/text/wording';

const COLUMNS =
  'gap-x-6 px-4 lg:grid-cols-[minmax(0,2.5fr)_4.5rem_minmax(0,1.75fr)_minmax(0,6fr)_6rem]';

const STATES: Record<KindSummary['state'], [string, Hue]> = {
  pending: ['Not read yet', 'busy'],
  listed: ['Watched', 'good'],
  forbidden: ['Forbidden', 'bad'],
  failing: ['Failing', 'warn'],
  dropped: ['No longer watched', 'neutral'],
  unwatched: ['Not watched', 'neutral'],
};

const QUIET = 'text-xs text-faint';

interface ControllerCellProps {
  kind: KindSummary;
  controller: Controller | undefined;
  isCapture: boolean;
}

/** Stands in for a column's heading on a phone, and for a screen reader. */
function Heading({ children }: { children: string }): ReactNode {
  return <span className={clsx(QUIET, 'mr-1.5 lg:sr-only')}>{children}</span>;
}

function ControllerCell({ kind, controller }: Omit<ControllerCellProps, 'isCapture'>): ReactNode {
  return (
    <>
      <Heading>Controller</Heading>
      {controller ? (
        <Link href={controllerPath(controller.id)} prefetch={false} className="link mr-2">
          {qualifiedName(controller)}
        </Link>
      ) : (
        <span className="text-muted">Not found</span>
      )}
      {controller?.health === 'down' && <HealthBadge health="down" />}
      <p title={kind.controllerWhy ?? undefined} className={clsx(QUIET, controller && 'truncate')}>
        {kind.controllerWhy}
      </p>
    </>
  );
}

function KindRow({ kind, controller, isCapture }: ControllerCellProps): ReactNode {
  const [words, colour] = STATES[kind.state];
  // The reason why a kind cannot be read is long, so it also takes the controller's column.
  const isRead = kind.state === 'listed' || !kind.why;
  const showsController = controller !== undefined || (kind.selected && isRead);
  const href = resourcesPath({ cluster: kind.cluster, group: kind.group, kind: kind.kind });
  return (
    <li
      className={clsx(
        'grid grid-cols-[minmax(0,1fr)_auto] gap-y-0.5 border-t py-2 wrap-anywhere',
        COLUMNS,
      )}
    >
      <div>
        <Link href={href} data-row prefetch={false} className="font-medium hover:underline">
          {kind.kind}
        </Link>
        <p className={QUIET}>{kind.group || 'core'}</p>
      </div>
      <div className="text-right text-muted tabular-nums">
        {kind.selected && (
          <>
            <Heading>Resources</Heading>
            {formatCount(kind.total)}
          </>
        )}
      </div>
      <div className={clsx('col-span-2', showsController ? 'lg:col-span-1' : 'lg:col-span-3')}>
        {' '}
        <Heading>Objects</Heading>
        {isCapture && !isUnreadable(kind) ? (
          <Badge plain>
            {kind.state === 'listed' || kind.total > 0 ? 'In the capture' : 'Not in the capture'}
          </Badge>
        ) : (
          <Badge colour={colour} plain={!isUnreadable(kind)}>
            {words}
          </Badge>
        )}
        <p className={QUIET}>{kind.why}</p>
      </div>
      {showsController && (
        <div className="min-w-0 max-lg:col-span-2">
          <ControllerCell kind={kind} controller={controller} />
        </div>
      )}
      {controller && (
        <div>
          <Heading>Its logs</Heading>
          <LogsBadge logs={controller.logs} />
        </div>
      )}
    </li>
  );
}

interface Props {
  source: Source;
  kinds: KindSummary[];
  controllers: Controller[];
}

const FOLDS = ['Selected, with no resources', 'Read as evidence only', 'Not watched'] as const;

/** Undefined for a kind that is always shown. */
function foldOf(kind: KindSummary): (typeof FOLDS)[number] | undefined {
  if (kind.total > 0 || isUnreadable(kind)) return undefined;
  if (kind.state === 'unwatched' || kind.state === 'dropped') return 'Not watched';
  return kind.selected ? 'Selected, with no resources' : 'Read as evidence only';
}

function troubleFirst(a: KindSummary, b: KindSummary): number {
  return (
    Number(isUnreadable(b)) - Number(isUnreadable(a)) ||
    Number(b.selected) - Number(a.selected) ||
    a.group.localeCompare(b.group) ||
    a.kind.localeCompare(b.kind)
  );
}

export function KindTable({ source, kinds, controllers }: Props): ReactNode {
  const inFold = (fold?: string): KindSummary[] =>
    kinds.filter((kind) => foldOf(kind) === fold).sort(troubleFirst);
  const list = (listed: KindSummary[]): ReactNode => (
    <ul>
      {listed.map((kind) => (
        <KindRow
          key={kindName(kind)}
          kind={kind}
          isCapture={source.state === 'capture'}
          controller={controllers.find(({ id }) => id === kind.controllerId)}
        />
      ))}
    </ul>
  );
  if (kinds.length === 0)
    return <p className="px-4 py-6 text-center text-muted">No kind has been read.</p>;

  return (
    <div className="max-lg:-mt-px">
      <div
        aria-hidden
        className={clsx('hidden h-8 items-center text-xs font-medium text-faint lg:grid', COLUMNS)}
      >
        <span>Kind</span>
        <span className="text-right">Resources</span>
        <span>Objects</span>
        <span>Controller</span>
        <span>Its logs</span>
      </div>
      {list(inFold())}
      {FOLDS.filter((fold) => inFold(fold).length > 0).map((fold) => (
        <details key={fold}>
          <summary className="border-t bg-canvas px-4 py-2 font-medium -outline-offset-2 marker:text-faint">
            {fold}{' '}
            <span className="ml-1 text-xs font-normal text-faint">
              {formatCount(inFold(fold).length)}
            </span>
          </summary>
          {list(inFold(fold))}
        </details>
      ))}
    </div>
  );
}
