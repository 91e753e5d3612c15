import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { StoredResource } from '@/lib/api/resource';
import { developmentsSince } from '@/lib/share/since-then';

interface Props {
  frozen: StoredResource;
  current: StoredResource[];
}

export function Developments({ frozen, current }: Props): ReactNode {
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
