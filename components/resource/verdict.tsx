import clsx from 'clsx';
import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { ResourceDetail } from '@/lib/api/resource';
import type { Hue } from '@/lib/dashboard/hues';
import { foldFindings, headlineOfContent, isUnvouched, leadingFinding } from '@/lib/share/headline';
import { sightOfContent } from '@/lib/share/sight';
import { episodeKey } from '@/lib/timeline/evidence-key';
import { Claim } from './claim';
import { describeCommand } from './describe-command';
import { Finding } from './finding';
import { HeadlineBadge } from './headline';
import type { Shown } from './shown';
import { Confirmation } from './steps';
import { Unchecked } from './unchecked';
import type { PageAxis } from './use-axis';

const EDGES: Record<Hue, string> = {
  good: 'border-l-good-solid',
  busy: 'border-l-busy-solid',
  warn: 'border-l-warn-solid',
  bad: 'border-l-bad-solid',
  neutral: 'border-l-neutral-solid',
};

const COLUMN_TITLE = 'mb-2 text-2xs font-semibold tracking-wider text-faint uppercase';

function explanation({ reported, deletedAt, unchecked }: ResourceDetail): string {
  if (deletedAt) return 'Nothing is checked once a resource is gone.';
  const scope = unchecked.length > 0 ? 'that could be checked ' : '';
  const agreement = `Nothing ${scope}in its references, events or logs disagrees`;
  if (reported === 'failed') return `It has failed, and says so itself. ${agreement}.`;
  if (reported === 'unknown')
    return `It makes no claim, so it is not known to be healthy. ${agreement}.`;
  return `${agreement}.`;
}

interface Props {
  shown: Shown;
  axis: PageAxis;
}

/** The claim on the left, and the evidence on the right. */
export function Verdict({ shown, axis }: Props): ReactNode {
  const { resource, isFrozen } = shown;
  const sight = { ...sightOfContent(shown), now: shown.now };
  const { tone, label, sentence } = headlineOfContent(shown);
  const families = foldFindings(resource.findings);
  return (
    <section
      aria-label="Verdict"
      className={clsx('rounded-lg border border-l-3 bg-surface', EDGES[tone])}
    >
      <div className="flex flex-col items-start gap-x-3 gap-y-1.5 border-b px-4 py-3 sm:flex-row">
        <span className="flex sm:mt-0.5">
          {isUnvouched(shown) ? (
            <Badge icon={EyeOff}>{label}</Badge>
          ) : (
            <HeadlineBadge resource={resource} />
          )}
        </span>
        <h2 className="min-w-0 text-lg font-semibold tracking-tight wrap-anywhere">{sentence}</h2>
      </div>
      <div className="grid grid-cols-1 max-md:divide-y md:grid-cols-[minmax(18rem,1fr)_minmax(0,2fr)] md:divide-x">
        <div className="px-4 py-3">
          <h3 className={COLUMN_TITLE}>What it reports</h3>
          <Claim resource={resource} now={axis.now} />
        </div>
        <div className="px-4 py-3">
          <h3 className={COLUMN_TITLE}>What the evidence says</h3>
          <div className="@container grid grid-cols-1 gap-3 [&>article+article]:border-t [&>article+article]:pt-3">
            {families.map((family) => (
              <Finding
                key={episodeKey(family.lead)}
                family={family}
                claim={resource.claim}
                axis={axis}
                sight={sight}
                isHeadline={family.lead === leadingFinding(resource)}
                mutable={isFrozen ? undefined : resource}
              />
            ))}
            {families.length === 0 && <p className="text-muted">{explanation(resource)}</p>}
            {families.length === 0 && !resource.deletedAt && (
              <Confirmation command={describeCommand(resource)} />
            )}
            <Unchecked unchecked={resource.unchecked} />
          </div>
        </div>
      </div>
    </section>
  );
}
