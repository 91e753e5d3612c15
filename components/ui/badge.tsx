import clsx from 'clsx';
import {
  CircleCheck,
  CircleDashed,
  CircleEllipsis,
  CircleMinus,
  CirclePause,
  CircleX,
  Info,
  OctagonAlert,
  TriangleAlert,
} from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { SEVERITY_HUES } from '@/lib/dashboard/hues';
import type { Hue } from '@/lib/dashboard/hues';
import type { ReportedState, Severity } from '@/lib/model/verdict';
import { SEVERITY_LABELS, STATE_LABELS } from '@/lib/text/wording';
import { SOFT, STATE_HUES, TEXT } from './tones';

const STATE_ICONS: Record<ReportedState, LucideIcon> = {
  failed: CircleX,
  progressing: CircleEllipsis,
  deleting: CircleMinus,
  unknown: CircleDashed,
  suspended: CirclePause,
  ready: CircleCheck,
};

const SEVERITY_ICONS: Record<Severity, LucideIcon> = {
  critical: OctagonAlert,
  warning: TriangleAlert,
  info: Info,
};

interface Look {
  /** With no background, for dense lists. */
  plain?: boolean;
  className?: string;
}

interface BadgeProps extends Look {
  colour?: Hue;
  icon?: LucideIcon;
  children: ReactNode;
}

export function Badge({
  colour = 'neutral',
  icon: Icon,
  plain,
  className,
  children,
}: BadgeProps): ReactNode {
  return (
    <span
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1 text-xs font-medium whitespace-nowrap',
        TEXT[colour],
        !plain && ['rounded px-1.5', SOFT[colour]],
        className,
      )}
    >
      {Icon && <Icon aria-hidden className="size-3.5 shrink-0" />}
      {children}
    </span>
  );
}

export function StateBadge({ state, ...look }: Look & { state: ReportedState }): ReactNode {
  return (
    <Badge colour={STATE_HUES[state]} icon={STATE_ICONS[state]} {...look}>
      {STATE_LABELS[state]}
    </Badge>
  );
}

export function SeverityBadge({ severity, ...look }: Look & { severity: Severity }): ReactNode {
  return (
    <Badge colour={SEVERITY_HUES[severity]} icon={SEVERITY_ICONS[severity]} {...look}>
      {SEVERITY_LABELS[severity]}
    </Badge>
  );
}
