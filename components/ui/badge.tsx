import clsx from 'clsx';
import {
  CircleCheck,
  CircleDashed,
  CircleEllipsis,
  CircleMinus,
  CirclePause,
  CircleX,
  EyeOff,
  FileCog,
  Hourglass,
  Info,
  OctagonAlert,
  Trash2,
  TriangleAlert,
} from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useIsStale } from '@/components/api/queries';
import type { ApiPending, Relative } from '@/lib/api/resource';
import { SEVERITY_HUES } from '@/lib/dashboard/hues';
import type { Hue } from '@/lib/dashboard/hues';
import { dueText, SHOWN_STATE_LABELS, shownState } from '@/lib/dashboard/shown-state';
import type { ShownState, Stated } from '@/lib/dashboard/shown-state';
import type { Time } from '@/lib/model/time';
import type { Severity } from '@/lib/model/verdict';
import { SEVERITY_LABELS } from '@/lib/text/wording';
import { SOFT, STATE_HUES, TEXT } from './tones';

const STATE_ICONS: Record<ShownState, LucideIcon> = {
  failed: CircleX,
  progressing: CircleEllipsis,
  deleting: CircleMinus,
  unknown: CircleDashed,
  suspended: CirclePause,
  ready: CircleCheck,
  pending: Hourglass,
  configuration: FileCog,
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

interface StateProps extends Look {
  state: ShownState;
  /** Its cluster cannot be reached. Green means checked, so "Ready" is then not shown. */
  isStale?: boolean;
  /** In place of the state's usual name. */
  label?: string;
}

export function StateBadge({ state, isStale, label, ...look }: StateProps): ReactNode {
  if (isStale && state === 'ready')
    return (
      <Badge icon={EyeOff} {...look}>
        Was ready
      </Badge>
    );
  return (
    <Badge colour={STATE_HUES[state]} icon={STATE_ICONS[state]} {...look}>
      {label ?? SHOWN_STATE_LABELS[state]}
    </Badge>
  );
}

interface ResourceStateProps extends Omit<StateProps, 'state'> {
  resource: Stated & Pick<Relative, 'deletedAt' | 'isUnwatched' | 'source'>;
}

/** How a resource stands, wherever it is listed. */
export function ResourceState({ resource, isStale, ...look }: ResourceStateProps): ReactNode {
  const isSourceStale = useIsStale(resource.source);
  if (resource.isUnwatched)
    return (
      <Badge icon={EyeOff} {...look}>
        Not watched
      </Badge>
    );
  if (resource.deletedAt)
    return (
      <Badge icon={Trash2} {...look}>
        Deleted
      </Badge>
    );
  return <StateBadge state={shownState(resource)} isStale={isStale ?? isSourceStale} {...look} />;
}

export function DueBadge({ pending, now }: { pending: ApiPending; now: Time }): ReactNode {
  return (
    <Badge colour="warn" icon={Hourglass}>
      Pending, {dueText(pending, now)}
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
