import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useSession, useSources } from '@/components/api/queries';
import type { Connection } from '@/components/api/live-updates';
import { buttonClass } from '@/components/ui/button';
import { SOLID } from '@/components/ui/tones';
import type { Session, Source } from '@/lib/api/overview';
import type { Hue } from '@/lib/dashboard/hues';
import { COVERAGE_PATH } from '@/lib/dashboard/links';

function summarise(connection: Connection, sources?: Source[], session?: Session): [string, Hue] {
  if (connection.state === 'lost') return ['Disconnected', 'bad'];
  if (session?.unverified.length) return ['Incomplete', 'bad'];
  if (session?.user && sources?.length === 0) return ['No access', 'neutral'];
  if (connection.state === 'connecting' || !sources?.length) return ['Connecting', 'neutral'];
  if (sources.some(({ state }) => state === 'stale')) return ['Stale', 'warn'];
  if (sources.some(({ ready }) => !ready)) return ['Reading', 'busy'];
  if (sources.every(({ state }) => state === 'capture')) return ['Capture', 'neutral'];
  return ['Live', 'good'];
}

/** In one word, how far the page can be trusted to be current. */
export function Freshness({ connection }: { connection: Connection }): ReactNode {
  const [word, colour] = summarise(connection, useSources().data, useSession().data);
  return (
    <Link href={COVERAGE_PATH} className={buttonClass({ variant: 'ghost' })}>
      <span aria-hidden className={clsx('size-2 rounded-full', SOLID[colour])} />
      {word}
    </Link>
  );
}
