import Link from 'next/link';
import type { ReactNode } from 'react';
import { StateBadge } from '@/components/ui/badge';
import { Age } from '@/components/ui/time';
import type { ResourceDetail } from '@/lib/api/resource';
import { COVERAGE_PATH, controllerPath } from '@/lib/dashboard/links';
import type { Time } from '@/lib/model/time';
import { qualifiedName } from '@/lib/text/wording';
import { Moment } from './moment';

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="text-faint">{name}</dt>
      <dd className="min-w-0 wrap-anywhere">{children}</dd>
    </>
  );
}

function ControllerChoice({ controller }: Pick<ResourceDetail, 'controller'>): ReactNode {
  if (!controller) {
    return (
      <>
        None found.{' '}
        <Link className="link" href={COVERAGE_PATH}>
          See coverage
        </Link>
      </>
    );
  }
  return (
    <>
      <Link className="link" href={controllerPath(controller.id)}>
        {qualifiedName(controller)}
      </Link>
      <span className="block text-muted">{controller.why}</span>
    </>
  );
}

/** What a resource says about itself, and who says it. */
export function Claim({ resource, now }: { resource: ResourceDetail; now: Time }): ReactNode {
  const { text, reason, message, field, since } = resource.claim;
  return (
    <div className="grid grid-cols-1 gap-2">
      <p className="flex flex-wrap items-center gap-2">
        <StateBadge state={resource.reported} />
        <code className="min-w-0 font-mono font-medium wrap-anywhere">{text}</code>
      </p>
      {message && (
        <blockquote className="border-l-2 pl-2.5 text-muted wrap-anywhere">{message}</blockquote>
      )}
      <dl className="mt-1 grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1 text-xs">
        {reason && <Fact name="Reason">{reason}</Fact>}
        {since && (
          <Fact name="Since">
            <Moment at={since} now={now} />{' '}
            {Date.parse(since) < now && (
              <Age at={since} now={now} ago className="ml-1 text-faint" />
            )}
          </Fact>
        )}
        {field && (
          <Fact name="Decided by">
            <code className="font-mono">{field}</code>
          </Fact>
        )}
        <Fact name="Controller">
          <ControllerChoice controller={resource.controller} />
        </Fact>
      </dl>
    </div>
  );
}
