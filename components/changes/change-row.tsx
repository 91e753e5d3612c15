import { CircleCheck, CircleDot, EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSeveralClusters } from '@/components/api/queries';
import { Badge } from '@/components/ui/badge';
import { Facts } from '@/components/ui/facts';
import { RowLink } from '@/components/ui/row-link';
import { Timestamp } from '@/components/ui/time';
import type { FindingChange } from '@/lib/dashboard/finding-changes';
import { SEVERITY_HUES } from '@/lib/dashboard/hues';
import { resourcePath } from '@/lib/dashboard/links';
import { formatDuration } from '@/lib/model/time';
import { counted, ruleLabel, SEVERITY_LABELS, shortLabel } from '@/lib/text/wording';

function Mark({ change }: { change: FindingChange }): ReactNode {
  if (change.type === 'fixed')
    return (
      <Badge colour="good" icon={CircleCheck}>
        Fixed
      </Badge>
    );
  if (change.type === 'unobserved') return <Badge icon={EyeOff}>Unobserved</Badge>;
  return (
    <Badge colour={SEVERITY_HUES[change.findings[0].severity]} icon={CircleDot}>
      Opened
    </Badge>
  );
}

function outcomeOf({ findings }: FindingChange): string {
  const [{ openedAt, closedAt }] = findings;
  const open = findings.filter((finding) => !finding.closedAt).length;
  if (open > 0 || !closedAt) return open < findings.length ? `${open} still open` : 'still open';
  return `lasted ${formatDuration(Date.parse(closedAt) - Date.parse(openedAt))}`;
}

export function ChangeRow({ change }: { change: FindingChange }): ReactNode {
  const [first, ...others] = change.findings;
  const severalClusters = useSeveralClusters();
  const facts = [
    SEVERITY_LABELS[first.severity],
    ruleLabel(first.rule),
    severalClusters && first.resource.cluster,
    first.mutedBy && 'muted',
    outcomeOf(change),
  ];
  return (
    <li className="relative grid grid-cols-[4rem_1fr] items-start gap-x-3 gap-y-1 border-t px-4 py-2.5 hover:bg-canvas sm:grid-cols-[4rem_6.25rem_minmax(0,1fr)]">
      <Timestamp at={change.at} clockOnly className="text-muted" />
      <div className="flex">
        <Mark change={change} />
      </div>
      <div className="min-w-0 max-sm:col-span-2">
        {others.length === 0 ? (
          <>
            <RowLink href={resourcePath(first.resource.id)} className="font-medium wrap-anywhere">
              {first.summary}
            </RowLink>
            <div className="mt-0.5 flex gap-x-3 text-xs max-sm:flex-col">
              <span className="text-muted wrap-anywhere sm:truncate">
                {shortLabel(first.resource)}
              </span>
              <Facts facts={facts} className="shrink-0 sm:max-w-3/5" />
            </div>
          </>
        ) : (
          <details>
            <summary data-row className="row-target list-none">
              <span className="block font-medium wrap-anywhere">{first.cause?.title}</span>
              <span className="mt-0.5 flex gap-x-3 text-xs max-sm:flex-col">
                <span className="shrink-0 text-accent">
                  {counted(change.findings.length, 'finding')}
                </span>
                <Facts facts={facts} />
              </span>
            </summary>
            <ul className="relative mt-2 divide-y rounded-md border bg-surface">
              {change.findings.map((finding, index) => (
                <li key={index} className="relative truncate px-3 py-1.5 hover:bg-canvas">
                  <RowLink href={resourcePath(finding.resource.id)}>
                    {shortLabel(finding.resource)}
                  </RowLink>
                </li>
              ))}
            </ul>
          </details>
        )}
      </div>
    </li>
  );
}
