import { ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '@/components/api/queries';
import { counted, listed } from '@/lib/text/wording';
import { Notice } from './notice';

/** A cluster that cannot be asked is left out of every page, which must not pass for health. */
export function AccessNotice(): ReactNode {
  const unverified = useSession().data?.unverified ?? [];
  const [first, ...others] = unverified;
  if (!first) return null;
  const items = unverified.map(({ cluster, why }) => `${cluster}: ${why}`);
  return (
    <Notice
      colour="bad"
      icon={ShieldAlert}
      title={`Nothing is shown of ${listed(unverified.map(({ cluster }) => cluster))}.`}
      more={others.length > 0 ? { label: counted(items.length, 'cause'), items } : undefined}
    >
      Your rights there could not be checked{others.length === 0 && `: ${first.why}`}.
    </Notice>
  );
}
