import clsx from 'clsx';
import type { ReactNode } from 'react';
import { usePresent, useSeveralClusters } from '@/components/api/queries';
import { MuteButton } from '@/components/mutes/mute-button';
import { ProblemBadge } from '@/components/problem/problem-badge';
import { ShareButton } from '@/components/share/share-button';
import { Badge } from '@/components/ui/badge';
import { Facts } from '@/components/ui/facts';
import { RowLink } from '@/components/ui/row-link';
import { Age } from '@/components/ui/time';
import type { Problem } from '@/lib/api/overview';
import { problemPath, resourcePath } from '@/lib/dashboard/links';
import { counted, ruleLabel, shortLabel } from '@/lib/text/wording';

interface Props {
  problem: Problem;
  gone: boolean;
}

function whoHasIt({ resources, count }: Problem): string {
  const [first] = resources;
  if (!first) return '';
  const name = shortLabel(first);
  return count > 1 ? `${name} and ${counted(count - 1, 'other')}` : name;
}

function Lasting({ since, cluster }: { since: string; cluster?: string }): ReactNode {
  const present = usePresent({ cluster });
  const className = 'min-w-13 text-right text-xs text-faint';
  if (Date.parse(since) !== present) return <Age at={since} now={present} className={className} />;
  return (
    <span title="The capture does not tell when this began" className={className}>
      –
    </span>
  );
}

export function ProblemRow({ problem, gone }: Props): ReactNode {
  const { id, title, rule, count, dependants, since } = problem;
  const [first] = problem.resources;
  const only = count === 1 ? first : undefined;
  const severalClusters = useSeveralClusters();
  const heading = (
    <span
      className={clsx(
        'line-clamp-4 font-medium wrap-anywhere sm:line-clamp-2',
        gone && 'text-faint line-through',
      )}
    >
      {title}
    </span>
  );

  return (
    <li>
      <div className="group relative grid grid-cols-[1fr_auto] items-start gap-x-3 gap-y-1 px-4 py-2.5 hover:bg-canvas sm:grid-cols-[5.25rem_minmax(0,1fr)_auto]">
        <div className="flex">
          {gone ? <Badge>Left the list</Badge> : <ProblemBadge problem={problem} />}
        </div>
        <div className="order-last col-span-2 min-w-0 sm:order-none sm:col-span-1">
          <RowLink href={only ? resourcePath(only.id) : problemPath(id)} className="block">
            {heading}
          </RowLink>
          <div className="mt-0.5 flex gap-x-3 text-xs max-sm:flex-col sm:flex-wrap">
            <span className="text-muted wrap-anywhere sm:truncate">{whoHasIt(problem)}</span>
            <Facts
              facts={[
                rule ? ruleLabel(rule) : 'Honest failure',
                severalClusters &&
                  [...new Set(problem.resources.map(({ cluster }) => cluster))].join(', '),
                dependants > 0 && counted(dependants, 'dependant'),
              ]}
            />
          </div>
        </div>
        <div className="flex items-center gap-2">
          {!only && <Badge>{counted(count, 'resource')}</Badge>}
          <Lasting since={since} cluster={first?.cluster} />
        </div>
        {only && !gone && (
          <div className="absolute top-1.5 right-19 flex gap-1.5 opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 max-sm:hidden pointer-coarse:hidden">
            {rule && <MuteButton rule={rule} resource={only} />}
            <ShareButton subject={{ type: 'resource', id: only.id }} size="sm" />
          </div>
        )}
      </div>
    </li>
  );
}
