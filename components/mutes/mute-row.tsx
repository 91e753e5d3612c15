import Link from 'next/link';
import type { ReactNode } from 'react';
import { useRemoveMute } from '@/components/api/mutations';
import { Badge } from '@/components/ui/badge';
import { Button, buttonClass } from '@/components/ui/button';
import { InlineError } from '@/components/ui/states';
import { Timestamp } from '@/components/ui/time';
import type { Mute } from '@/lib/api/mutes';
import { resourcesPath } from '@/lib/dashboard/links';
import { ruleLabel } from '@/lib/text/wording';
import { describeReach } from './mute-reach';

export function MuteRow({ mute }: { mute: Mute }): ReactNode {
  const { rule, cluster, group, kind, namespace, name, expires, createdBy } = mute;
  const remove = useRemoveMute();
  const muted = resourcesPath({ rule, cluster, group, kind, namespace, name, muted: true });
  return (
    <li className="flex flex-wrap items-center gap-x-6 gap-y-2 px-4 py-3">
      <div className="min-w-0 grow basis-96 wrap-anywhere">
        <p>
          <span className="mr-1.5 font-medium">{ruleLabel(rule)}</span>{' '}
          <span className="text-muted">{describeReach(mute)}</span>
        </p>
        <p className="my-0.5">“{mute.reason}”</p>
        <p className="text-xs text-faint">
          {expires ? (
            <>
              Until <Timestamp at={expires} />
            </>
          ) : (
            'Never expires'
          )}
          {mute.from === 'dashboard' && (
            <>
              {' '}
              · added <Timestamp at={mute.createdAt} /> {createdBy && `by ${createdBy}`}
            </>
          )}
        </p>
      </div>
      <div className="flex items-center gap-2">
        <Link href={muted} data-row prefetch={false} className={buttonClass({ size: 'sm' })}>
          See what it mutes
        </Link>
        {mute.from === 'config' ? (
          <Badge>Set in the config file</Badge>
        ) : (
          <Button size="sm" disabled={remove.isPending} onClick={() => remove.mutate(mute.id)}>
            Unmute
          </Button>
        )}
      </div>
      <InlineError error={remove.error} />
    </li>
  );
}
