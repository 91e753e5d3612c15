import { CircleCheck, CircleDot, EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSeveralClusters } from '@/components/api/queries';
import { Badge } from '@/components/ui/badge';
import { Facts } from '@/components/ui/facts';
import { RowLink } from '@/components/ui/row-link';
import { Timestamp } from '@/components/ui/time';
import type { FindingChange, FindingRecord } from '@/lib/api/resource';
import { SEVERITY_HUES } from '@/lib/dashboard/hues';
import { resourcePath } from '@/lib/dashboard/links';
import { formatDuration } from '@/lib/model/time';
import type { Severity } from '@/lib/model/verdict';
import { counted, formatCount, ruleLabel, SEVERITY_LABELS, shortLabel } from '@/lib/text/wording';
import { formatView, viewOfClosed } from '@/lib/timeline/view';

export const ROW_LAYOUT =
  'relative grid grid-cols-[4rem_1fr] items-start gap-x-3 gap-y-1 border-t px-4 py-2.5 hover:bg-canvas sm:grid-cols-[4rem_6.25rem_minmax(0,1fr)]';

function Mark({ change, severity }: { change: FindingChange; severity: Severity }): ReactNode {
  if (change.type === 'fixed')
    return (
      <Badge colour="good" icon={CircleCheck}>
        Fixed
      </Badge>
    );
  if (change.type === 'unobserved') return <Badge icon={EyeOff}>Unobserved</Badge>;
  return (
    <Badge colour={SEVERITY_HUES[severity]} icon={CircleDot}>
      Opened
    </Badge>
  );
}

function outcomeOf(
  { count, stillOpen }: FindingChange,
  { openedAt, closedAt }: FindingRecord,
): string {
  if (stillOpen > 0 || !closedAt)
    return stillOpen < count ? `${formatCount(stillOpen)} still open` : 'still open';
  return `lasted ${formatDuration(Date.parse(closedAt) - Date.parse(openedAt))}`;
}

/** The resource's page shows the present, so a closed finding has to be pointed at. */
function pathOf(finding: FindingRecord): string {
  const path = resourcePath(finding.resource.id);
  return finding.closedAt ? `${path}?${formatView(viewOfClosed(finding))}` : path;
}

export function ChangeRow({ change }: { change: FindingChange }): ReactNode {
  const [first, ...others] = change.findings;
  const severalClusters = useSeveralClusters();
  if (!first) return null;
  const unlisted = change.count - change.findings.length;
  const facts = [
    SEVERITY_LABELS[first.severity],
    ruleLabel(first.rule),
    severalClusters && first.resource.cluster,
    first.mutedBy && 'muted',
    outcomeOf(change, first),
  ];
  return (
    <li className={ROW_LAYOUT}>
      <Timestamp at={change.at} clockOnly className="text-muted" />
      <div className="flex">
        <Mark change={change} severity={first.severity} />
      </div>
      <div className="min-w-0 max-sm:col-span-2">
        {others.length === 0 ? (
          <>
            <RowLink href={pathOf(first)} className="font-medium wrap-anywhere">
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
                <span className="shrink-0 text-accent">{counted(change.count, 'finding')}</span>
                <Facts facts={facts} />
              </span>
            </summary>
            <ul className="relative mt-2 divide-y rounded-md border bg-surface">
              {change.findings.map((finding, index) => (
                <li key={index} className="relative truncate px-3 py-1.5 hover:bg-canvas">
                  <RowLink href={pathOf(finding)}>{shortLabel(finding.resource)}</RowLink>
                </li>
              ))}
              {unlisted > 0 && (
                <li className="px-3 py-1.5 text-faint">and {formatCount(unlisted)} more</li>
              )}
            </ul>
          </details>
        )}
      </div>
    </li>
  );
}
