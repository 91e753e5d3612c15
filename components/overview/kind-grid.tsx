import Link from 'next/link';
import type { ReactNode } from 'react';
import { useKinds } from '@/components/api/queries';
import { buttonClass } from '@/components/ui/button';
import { Panel } from '@/components/ui/panel';
import { RowLink } from '@/components/ui/row-link';
import { Loaded } from '@/components/ui/states';
import { useSteadyRows } from '@/components/ui/steady-area';
import type { KindSummary } from '@/lib/api/overview';
import type { Filter } from '@/lib/api/queries';
import { belongsInView } from '@/lib/dashboard/browse-view';
import { needsAttention, sumTallies, tallyKinds } from '@/lib/dashboard/kind-tally';
import type { KindTally } from '@/lib/dashboard/kind-tally';
import { COVERAGE_PATH, resourcesPath } from '@/lib/dashboard/links';
import { SHOWN_STATES } from '@/lib/dashboard/shown-state';
import { counted, formatCount } from '@/lib/text/wording';
import { FindingHistory, StateBar, StateSummary } from './state-summary';

interface Props {
  tally: KindTally;
  href: string;
}

const CELL = 'relative min-w-0 border-r border-b px-4 hover:bg-canvas';

function statesInWords({ counts }: KindTally): string[] {
  const present = SHOWN_STATES.filter((state) => counts[state] > 0);
  return present.map((state) => `${formatCount(counts[state])} ${state}`);
}

/** Two states fit on a tile. If there are more, it shows the worst and the ready count. */
function statesInBrief(tally: KindTally): string {
  const states = statesInWords(tally);
  if (states.length <= 2) return states.join(', ');
  return `${states[0]}, ${formatCount(tally.counts.ready)} ready, …`;
}

function Trouble({ tally }: { tally: KindTally }): ReactNode {
  if (tally.unreadable) return <span className="font-medium text-warn">Cannot be read</span>;
  const [count, word] =
    tally.withFindings > 0 ? [tally.withFindings, 'contradicted'] : [tally.withPending, 'pending'];
  if (count === 0) return <span className="text-faint">No findings</span>;
  return (
    <span className="font-medium text-warn">
      {formatCount(count)} {word}
    </span>
  );
}

function KindTile({ tally, href }: Props): ReactNode {
  const states = statesInWords(tally).join(', ');
  return (
    <li className={`${CELL} py-2.5 only:col-span-full`} title={`${tally.id}: ${states}`}>
      <div className="flex items-baseline justify-between gap-2">
        <RowLink href={href} className="truncate font-medium">
          {tally.kind}
        </RowLink>
        <span className="text-xs text-faint tabular-nums">{formatCount(tally.total)}</span>
      </div>
      <p className="truncate text-2xs text-faint">{tally.group || 'core'}</p>
      <StateBar tally={tally} className="mt-1.5 mb-1" />
      <p className="h-4.5 truncate text-xs text-muted">{statesInBrief(tally)}</p>
      <div className="flex flex-wrap items-center justify-between gap-1 text-xs">
        <Trouble tally={tally} />
        <FindingHistory history={tally.history} />
      </div>
    </li>
  );
}

function QuietKind({ tally, href }: Props): ReactNode {
  const states = statesInWords(tally).join(', ');
  const isUniform = SHOWN_STATES.some((state) => tally.counts[state] === tally.total);
  const ready = `${formatCount(tally.counts.ready)}/${formatCount(tally.total)} ready`;
  return (
    <li
      className={`${CELL} flex h-8 items-center justify-between gap-2 text-xs`}
      title={`${tally.id}: ${states}`}
    >
      <RowLink href={href} className="truncate text-muted">
        {tally.kind}
      </RowLink>
      <span className="shrink-0 text-faint tabular-nums">{isUniform ? states : ready}</span>
    </li>
  );
}

// Each cell draws its right and bottom border, and the margins tuck the outer ones away.
const GRID = '-mr-px grid grid-cols-2 sm:max-lg:grid-cols-3 last:-mb-px';

function troubleOf({ withFindings, counts }: KindTally): number {
  return withFindings + counts.failed;
}

function Kinds({ summaries, filter }: { summaries: KindSummary[]; filter: Filter }): ReactNode {
  const { cluster, source } = filter;
  const inView = summaries.filter((kind) => belongsInView(kind, filter));
  const tallies = tallyKinds(inView);
  const total = sumTallies(inView);
  const worstFirst = tallies.filter(needsAttention).sort((a, b) => troubleOf(b) - troubleOf(a));
  const troubled = useSteadyRows(worstFirst, `${cluster} ${source}`).rows;
  const quiet = useSteadyRows(
    tallies.filter((tally) => !needsAttention(tally)),
    `${cluster} ${source}`,
  ).rows;

  const latest = (held: KindTally): KindTally => tallies.find(({ id }) => id === held.id) ?? held;
  const hrefOf = ({ group, kind }: KindTally): string =>
    resourcesPath({ cluster, source, group, kind });
  const coverage = (
    <Link href={COVERAGE_PATH} className={buttonClass({ variant: 'ghost', size: 'sm' })}>
      See coverage
    </Link>
  );

  return (
    <div className="grid gap-4">
      <Panel
        title="Reported state"
        note={`${total.total > 1 ? 'all ' : ''}${counted(total.total, 'resource')}${cluster ? ` on ${cluster}` : ''}`}
      >
        <StateSummary tally={total} filter={{ cluster, source }} />
      </Panel>
      <Panel
        title="Kinds"
        note={`${formatCount(tallies.length)} in use`}
        actions={coverage}
        className="overflow-clip"
      >
        <ul aria-label="Kinds with problems" className={GRID}>
          {troubled.map(({ row }) => (
            <KindTile key={row.id} tally={latest(row)} href={hrefOf(row)} />
          ))}
        </ul>
        {quiet.length > 0 && (
          <ul aria-label="Kinds with no problems" className={`${GRID} -mt-px border-t`}>
            {quiet.map(({ row }) => (
              <QuietKind key={row.id} tally={latest(row)} href={hrefOf(row)} />
            ))}
          </ul>
        )}
        {tallies.length === 0 && (
          <p className="px-4 py-6 text-center text-muted">No kind has resources.</p>
        )}
      </Panel>
    </div>
  );
}

/** The counts by state and by kind. They follow the cluster filter, and ignore the others. */
export function KindGrid({ filter }: { filter: Filter }): ReactNode {
  return (
    <Loaded query={useKinds()}>
      {(summaries) => <Kinds summaries={summaries} filter={filter} />}
    </Loaded>
  );
}
