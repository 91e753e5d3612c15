import { useState } from 'react';
import type { ReactNode } from 'react';
import { ShareButton } from '@/components/share/share-button';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Fold } from '@/components/ui/fold';
import { Panel } from '@/components/ui/panel';
import { Moment } from '@/components/ui/time';
import type { FindingRecord } from '@/lib/api/resource';
import { formatDuration } from '@/lib/model/time';
import { findingKey } from '@/lib/model/verdict';
import { rangeOfFinding } from '@/lib/timeline/chart';
import { episodeKey, holdsEvidence } from '@/lib/timeline/evidence-key';
import { lengthOf } from '@/lib/timeline/range';
import { viewOfClosed } from '@/lib/timeline/view';
import { Proof } from './finding';
import type { PageAxis } from './use-axis';
import { useResourceView } from './view-context';

const SHOWN_AT_FIRST = 3;

interface SummaryProps {
  finding: FindingRecord;
  isOpenAgain: boolean;
  now: number;
}

/** If the same finding is open again, a green "Fixed" would wrongly suggest that all is well. */
function Outcome({ finding, isOpenAgain }: Omit<SummaryProps, 'now'>): ReactNode {
  if (finding.resolution !== 'fixed') return <Badge>No longer observed</Badge>;
  return isOpenAgain ? <Badge>Fixed, then came back</Badge> : <Badge colour="good">Fixed</Badge>;
}

function Summary({ finding, isOpenAgain, now }: SummaryProps): ReactNode {
  const range = rangeOfFinding(finding);

  return (
    <span className="flex flex-wrap items-start gap-x-2">
      <Outcome finding={finding} isOpenAgain={isOpenAgain} />
      <span className="min-w-0 flex-1 basis-64">{finding.summary}</span>
      <span className="text-xs leading-5 text-faint">
        <Moment at={range.from} now={now} /> – <Moment at={range.to} now={now} /> ·{' '}
        {formatDuration(lengthOf(range))}
      </span>
    </span>
  );
}

/** A link that was sent during an incident is often opened after it, so its evidence opens here. */
export function ClosedFindings(props: {
  findings: FindingRecord[];
  axis: PageAxis;
  isFrozen: boolean;
}): ReactNode {
  const { findings, axis, isFrozen } = props;
  const { view } = useResourceView();
  const [showsAll, setShowsAll] = useState(false);
  const isLinked = (finding: FindingRecord): boolean => holdsEvidence(finding, view.evidence);
  const closed = findings
    .filter((finding) => finding.closedAt && (!finding.causedBy || isLinked(finding)))
    .sort((a, b) => rangeOfFinding(b).to - rangeOfFinding(a).to);
  if (closed.length === 0) return null;
  const open = new Set(findings.filter(({ closedAt }) => !closedAt).map(findingKey));

  const shown = closed.filter((finding, index) => {
    return showsAll || index < SHOWN_AT_FIRST || isLinked(finding);
  });
  const showAll = shown.length < closed.length && (
    <Button size="sm" variant="ghost" onClick={() => setShowsAll(true)}>
      Show all
    </Button>
  );
  return (
    <Panel title="Closed findings" note={closed.length} actions={showAll}>
      <div className="divide-y">
        {shown.map((finding) => (
          <Fold
            key={`${episodeKey(finding)} ${finding.openedAt}`}
            className="px-4 py-1"
            reveal={isLinked(finding)}
            summary={
              <Summary
                finding={finding}
                isOpenAgain={open.has(findingKey(finding))}
                now={axis.now}
              />
            }
          >
            <Proof finding={finding} axis={axis} />
            {!isFrozen && (
              <div className="mt-2">
                <ShareButton
                  size="sm"
                  subject={{ type: 'resource', id: finding.resource.id }}
                  view={isLinked(finding) ? view : viewOfClosed(finding)}
                />
              </div>
            )}
          </Fold>
        ))}
      </div>
    </Panel>
  );
}
