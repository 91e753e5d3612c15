import { BellOff, SquareTerminal } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { MuteButton } from '@/components/mutes/mute-button';
import { SeverityBadge } from '@/components/ui/badge';
import { CommandBlock } from '@/components/ui/command-block';
import { Age } from '@/components/ui/time';
import type { ApiClaim, ApiFinding, ResourceName } from '@/lib/api/resource';
import { MUTES_PATH } from '@/lib/links';
import type { Time } from '@/lib/model/time';
import { evidenceAgainst } from '@/lib/share/evidence-against';
import type { FindingFamily } from '@/lib/share/headline';
import { episodeKey, holdsEvidence, keyedEvidence } from '@/lib/timeline/evidence-key';
import { ruleLabel } from '@/lib/wording';
import { EvidenceList } from './evidence-list';
import { Fold } from './fold';
import { Moment } from './moment';
import type { PageAxis } from './use-axis';
import { useView } from './view-context';

export function Confirmation({ command }: { command: string }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-x-3 gap-y-1 @xl:grid-cols-[auto_minmax(0,1fr)]">
      <p className="flex items-center gap-2 text-xs font-medium text-muted @xl:h-8.5">
        <SquareTerminal aria-hidden className="size-3.5" /> Confirm it
      </p>
      <CommandBlock command={command} />
    </div>
  );
}

interface ProofProps {
  finding: ApiFinding;
  /** The claim that stands beside it, and so needs no repeating. */
  claim?: ApiClaim;
  axis: PageAxis;
}

export function Proof({ finding, claim, axis }: ProofProps): ReactNode {
  const evidence = claim ? evidenceAgainst(claim, finding) : keyedEvidence(finding);
  return (
    <div className="@container grid grid-cols-1 gap-2">
      <EvidenceList evidence={evidence} axis={axis} />
      <Confirmation command={finding.command} />
    </div>
  );
}

function Onset({ since, now }: { since: string; now: Time }): ReactNode {
  // A capture of one moment shows that something is wrong, and not since when.
  if (Date.parse(since) >= now) return 'since an unknown time';
  return (
    <>
      for <Age at={since} now={now} />, since <Moment at={since} now={now} />
    </>
  );
}

interface Props {
  family: FindingFamily<ApiFinding>;
  claim: ApiClaim;
  axis: PageAxis;
  /** The page's headline has already said it. */
  isHeadline: boolean;
  /** Absent in a snapshot, where nothing can be muted. */
  mutable: ResourceName | undefined;
}

export function Finding({ family, claim, axis, isHeadline, mutable }: Props): ReactNode {
  const { view } = useView();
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
          <Onset since={lead.since} now={axis.now} />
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
