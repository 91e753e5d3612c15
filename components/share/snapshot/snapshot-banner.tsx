import { ArrowRight, Snowflake } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Age, Timestamp } from '@/components/ui/time';
import { useNow } from '@/components/ui/use-now';
import type { StoredResource } from '@/lib/api/resource';
import type { Snapshot } from '@/lib/api/snapshots';
import { SNAPSHOTS_PATH } from '@/lib/dashboard/links';
import { developmentsSince } from '@/lib/share/since-then';
import { DeleteButton } from './delete-button';

interface Props {
  snapshot: Snapshot;
  /** Absent once there is no live page any more. */
  livePath: string | undefined;
  /** What has changed since. */
  children: ReactNode;
}

export function SnapshotBanner({ snapshot, livePath, children }: Props): ReactNode {
  const { createdAt, createdBy, note } = snapshot;
  const router = useRouter();
  return (
    <section
      aria-label="Snapshot"
      className="overflow-hidden rounded-lg border border-accent/40 bg-surface"
    >
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1 bg-accent-soft px-4 py-2">
        <p className="min-w-0 wrap-anywhere">
          <Snowflake aria-hidden className="mr-2 inline size-4 align-text-bottom text-accent" />
          <strong className="font-semibold">Snapshot, not live.</strong> Frozen{' '}
          <Age at={createdAt} now={useNow()} ago />
          {createdBy && ` by ${createdBy}`}, at <Timestamp at={createdAt} />.
        </p>
        <div className="flex items-center gap-4">
          {livePath && (
            <Link href={livePath} className="inline-flex items-center gap-1 link font-medium">
              See it live <ArrowRight aria-hidden className="size-3.5" />
            </Link>
          )}
          <DeleteButton snapshot={snapshot} onDeleted={() => router.replace(SNAPSHOTS_PATH)} />
        </div>
      </div>
      <dl className="grid grid-cols-1 gap-x-4 gap-y-1 px-4 py-3 sm:grid-cols-[auto_minmax(0,1fr)] sm:gap-y-2">
        {note && (
          <>
            <dt className="text-faint">Note</dt>
            <dd className="wrap-anywhere whitespace-pre-wrap max-sm:mb-2">{note}</dd>
          </>
        )}
        <dt className="text-faint">Since then</dt>
        <dd>{children}</dd>
      </dl>
    </section>
  );
}

interface DevelopmentsProps {
  frozen: StoredResource;
  current: StoredResource[];
}

export function Developments({ frozen, current }: DevelopmentsProps): ReactNode {
  const developments = developmentsSince(
    frozen,
    current.find(({ id }) => id === frozen.id),
  );
  if (developments.length === 0) {
    return <p className="text-muted">Its status and findings are the same now.</p>;
  }
  return (
    <ul className="grid grid-cols-1 gap-1">
      {developments.map(({ tone, label, text }, index) => (
        <li key={index} className="flex items-start gap-2">
          <Badge colour={tone}>{label}</Badge>
          <span className="min-w-0 wrap-anywhere">{text}</span>
        </li>
      ))}
    </ul>
  );
}
