import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { Controller, KindSummary, Source } from '@/lib/api/overview';
import { isUnreadable } from '@/lib/dashboard/kind-tally';
import { kindName } from '@/lib/model/kube';
import { formatCount } from '@/lib/text/wording';
import { COLUMNS, KindRow } from './kind-row';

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
