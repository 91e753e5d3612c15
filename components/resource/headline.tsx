import { BellOff, EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, DueBadge, SeverityBadge, StateBadge } from '@/components/ui/badge';
import type { StoredResource } from '@/lib/api/resource';
import { pendingOf, shownState } from '@/lib/dashboard/shown-state';
import type { Time } from '@/lib/model/time';
import { headlineOf, isTroubled, leadingFinding } from '@/lib/share/headline';

interface Props {
  resource: StoredResource;
  now: Time;
  /** Its cluster could not be reached at that time. */
  isStale: boolean;
}

/** The label of a resource's headline: how bad it is, or else the state that it is in. */
export function HeadlineBadge({ resource, now, isStale }: Props): ReactNode {
  const { tone, label } = headlineOf(resource);
  const lead = leadingFinding(resource);
  const [pending] = pendingOf(resource);
  if (lead) return <SeverityBadge severity={lead.severity} />;
  if (resource.deletedAt || isTroubled(resource)) return <Badge colour={tone}>{label}</Badge>;
  if (isStale) return <Badge icon={EyeOff}>Not observed</Badge>;
  if (pending) return <DueBadge pending={pending} now={now} />;
  if (resource.findings.length > 0) return <Badge icon={BellOff}>Muted</Badge>;
  return <StateBadge state={shownState(resource)} />;
}
