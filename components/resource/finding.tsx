import { ArrowRight, BellOff, SquareTerminal } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { MuteButton } from '@/components/mutes/mute-button';
import { SeverityBadge } from '@/components/ui/badge';
import { CommandBlock } from '@/components/ui/command-block';
import { Fold } from '@/components/ui/fold';
import { Age, Moment } from '@/components/ui/time';
import type { ApiClaim, ApiFinding, ResourceName } from '@/lib/api/resource';
import { MUTES_PATH } from '@/lib/dashboard/links';
import type { RuleId } from '@/lib/model/verdict';
import { RULES } from '@/lib/rules/all-rules';
import { evidenceAgainst } from '@/lib/share/evidence-against';
import type { FindingFamily } from '@/lib/share/headline';
import { certaintyOf } from '@/lib/share/freshness';
import type { Freshness } from '@/lib/share/freshness';
import { ruleLabel } from '@/lib/text/wording';
import { episodeKey, holdsEvidence, keyedEvidence } from '@/lib/timeline/evidence-key';
import { RestsOn } from './claim';
import { EvidenceList } from './evidence-list';
import type { PageAxis } from './use-axis';
import { useResourceView } from './view-context';

interface StepProps {
  icon: LucideIcon;
  label: string;
  children: ReactNode;
}

function Step({ icon: Icon, label, children }: StepProps): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-x-3 gap-y-1 @xl:grid-cols-[5.25rem_minmax(0,1fr)]">
      <p className="flex items-center gap-2 text-xs font-medium whitespace-nowrap text-muted @xl:h-8.5">
        <Icon aria-hidden className="size-3.5 shrink-0" /> {label}
      </p>
      {children}
    </div>
  );
}

export function Confirmation({ command }: { command: string }): ReactNode {
  return (
    <Step icon={SquareTerminal} label="Confirm it">
      <CommandBlock command={command} />
    </Step>
  );
}

export function NextStep({ rule }: { rule: RuleId }): ReactNode {
  return (
    <Step icon={ArrowRight} label="Next step">
      <p className="rounded-md bg-accent-soft px-2.75 py-[7px]">{RULES[rule].nextStep}</p>
    </Step>
  );
}

interface ProofProps {
  finding: ApiFinding;
  /** The claim that is shown beside it. Evidence that only repeats this is left out. */
  claim?: ApiClaim;
  axis: PageAxis;
}

export function Proof({ finding, claim, axis }: ProofProps): ReactNode {
  const evidence = claim ? evidenceAgainst(claim, finding) : keyedEvidence(finding);
  return (
    <div className="@container grid grid-cols-1 gap-2">
      <EvidenceList evidence={evidence} axis={axis} />
      {finding.grounds && <RestsOn grounds={finding.grounds} />}
      <Confirmation command={finding.command} />
    </div>
  );
}

function Onset({ since, freshness }: { since: string; freshness: Freshness }): ReactNode {
  const certainty = certaintyOf(since, [freshness]);
  if (certainty === 'unknown') return 'since an unknown time';
  const age = <Age at={since} now={freshness.now} />;
  const moment = <Moment at={since} now={freshness.now} />;
  if (certainty === 'exact')
    return (
      <>
        for {age}, since {moment}
      </>
    );
  return (
    <>
      for at least {age}: found at {moment}, just after Crosscheck began to watch
    </>
  );
}

interface Props {
  family: FindingFamily<ApiFinding>;
  claim: ApiClaim;
  axis: PageAxis;
  freshness: Freshness;
  /** The page's headline has already said it. */
  isHeadline: boolean;
  /** Absent in a snapshot, where nothing can be muted. */
  mutable: ResourceName | undefined;
}

export function Finding({ family, claim, axis, freshness, isHeadline, mutable }: Props): ReactNode {
  const { view } = useResourceView();
  const { lead, secondary } = family;
  return (
    <article className="grid grid-cols-1 gap-1">
      {!isHeadline && (
        <h4 className="font-medium wrap-anywhere">
          <SeverityBadge severity={lead.severity} className="mr-1 align-top" /> {lead.summary}
        </h4>
      )}
      <div className="flex items-center justify-between gap-2">
        <p className="text-muted">
          <span className="font-medium text-ink">{ruleLabel(lead.rule)}</span>{' '}
          <Onset since={lead.since} freshness={freshness} />
        </p>
        {mutable && !lead.mutedBy && (
          <MuteButton rule={lead.rule} resource={mutable} variant="ghost" />
        )}
      </div>
      {lead.mutedBy && (
        <p className="text-muted wrap-anywhere">
          <BellOff aria-hidden className="mr-1.5 inline size-3.5" />
          <Link className="link" href={MUTES_PATH}>
            Muted
          </Link>
          : {lead.mutedBy.reason}
        </p>
      )}
      <Proof finding={lead} claim={claim} axis={axis} />
      {!lead.mutedBy && (
        <div className="mt-1">
          <NextStep rule={lead.rule} />
        </div>
      )}
      {secondary.map((finding) => (
        <Fold
          key={episodeKey(finding)}
          className="first-of-type:mt-1"
          reveal={holdsEvidence(finding, view.evidence)}
          summary={
            <>
              <span className="text-faint">Same cause:</span> {finding.summary}
            </>
          }
        >
          <Proof finding={finding} claim={claim} axis={axis} />
        </Fold>
      ))}
    </article>
  );
}
