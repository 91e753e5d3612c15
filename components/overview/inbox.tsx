import clsx from 'clsx';
import { BellOff, ChevronRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useInbox } from '@/components/api/queries';
import { MoreRows } from '@/components/filters/more-rows';
import { useView } from '@/components/filters/use-view';
import { buttonClass } from '@/components/ui/button';
import { Panel } from '@/components/ui/panel';
import { Loaded } from '@/components/ui/states';
import { useSteadyRows, WaitingRows } from '@/components/ui/steady-area';
import type { Inbox as InboxAnswer, Problem } from '@/lib/api/overview';
import type { Filter } from '@/lib/api/queries';
import { encodeView } from '@/lib/dashboard/browse-view';
import { resourcesPath } from '@/lib/dashboard/links';
import type { SteadyRow } from '@/lib/dashboard/steady-rows';
import { formatCount } from '@/lib/text/wording';
import { BlindSpots } from './blind-spots';
import { EmptyInbox } from './empty-inbox';
import { ProblemRow } from './problem-row';

const FIRST_ROWS = 40;

interface ListProps {
  inbox: InboxAnswer;
  filter: Filter;
  limit: number;
  /** The rows are still those of the previous filter, while the new ones load. */
  outdated: boolean;
}

function Problems({ inbox, filter, limit, outdated }: ListProps): ReactNode {
  const view = outdated ? undefined : encodeView({ ...filter, limit });
  const { rows, waiting } = useSteadyRows(inbox.problems, view);
  // This is in the URL, so Back restores it.
  const [{ open }, changeView] = useView();
  if (rows.length === 0) return <EmptyInbox filter={filter} />;

  const recent = rows.filter(({ row }) => !row.longstanding);
  const old = rows.filter(({ row }) => row.longstanding);
  // Old problems are folded, unless there are no recent ones, as in many captures.
  const oldOpen = open === 'longstanding' || (recent.length === 0 && open !== 'none');
  const toggleOld = (): void => changeView({ open: oldOpen ? 'none' : 'longstanding' }, 'replace');
  const unlisted = inbox.total - inbox.problems.length;
  const list = (label: string, problems: SteadyRow<Problem>[]): ReactNode => (
    <ul aria-label={label} className="divide-y">
      {problems.map(({ row, gone }) => (
        <ProblemRow key={row.id} problem={row} gone={gone} />
      ))}
    </ul>
  );

  return (
    <div className={clsx(outdated && 'cursor-progress')} aria-busy={outdated}>
      <BlindSpots filter={filter} />
      {recent.length > 0 ? (
        list('Problems', recent)
      ) : (
        <p className="px-4 py-6 text-center text-muted">Nothing began in the last week.</p>
      )}
      {old.length > 0 && (
        <button
          type="button"
          data-row
          aria-expanded={oldOpen}
          onClick={toggleOld}
          className={clsx(
            'flex h-10 w-full items-center gap-2 border-t bg-canvas px-4 text-left -outline-offset-2',
            oldOpen && 'border-b',
          )}
        >
          <ChevronRight
            aria-hidden
            className={clsx('size-3.5 text-faint', oldOpen && 'rotate-90')}
          />
          <span className="font-medium">Longstanding</span>
          <span className="text-xs text-faint">
            {formatCount(old.length + unlisted)} began over a week ago
          </span>
        </button>
      )}
      {oldOpen && list('Longstanding problems', old)}
      {(old.length === 0 || oldOpen) && <MoreRows limit={limit} total={inbox.total} />}
      <WaitingRows count={waiting.length} noun="problem" />
    </div>
  );
}

export function Inbox({ filter }: { filter: Filter }): ReactNode {
  const [{ limit = FIRST_ROWS }] = useView();
  const query = useInbox({ ...filter, limit });
  const { total = 0, muted = 0 } = query.data ?? {};
  const mutedLink = muted > 0 && (
    <Link
      href={resourcesPath({ ...filter, muted: true })}
      className={buttonClass({ variant: 'ghost', size: 'sm' })}
    >
      <BellOff aria-hidden className="size-3.5" />
      {formatCount(muted)} muted
    </Link>
  );
  return (
    <Panel
      title="Problems"
      note={total > 1 && `${formatCount(total)}, worst first`}
      actions={mutedLink}
      className="overflow-clip"
    >
      <Loaded query={query} rows={6}>
        {(inbox) => (
          <Problems
            inbox={inbox}
            filter={filter}
            limit={limit}
            outdated={query.isPlaceholderData}
          />
        )}
      </Loaded>
    </Panel>
  );
}
