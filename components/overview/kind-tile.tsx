import type { ReactNode } from 'react';
import { RowLink } from '@/components/ui/row-link';
import type { KindTally } from '@/lib/dashboard/kind-tally';
import { SHOWN_STATES } from '@/lib/dashboard/shown-state';
import { formatCount } from '@/lib/text/wording';
import { FindingHistory, StateBar } from './state-summary';

interface Props {
  tally: KindTally;
  href: string;
}

const CELL = 'relative min-w-0 border-r border-b px-4 hover:bg-canvas';

function statesInWords({ counts }: KindTally): string[] {
  const present = SHOWN_STATES.filter((state) => counts[state] > 0);
  return present.map((state) => `${formatCount(counts[state])} ${state}`);
}

/** Two states fit on a tile. With more, the worst speaks. */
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

export function KindTile({ tally, href }: Props): ReactNode {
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

export function QuietKind({ tally, href }: Props): ReactNode {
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
