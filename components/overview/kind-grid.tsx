import Link from 'next/link';
import type { ReactNode } from 'react';
import { useKinds } from '@/components/api/queries';
import { buttonClass } from '@/components/ui/button';
import { Loaded } from '@/components/ui/loaded';
import { Panel } from '@/components/ui/panel';
import { useSteadyRows } from '@/components/ui/steady-area';
import type { KindSummary } from '@/lib/api/overview';
import type { Filter } from '@/lib/api/queries';
import { belongsInView } from '@/lib/dashboard/browse-view';
import { needsAttention, sumTallies, tallyKinds } from '@/lib/dashboard/kind-tally';
import type { KindTally } from '@/lib/dashboard/kind-tally';
import { COVERAGE_PATH, resourcesPath } from '@/lib/dashboard/links';
import { counted, formatCount } from '@/lib/text/wording';
import { KindTile, QuietKind } from './kind-tile';
import { StateSummary } from './state-summary';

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
        note={`all ${counted(total.total, 'resource')}${cluster ? ` on ${cluster}` : ''}`}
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

/** The whole of a cluster at a glance. Of the filters, only the cluster narrows it. */
export function KindGrid({ filter }: { filter: Filter }): ReactNode {
  return (
    <Loaded query={useKinds()}>
      {(summaries) => <Kinds summaries={summaries} filter={filter} />}
    </Loaded>
  );
}
