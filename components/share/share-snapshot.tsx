import { Snowflake } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { Snapshot } from '@/lib/api/snapshots';
import { snapshotPath } from '@/lib/dashboard/links';
import { reportOfSnapshot } from '@/lib/share/report';
import { AnonymousLinks } from './anonymous-links';
import { SharePanel } from './share-panel';

interface Props {
  snapshot: Snapshot;
  /** It was frozen in this dialog, just now. */
  isNew?: boolean;
}

export default function ShareSnapshot({ snapshot, isNew }: Props): ReactNode {
  const report = reportOfSnapshot(snapshot);
  const path = snapshotPath(snapshot.id);
  return (
    <SharePanel
      report={report}
      path={path}
      picturePath={`${path}/preview.png`}
      promise="Opens the snapshot, which stays as it is and says what has changed since."
      complete={() => Promise.resolve(report)}
    >
      {isNew && (
        <p role="status" className="flex gap-2 rounded-md bg-good-soft px-2.5 py-2 text-good">
          <Snowflake aria-hidden className="mt-0.5 size-4 shrink-0" />
          <span>
            Frozen. Everything here now shares{' '}
            <Link className="underline underline-offset-2" href={path}>
              the snapshot
            </Link>
            .
          </span>
        </p>
      )}
      <AnonymousLinks snapshot={snapshot.id} />
    </SharePanel>
  );
}
