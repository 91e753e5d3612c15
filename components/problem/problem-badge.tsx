import { CircleCheck, EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, SeverityBadge, StateBadge } from '@/components/ui/badge';
import type { Problem } from '@/lib/api/overview';

export function ProblemBadge({
  problem: { closed, type, severity },
}: {
  problem: Pick<Problem, 'closed' | 'type' | 'severity'>;
}): ReactNode {
  if (closed?.resolution === 'unobserved') return <Badge icon={EyeOff}>Unobserved</Badge>;
  if (closed)
    return (
      <Badge colour="good" icon={CircleCheck}>
        Fixed
      </Badge>
    );
  if (type === 'failure' && severity !== 'critical')
    return <StateBadge state="failed" plain className="sm:px-1.5" />;
  return <SeverityBadge severity={severity} />;
}
