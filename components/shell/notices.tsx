import clsx from 'clsx';
import {
  Archive,
  CloudOff,
  FlaskConical,
  Hourglass,
  ShieldAlert,
  TriangleAlert,
  Unplug,
} from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useRefreshFailure } from '@/components/api/live-updates';
import type { Connection } from '@/components/api/live-updates';
import { useOnlyRetired, useSession, useSources } from '@/components/api/queries';
import { useView } from '@/components/filters/use-view';
import { Timestamp } from '@/components/ui/time';
import { SOFT, TEXT } from '@/components/ui/tones';
import { uploadsAmong } from '@/components/uploads/upload-actions';
import type { Source } from '@/lib/api/overview';
import { isInView } from '@/lib/dashboard/browse-view';
import type { Hue } from '@/lib/dashboard/hues';
import { COVERAGE_PATH, overviewPath } from '@/lib/dashboard/links';
import { counted, listed } from '@/lib/text/wording';

interface Props {
  colour: Hue;
  icon: LucideIcon;
  title: ReactNode;
  /** A list that is folded under its label. */
  more?: { label: string; items: string[] };
  children?: ReactNode;
}

function Notice({ colour, icon: Icon, title, more, children }: Props): ReactNode {
  return (
    <div className={clsx('border-b', SOFT[colour])}>
      <div className="flex page-width gap-2 py-1.5">
        <Icon aria-hidden className={clsx('mt-[3px] size-3.5 shrink-0', TEXT[colour])} />
        <div className="flex min-w-0 flex-1 flex-wrap gap-x-2 wrap-anywhere">
          <p>
            <strong className={clsx('mr-1 font-semibold', TEXT[colour])}>{title}</strong>{' '}
            <span className="text-muted">{children}</span>
          </p>
          {more && more.items.length > 0 && (
            <details className="open:w-full">
              <summary className="font-medium">{more.label}</summary>
              <ul
                tabIndex={0}
                aria-label={more.label}
                className="my-1 max-h-48 overflow-y-auto font-mono text-xs text-muted"
              >
                {more.items.map((item, index) => (
                  <li key={index}>{item}</li>
                ))}
              </ul>
            </details>
          )}
        </div>
      </div>
    </div>
  );
}

/** Beyond this, the notices would push the page off the screen. */
const MOST_STALE_NOTICES = 3;
const MOST_UPLOADS_NAMED = 3;

function namesOf(sources: Source[]): string {
  return listed(sources.map(({ cluster }) => cluster));
}

/** The lines of several sources as one list, each with its cluster's name where that is needed. */
function linesOf(sources: Source[], field: 'warnings' | 'unread'): string[] {
  return sources.flatMap((source) =>
    source[field].map((line) => (sources.length > 1 ? `${source.cluster}: ${line}` : line)),
  );
}

function warningsOf(sources: Source[]): { label: string; items: string[] } {
  const items = linesOf(sources, 'warnings');
  return { label: counted(items.length, 'warning'), items };
}

function ConnectionNotice({ connection }: { connection: Connection }): ReactNode {
  const failure = useRefreshFailure();
  if (connection.state === 'lost') {
    return (
      <Notice
        colour="bad"
        icon={Unplug}
        title={
          <>
            No connection to Crosscheck since <Timestamp at={connection.since} />.
          </>
        }
      >
        This page is not being updated. Trying again…
      </Notice>
    );
  }
  if (!failure) return null;
  return (
    <Notice
      colour="bad"
      icon={Unplug}
      title={
        <>
          Part of this page has not been updated since <Timestamp at={failure.dataUpdatedAt} />.
        </>
      }
    >
      {failure.error?.message}
    </Notice>
  );
}

/** Stays in view as the page scrolls. */
export function UrgentNotices({ connection }: { connection: Connection }): ReactNode {
  return (
    <section aria-label="Connection" aria-live="assertive" className="sticky top-0 z-30">
      <ConnectionNotice connection={connection} />
      <AccessNotice />
    </section>
  );
}

function StaleNotices({ sources }: { sources: Source[] }): ReactNode {
  const others = sources.slice(MOST_STALE_NOTICES);
  return (
    <>
      {sources.slice(0, MOST_STALE_NOTICES).map(({ key, cluster, since, why }) => (
        <Notice
          key={key}
          colour="warn"
          icon={CloudOff}
          title={
            <>
              {cluster} has been stale since <Timestamp at={since} />.
            </>
          }
        >
          What is shown of it may be out of date{why && ` (${why})`}.{' '}
          <Link href={COVERAGE_PATH} className="link">
            See coverage
          </Link>
        </Notice>
      ))}
      {others.length > 0 && (
        <Notice colour="warn" icon={CloudOff} title={`Also stale: ${namesOf(others)}.`} />
      )}
    </>
  );
}

function ReadingNotice({ sources }: { sources: Source[] }): ReactNode {
  if (sources.length === 0) return null;
  const items = linesOf(sources, 'unread');
  return (
    <Notice
      colour="busy"
      icon={Hourglass}
      title={`Still reading ${namesOf(sources)}.`}
      more={{ label: `${items.length} unread`, items }}
    >
      More may be found. {sources.find(({ why }) => why)?.why}
    </Notice>
  );
}

function CaptureNotices({ sources }: { sources: Source[] }): ReactNode {
  const moments = [...new Set(sources.map(({ now }) => now))];
  return moments.map((moment) => {
    const taken = sources.filter(({ now }) => now === moment);
    // One warning is spelt out, so that a capture which was not read whole never passes for complete.
    const [first, ...items] = linesOf(taken, 'warnings');
    return (
      <Notice
        key={moment}
        colour="neutral"
        icon={Archive}
        title="Capture."
        more={{ label: counted(items.length, 'more warning'), items }}
      >
        This shows {namesOf(taken)} as of <Timestamp at={moment} />, and does not change. {first}
      </Notice>
    );
  });
}

/** All uploads share one notice. They are kept for long, and a notice each would fill the screen. */
function UploadsNotice({ sources }: { sources: Source[] }): ReactNode {
  const uploads = uploadsAmong(sources);
  const others = uploads.length - MOST_UPLOADS_NAMED;
  if (sources.length === 0) return null;
  return (
    <Notice colour="neutral" icon={Archive} title="Uploads.">
      Also here, and not live:{' '}
      {uploads.slice(0, MOST_UPLOADS_NAMED).map(({ key, name, now }, index) => (
        <span key={key}>
          {index > 0 && ', '}
          <Link href={overviewPath({ source: key })} className="link">
            {name}
          </Link>{' '}
          as of <Timestamp at={now} />
        </span>
      ))}
      {others > 0 && ` and ${others} more`}.
    </Notice>
  );
}

/** A single warning is shown unfolded, because it may say that the page is incomplete. */
function WarningsNotice({ sources }: { sources: Source[] }): ReactNode {
  if (sources.length === 0) return null;
  const warnings = warningsOf(sources);
  const isAlone = warnings.items.length === 1;
  return (
    <Notice
      colour="warn"
      icon={TriangleAlert}
      title={`Reading ${namesOf(sources)} raised ${isAlone ? 'a warning' : 'warnings'}.`}
      more={isAlone ? undefined : warnings}
    >
      {isAlone && warnings.items[0]}
    </Notice>
  );
}

/** Banners for data that is stale, incomplete, simulated or from a capture. */
export function Notices(): ReactNode {
  const session = useSession().data;
  const sources = useSources().data ?? [];
  const retired = useOnlyRetired();
  const clusters = sources.filter(({ state }) => state !== 'capture');
  const [view] = useView();
  const isNarrowed = Boolean(view.source ?? view.cluster);
  const captures = sources.filter(
    (source) =>
      source.state === 'capture' && (isNarrowed ? isInView(source, view) : !source.upload),
  );
  return (
    <section aria-label="About this data" aria-live="polite">
      <StaleNotices sources={sources.filter(({ state }) => state === 'stale')} />
      {retired.length > 0 && (
        <Notice
          colour="warn"
          icon={CloudOff}
          title={`${listed(retired)} ${retired.length > 1 ? 'are' : 'is'} retired.`}
        >
          No cluster is being read. To read one again, restart Crosscheck while that cluster can be
          reached.
        </Notice>
      )}
      {session?.mode === 'demo' && (
        <Notice colour="neutral" icon={FlaskConical} title="Demo.">
          These clusters are simulated. {session.notice}
        </Notice>
      )}
      <CaptureNotices sources={captures} />
      {!isNarrowed && <UploadsNotice sources={sources.filter(({ upload }) => upload)} />}
      <ReadingNotice sources={sources.filter(({ ready, state }) => !ready && state !== 'stale')} />
      <WarningsNotice sources={clusters.filter(({ warnings }) => warnings.length > 0)} />
    </section>
  );
}

/** Names the clusters that are left out of every page, so that their absence is not taken for health. */
function AccessNotice(): ReactNode {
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
      Your permissions there could not be checked{others.length === 0 && `: ${first.why}`}.
    </Notice>
  );
}
