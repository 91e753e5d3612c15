import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { uploadsQuery, useSession } from '@/components/api/queries';
import { Timestamp } from '@/components/ui/time';
import type { Source } from '@/lib/api/overview';
import { formatBytes } from '@/lib/text/format-bytes';
import { overviewPath } from '@/lib/dashboard/links';
import { counted } from '@/lib/text/wording';
import { UploadActions } from './upload-actions';

export function UploadList({ onOpen }: { onOpen: () => void }): ReactNode {
  const { data } = useQuery(uploadsQuery());
  const user = useSession().data?.user;
  const mayOpen = ({ upload }: Source): boolean =>
    !user || upload?.shared || upload?.owner === user;
  if (!data || data.used === 0) return null;
  return (
    <section aria-label="Uploads" className="border-t pt-3">
      <div className="flex items-baseline justify-between gap-4">
        <h3 className="font-medium">Uploads</h3>
        <p className="text-xs text-faint">
          {formatBytes(data.used)} of {formatBytes(data.quota)} taken
        </p>
      </div>
      <ul className="divide-y">
        {data.sources.map((source) => (
          <li key={source.key} className="flex flex-wrap items-center gap-2 py-2 last:pb-0">
            <div className="min-w-48 flex-1 wrap-anywhere">
              {mayOpen(source) ? (
                <Link href={overviewPath({ source: source.key })} onClick={onOpen} className="link">
                  {source.cluster}
                </Link>
              ) : (
                source.cluster
              )}
              <p className="text-xs text-muted">
                As of <Timestamp at={source.now} /> ·{' '}
                {mayOpen(source) ? counted(source.resources, 'resource') : 'private'} ·{' '}
                {formatBytes(source.upload?.bytes ?? 0)}
                {source.upload?.owner && ` · from ${source.upload.owner}`}
              </p>
            </div>
            <UploadActions source={source} />
          </li>
        ))}
      </ul>
    </section>
  );
}
