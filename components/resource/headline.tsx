import { BellOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, SeverityBadge, StateBadge } from '@/components/ui/badge';
import type { StoredResource } from '@/lib/api/resource';
import { headlineOf, leadingFinding } from '@/lib/share/headline';

/** The label of a resource's headline: how bad it is, or else the state that it is in. */
export function HeadlineBadge({ resource }: { resource: StoredResource }): ReactNode {
  const { tone, label } = headlineOf(resource);
  const lead = leadingFinding(resource);
  if (lead) return <SeverityBadge severity={lead.severity} />;
  if (resource.deletedAt || resource.reported === 'failed')
    return <Badge colour={tone}>{label}</Badge>;
  if (resource.findings.length > 0) return <Badge icon={BellOff}>Muted</Badge>;
  return <StateBadge state={resource.reported} />;
}
