import { BellOff } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { MuteButton } from '@/components/mutes/mute-button';
import { SeverityBadge } from '@/components/ui/badge';
import { Age } from '@/components/ui/time';
import type { ApiClaim, ApiFinding, ResourceName } from '@/lib/api/resource';
import { MUTES_PATH } from '@/lib/dashboard/links';
import { evidenceAgainst } from '@/lib/share/evidence-against';
import type { FindingFamily } from '@/lib/share/headline';
import { certaintyOf } from '@/lib/share/sight';
import type { Sight } from '@/lib/share/sight';
import { ruleLabel } from '@/lib/text/wording';
import { episodeKey, holdsEvidence, keyedEvidence } from '@/lib/timeline/evidence-key';
import { RestsOn } from './claim';
import { EvidenceList } from './evidence-list';
import { Fold } from './fold';
import { Moment } from './moment';
import { Confirmation, NextStep } from './steps';
import type { PageAxis } from './use-axis';
import { useResourceView } from './view-context';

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
      {finding.grounds && <RestsOn grounds={finding.grounds} />}
      <Confirmation command={finding.command} />
    </div>
  );
}

function Onset({ since, sight }: { since: string; sight: Sight }): ReactNode {
  const certainty = certaintyOf(since, [sight]);
  if (certainty === 'unknown') return 'since an unknown time';
  const age = <Age at={since} now={sight.now} />;
  const moment = <Moment at={since} now={sight.now} />;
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
  sight: Sight;
  /** The page's headline has already said it. */
  isHeadline: boolean;
  /** Absent in a snapshot, where nothing can be muted. */
  mutable: ResourceName | undefined;
}

export function Finding({ family, claim, axis, sight, isHeadline, mutable }: Props): ReactNode {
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
          <Onset since={lead.since} sight={sight} />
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
