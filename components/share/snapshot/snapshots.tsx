'use client';

import { Snowflake } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useSnapshots } from '@/components/api/queries';
import { PageHeader, Panel } from '@/components/ui/panel';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Timestamp } from '@/components/ui/time';
import type { SnapshotList } from '@/lib/api/snapshots';
import { snapshotPath } from '@/lib/dashboard/links';
import { formatBytes } from '@/lib/text/bytes';
import { counted, formatCount } from '@/lib/text/wording';
import { DeleteButton } from './delete-button';

function Row({ snapshot }: { snapshot: SnapshotList['snapshots'][number] }): ReactNode {
  const { id, createdAt, createdBy, subject, note, bytes } = snapshot;
  return (
    <li className="flex items-center gap-4 px-4 py-2.5">
      <div className="min-w-0 flex-1 wrap-anywhere">
        <Link href={snapshotPath(id)} data-row prefetch={false} className="line-clamp-2 link">
          {subject || 'Somebody else’s snapshot'}
        </Link>
        {note && <p className="line-clamp-2">{note}</p>}
        <p className="text-xs text-faint">
          Frozen <Timestamp at={createdAt} />
          {createdBy && ` by ${createdBy}`} · {formatBytes(bytes)}
        </p>
      </div>
      <DeleteButton snapshot={snapshot} />
    </li>
  );
}

function Shelf({ snapshots, total, used, quota }: SnapshotList): ReactNode {
  const isCut = snapshots.length < total;
  const room = `${formatBytes(used)} of the shared ${formatBytes(quota)} taken`;
  return (
    <Panel
      title={counted(total, 'snapshot')}
      note={isCut ? `the oldest ${formatCount(snapshots.length)}` : total > 1 && 'oldest first'}
      actions={<span className="text-xs text-faint">{room}</span>}
    >
      {total === 0 ? (
        <EmptyState title="No snapshots" icon={Snowflake}>
          Freeze a resource or a view from its Share button.
        </EmptyState>
      ) : (
        <ul aria-label="Snapshots" className="divide-y">
          {snapshots.map((snapshot) => (
            <Row key={snapshot.id} snapshot={snapshot} />
          ))}
        </ul>
      )}
    </Panel>
  );
}

export function Snapshots(): ReactNode {
  return (
    <>
      <PageHeader title="Snapshots">
        A snapshot is kept until it is deleted. These are the ones that you may delete.
      </PageHeader>
      <Loaded query={useSnapshots()}>{(list) => <Shelf {...list} />}</Loaded>
    </>
  );
}
