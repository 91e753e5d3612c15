import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { uploadsQuery, useSession } from '@/components/api/queries';
import { Timestamp } from '@/components/ui/time';
import { overviewPath } from '@/lib/dashboard/links';
import { formatBytes } from '@/lib/text/bytes';
import { counted } from '@/lib/text/wording';
import { UploadActions, uploadsAmong } from './upload-actions';
import type { Upload } from './upload-actions';

export function UploadList({ onOpen }: { onOpen: () => void }): ReactNode {
  const { data } = useQuery(uploadsQuery());
  const user = useSession().data?.user;
  const mayOpen = ({ shared, owner }: Upload): boolean => !user || shared || owner === user;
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
        {uploadsAmong(data.sources).map((upload) => (
          <li key={upload.key} className="flex flex-wrap items-center gap-2 py-2 last:pb-0">
            <div className="min-w-48 flex-1 wrap-anywhere">
              {mayOpen(upload) ? (
                <Link href={overviewPath({ source: upload.key })} onClick={onOpen} className="link">
                  {upload.name}
                </Link>
              ) : (
                upload.name
              )}
              <p className="text-xs text-muted">
                As of <Timestamp at={upload.now} /> ·{' '}
                {mayOpen(upload) ? counted(upload.resources, 'resource') : 'private'} ·{' '}
                {formatBytes(upload.bytes)}
                {upload.owner && ` · from ${upload.owner}`}
              </p>
            </div>
            <UploadActions upload={upload} />
          </li>
        ))}
      </ul>
    </section>
  );
}
