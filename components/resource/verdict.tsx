import clsx from 'clsx';
import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { DueBadge } from '@/components/ui/badge';
import { CommandBlock } from '@/components/ui/command-block';
import { CopyButton } from '@/components/ui/copy-button';
import { Fold } from '@/components/ui/fold';
import { Moment } from '@/components/ui/time';
import type { ApiPending, Resource, ResourceDetail } from '@/lib/api/resource';
import type { Hue } from '@/lib/dashboard/hues';
import { pendingOf } from '@/lib/dashboard/shown-state';
import type { Time } from '@/lib/model/time';
import { findingKey } from '@/lib/model/verdict';
import { profileWith, suggestCorrections } from '@/lib/profiles/corrections';
import { foldFindings, headlineOfContent, leadingFinding } from '@/lib/share/headline';
import { freshnessOfContent } from '@/lib/share/freshness';
import { asOperand, quote } from '@/lib/text/shell-words';
import { ruleLabel } from '@/lib/text/wording';
import { episodeKey } from '@/lib/timeline/evidence-key';
import { Claim } from './claim';
import { Confirmation, Finding } from './finding';
import { HeadlineBadge } from './headline';
import type { Shown } from './live-resource';
import type { PageAxis } from './use-axis';

/** Offers the lines of profile that would correct the verdict, for each way that it may be wrong. */
function Corrections({ resource }: { resource: ResourceDetail }): ReactNode {
  const corrections = suggestCorrections(resource);
  if (corrections.length === 0) return null;
  return (
    <Fold
      summary={<span className="font-medium text-muted">This is wrong</span>}
      className="border-t px-4 py-1.5 text-xs"
    >
      <p className="mb-3 text-muted">
        A profile corrects how every {resource.kind} is read. Save the one that fits as a file, and
        start Crosscheck with <code className="font-mono whitespace-nowrap">--profile FILE</code>.
      </p>
      <div className="grid grid-cols-1 gap-3 lg:grid-cols-2">
        {corrections.map(({ belief, setting }) => {
          const profile = profileWith(resource, setting);
          return (
            <figure key={setting} className="min-w-0">
              <figcaption className="mb-1 font-medium wrap-anywhere">{belief}</figcaption>
              <div className="flex items-start gap-2 rounded-md border bg-sunken py-0.5 pr-0.5 pl-2.5">
                <pre className="min-w-0 flex-1 py-[5px] font-mono wrap-anywhere whitespace-pre-wrap">
                  {profile}
                </pre>
                <CopyButton text={`${profile}\n`} label="Copy profile" variant="ghost" size="sm" />
              </div>
            </figure>
          );
        })}
      </div>
    </Fold>
  );
}

/** The kubectl command for a resource with no findings. Each finding has its own. */
function describeCommand(resource: ResourceDetail): string {
  const { context, group, plural, namespace, name } = resource;
  const scope = [
    ...(context ? ['--context', context] : []),
    ...(namespace ? ['-n', namespace] : []),
  ];
  const operands = [group ? `${plural}.${group}` : plural, name].map(asOperand);
  return ['kubectl', ...scope, 'describe', ...operands].map(quote).join(' ');
}

function Unchecked({ unchecked }: Pick<Resource, 'unchecked'>): ReactNode {
  if (unchecked.length === 0) return null;
  const commands = [...new Set(unchecked.flatMap(({ command }) => command ?? []))];
  return (
    <div className="rounded-md border border-dashed border-line-strong px-3 py-2 text-xs">
      <h4 className="mb-1 flex items-center gap-1.5 font-medium">
        <EyeOff aria-hidden className="size-3.5 text-muted" /> Could not be checked
      </h4>
      <ul className="grid grid-cols-1 gap-0.5">
        {unchecked.map(({ what, why }, index) => (
          <li key={index} className="wrap-anywhere first-letter:uppercase">
            {what}: <span className="text-muted">{why}</span>
          </li>
        ))}
      </ul>
      {commands.length > 0 && (
        <Fold summary="How to collect it" className="mt-0.5 -mb-1 font-medium">
          <div className="grid grid-cols-1 gap-1.5 font-normal">
            {commands.map((command) => (
              <CommandBlock key={command} command={command} />
            ))}
          </div>
        </Fold>
      )}
    </div>
  );
}

const EDGES: Record<Hue, string> = {
  good: 'border-l-good-solid',
  busy: 'border-l-busy-solid',
  warn: 'border-l-warn-solid',
  bad: 'border-l-bad-solid',
  neutral: 'border-l-neutral-solid',
};

const COLUMN_TITLE = 'mb-2 text-2xs font-semibold tracking-wider text-faint uppercase';

function explanation(resource: ResourceDetail): string {
  const { reported, deletedAt, isUnwatched, isConfiguration, unchecked } = resource;
  if (isUnwatched) return 'Nothing is checked while a resource is not watched.';
  if (deletedAt) return 'Nothing is checked once a resource is gone.';
  const scope = unchecked.length > 0 ? 'that could be checked ' : '';
  const agreement = `Nothing ${scope}in its references, events or logs disagrees.`;
  if (reported === 'failed') return `It has failed, and says so itself. ${agreement}`;
  if (reported !== 'unknown') return agreement;
  if (isConfiguration)
    return `No status is expected of it. Nothing ${scope}in its references, events or logs shows a problem.`;
  return `Crosscheck cannot read a state from it, so it is not known to be healthy. ${agreement}`;
}

function Pending({
  pending,
  now,
  isHeadline,
}: {
  pending: ApiPending;
  now: Time;
  isHeadline: boolean;
}): ReactNode {
  return (
    <article className="grid grid-cols-1 gap-1">
      {!isHeadline && (
        <h4 className="font-medium wrap-anywhere">
          <DueBadge pending={pending} now={now} /> {pending.summary}
        </h4>
      )}
      <p className="text-muted">
        <span className="font-medium text-ink">{ruleLabel(pending.rule)}</span> since{' '}
        <Moment at={pending.since} now={now} />. The controller may only be catching up, so this is
        not a finding yet. It becomes one at <Moment at={pending.dueAt} now={now} /> unless it ends
        first.
      </p>
    </article>
  );
}

interface Props {
  shown: Shown;
  axis: PageAxis;
}

/** The claim on the left, and the evidence on the right. */
export function Verdict({ shown, axis }: Props): ReactNode {
  const { resource, isFrozen } = shown;
  const freshness = { ...freshnessOfContent(shown), now: shown.now };
  const isStale = freshness.lostAt !== undefined;
  const pending = resource.deletedAt ? [] : pendingOf(resource);
  const { tone, label, sentence } = headlineOfContent(shown);
  const families = foldFindings(resource.findings);
  return (
    <section
      aria-label="Verdict"
      className={clsx('rounded-lg border border-l-3 bg-surface', EDGES[tone])}
    >
      <div className="flex flex-col items-start gap-x-3 gap-y-1.5 border-b px-4 py-3 sm:flex-row">
        <span className="flex sm:mt-0.5">
          <HeadlineBadge resource={resource} now={shown.now} isStale={isStale} />
        </span>
        <h2 className="min-w-0 text-base font-semibold sm:text-lg tracking-tight wrap-anywhere">
          {sentence}
        </h2>
      </div>
      <div className="grid grid-cols-1 max-md:divide-y md:grid-cols-[minmax(18rem,1fr)_minmax(0,2fr)] md:divide-x">
        <div className="px-4 py-3">
          <h3 className={COLUMN_TITLE}>What it reports</h3>
          <Claim resource={resource} now={axis.now} isStale={isStale} />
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
                freshness={freshness}
                isHeadline={family.lead === leadingFinding(resource)}
                mutable={isFrozen ? undefined : resource}
              />
            ))}
            {pending.map((item, index) => (
              <Pending
                key={findingKey(item)}
                pending={item}
                now={shown.now}
                isHeadline={index === 0 && label === 'Pending'}
              />
            ))}
            {families.length + pending.length === 0 && (
              <p className="text-muted">{explanation(resource)}</p>
            )}
            {families.length === 0 && !resource.deletedAt && (
              <Confirmation command={describeCommand(resource)} />
            )}
            <Unchecked unchecked={resource.unchecked} />
          </div>
        </div>
      </div>
      {!resource.deletedAt && <Corrections resource={resource} />}
    </section>
  );
}
