import Link from 'next/link';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { StateBadge } from '@/components/ui/badge';
import { Age, Moment } from '@/components/ui/time';
import type { ResourceDetail } from '@/lib/api/resource';
import { controllerPath, COVERAGE_PATH } from '@/lib/dashboard/links';
import { shownState } from '@/lib/dashboard/shown-state';
import type { Time } from '@/lib/model/time';
import type { Basis, Grounds } from '@/lib/model/verdict';
import { qualifiedName } from '@/lib/text/wording';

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

/** About six lines on a phone. A stack trace or a Helm error would push the evidence far down. */
const LONG_MESSAGE = 300;

function Message({ children: text }: { children: string }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const isCut = !isWhole && text.length > LONG_MESSAGE;
  return (
    <blockquote className="border-l-2 pl-2.5 text-muted wrap-anywhere">
      {isCut ? `${text.slice(0, LONG_MESSAGE)}… ` : text}
      {isCut && (
        <button type="button" className="link" onClick={() => setWhole(true)}>
          Show all
        </button>
      )}
    </blockquote>
  );
}

const BASES: Record<Basis, { label: string; meaning: string }> = {
  declared: { label: 'Declared', meaning: 'Stated by a profile, a schema or an API convention' },
  learned: { label: 'Learned', meaning: 'Learned from its own past, or from others of its kind' },
  guessed: { label: 'Guessed', meaning: 'Guessed from wording, so confirm it before you act' },
};

/** What a reading or a finding rests on, and so how far to trust it. */
export function RestsOn({ grounds: { basis, on } }: { grounds: Grounds }): ReactNode {
  return (
    <span title={BASES[basis].meaning} className="text-xs text-muted wrap-anywhere">
      <span className={basis === 'guessed' ? 'font-medium text-warn' : 'font-medium text-ink'}>
        {BASES[basis].label}.
      </span>{' '}
      This rests on {on}.
    </span>
  );
}

interface Props {
  resource: ResourceDetail;
  now: Time;
  isStale: boolean;
}

/** What a resource reports, and which controller maintains that status. */
export function Claim({ resource, now, isStale }: Props): ReactNode {
  const { text, reason, message, field, since, grounds } = resource.claim;
  return (
    <div className="grid grid-cols-1 gap-2">
      <p className="flex flex-wrap items-center gap-2">
        <StateBadge state={shownState({ ...resource, pending: [] })} isStale={isStale} />
        <code className="min-w-0 font-mono font-medium wrap-anywhere">{text}</code>
      </p>
      {message && <Message>{message}</Message>}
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
        {grounds && (
          <Fact name="Basis">
            <RestsOn grounds={grounds} />
          </Fact>
        )}
        <Fact name="Controller">
          <ControllerChoice controller={resource.controller} />
        </Fact>
      </dl>
    </div>
  );
}
