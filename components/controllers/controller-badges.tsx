import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Controller } from '@/lib/api/overview';
import type { Hue } from '@/lib/dashboard/hues';
import type { LogState } from '@/lib/model/observation';

const HEALTH: Record<Controller['health'], [string, Hue]> = {
  running: ['Running', 'good'],
  down: ['Down', 'bad'],
  unknown: ['Health unknown', 'neutral'],
};

/** Worst first. */
const LOGS: Record<LogState, [string, Hue]> = {
  forbidden: ['Forbidden', 'bad'],
  failing: ['Failing', 'warn'],
  pending: ['Not read yet', 'busy'],
  following: ['Following', 'good'],
  ended: ['Read', 'good'],
};

export function HealthBadge({ health }: Pick<Controller, 'health'>): ReactNode {
  const [words, colour] = HEALTH[health];
  return <Badge colour={colour}>{words}</Badge>;
}

/** The worst state among some logs. */
export function LogsBadge({ logs }: Pick<Controller, 'logs'>): ReactNode {
  const worst = Object.entries(LOGS).find(([state]) => logs.some((log) => log.state === state));
  const [words, colour] = worst?.[1] ?? ['Not read', 'neutral'];
  return (
    <Badge colour={colour} plain={colour === 'good' || colour === 'neutral'}>
      {words}
    </Badge>
  );
}
