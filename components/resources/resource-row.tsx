import clsx from 'clsx';
import { BellOff } from 'lucide-react';
import { memo } from 'react';
import type { CSSProperties, ReactNode } from 'react';
import { usePresent, useSource } from '@/components/api/queries';
import { Badge, DueBadge, ResourceState, SeverityBadge } from '@/components/ui/badge';
import { RowLink } from '@/components/ui/row-link';
import { Age } from '@/components/ui/time';
import { SOLID, stateFill } from '@/components/ui/tones';
import type { ApiFinding, StoredResource } from '@/lib/api/resource';
import { SEVERITY_HUES } from '@/lib/dashboard/hues';
import { resourcePath } from '@/lib/dashboard/links';
import { placeInLastHour, recentStretches } from '@/lib/dashboard/recent-states';
import { pendingOf } from '@/lib/dashboard/shown-state';
import type { PrinterColumn } from '@/lib/model/printer-columns';
import { parseTime } from '@/lib/model/time';
import type { RuleId } from '@/lib/model/verdict';
import { findingToShow } from '@/lib/share/headline';
import { qualifiedName } from '@/lib/text/wording';

const TAIL = 8;
const ALWAYS_FITS = 20;

/** Generated names differ at their ends, so one that does not fit loses its middle. */
function LongName({ children: name }: { children: string }): ReactNode {
  if (name.length <= ALWAYS_FITS) return <span className="block truncate">{name}</span>;
  // Inline boxes, so that copying the name gives one unbroken word.
  return (
    <span className="block overflow-hidden whitespace-nowrap">
      <span className="inline-block max-w-[calc(100%-8ch)] truncate align-top">
        {name.slice(0, -TAIL)}
      </span>
      {name.slice(-TAIL)}
    </span>
  );
}

/** Anchored on the right, so that what began a moment ago is still a few pixels wide. */
function extent(start: number, end: number): CSSProperties {
  return { right: `${(1 - end) * 100}%`, width: `${(end - start) * 100}%` };
}

interface RecentTimelineProps {
  resource: StoredResource;
  /** Underlines the time for which the status has been contradicted. */
  finding: ApiFinding | undefined;
}

function RecentTimeline({ resource, finding }: RecentTimelineProps): ReactNode {
  const present = usePresent({ source: resource.source });
  const source = useSource(resource.source);
  const staleSince = source?.state === 'stale' ? source.since : undefined;
  const stretches = recentStretches(resource.recent, resource.deletedAt ?? staleSince, present);
  const story = stretches.map(({ state }) => state).join(', then ') || 'not observed';
  return (
    <div role="img" aria-label={`In the last hour: ${story}`} className="relative h-2 w-full">
      <span
        className="absolute inset-y-0 left-0 hatched"
        style={{ width: `${(stretches[0]?.start ?? 1) * 100}%` }}
      />
      {staleSince && (
        <span
          className="absolute inset-y-0 hatched"
          style={extent(placeInLastHour(staleSince, present), 1)}
        />
      )}
      {stretches.map(({ state, start, end }, index) => (
        <span
          key={index}
          className={clsx('absolute inset-y-0 min-w-0.5 rounded-[1px]', stateFill(state))}
          style={extent(start, end)}
        />
      ))}
      {finding && !finding.mutedBy && (
        <span
          className={clsx('absolute top-2.5 h-0.5 min-w-1', SOLID[SEVERITY_HUES[finding.severity]])}
          style={extent(placeInLastHour(finding.since, present), 1)}
        />
      )}
    </div>
  );
}

/** Shared with the header. Below `lg`, a row is three lines instead. */
export const COLUMNS = 'gap-x-4 px-4 lg:grid-cols-(--columns)';

/** In the list of one kind, its printer columns take the place of the column for the kind. */
export function columnWidths(printed: PrinterColumn[]): CSSProperties {
  const kind =
    printed.length > 0
      ? printed.map(({ type }) => (type === 'string' ? 'minmax(0,2.5fr)' : '4rem')).join(' ')
      : 'minmax(0,2.75fr)';
  const finding = `minmax(0,${printed.length > 0 ? 7 : 9}fr)`;
  return {
    '--columns': `minmax(0,4.5fr) ${kind} minmax(0,2.5fr) 6.5rem ${finding} 6rem 4.5rem`,
  } as CSSProperties;
}

function Cell({
  resource,
  column,
}: {
  resource: StoredResource;
  column: PrinterColumn;
}): ReactNode {
  const text = resource.cells?.[column.name];
  const time = column.type === 'date' ? parseTime(text) : undefined;
  return (
    <span title={text} className="truncate text-muted max-lg:hidden">
      <span className="sr-only">{column.name}: </span>
      {time === undefined ? text : <Age at={time} source={resource.source} />}
    </span>
  );
}

const REMARK = 'line-clamp-2 leading-4.5 wrap-anywhere';

function Remark({
  resource,
  finding,
}: {
  resource: StoredResource;
  finding?: ApiFinding;
}): ReactNode {
  const now = usePresent({ source: resource.source });
  const [pending] = resource.deletedAt ? [] : pendingOf(resource);
  if (pending && (!finding || finding.mutedBy)) {
    return (
      <>
        <DueBadge pending={pending} now={now} />
        <span className={REMARK}>{pending.summary}</span>
      </>
    );
  }
  if (!finding) {
    const { reason, message, text } = resource.claim;
    const claim = resource.reported === 'ready' ? text : (message ?? reason ?? text);
    return (
      <span className={clsx(REMARK, resource.reported === 'failed' ? 'text-muted' : 'text-faint')}>
        {claim}
      </span>
    );
  }
  const others = resource.findings.filter((other) => other !== finding && !other.causedBy).length;
  return (
    <>
      {finding.mutedBy ? (
        <Badge icon={BellOff}>Muted</Badge>
      ) : (
        <SeverityBadge severity={finding.severity} />
      )}
      <span className={clsx(REMARK, finding.mutedBy && 'text-faint')}>{finding.summary}</span>
      {others > 0 && <span className="shrink-0 text-xs text-faint">+{others}</span>}
    </>
  );
}

interface Props {
  resource: StoredResource;
  /** It is no longer in this part of the list, and only keeps its place under the pointer. */
  gone: boolean;
  showCluster: boolean;
  rule?: RuleId;
  printed: PrinterColumn[];
}

export const ResourceRow = memo(function ResourceRow({
  resource,
  gone,
  showCluster,
  rule,
  printed,
}: Props): ReactNode {
  const finding = gone ? undefined : findingToShow(resource, rule);
  const { id, name, kind, namespace, cluster } = resource;

  return (
    <div
      className={clsx(
        'relative grid h-full grid-cols-[auto_minmax(0,1fr)_6.5rem] content-center items-center hover:bg-canvas max-lg:gap-x-2',
        COLUMNS,
      )}
    >
      <RowLink
        href={resourcePath(id)}
        aria-label={name}
        title={`${kind} ${qualifiedName(resource)}\n${finding?.summary ?? resource.claim.text}`}
        className="min-w-0 font-medium max-lg:col-span-2"
      >
        <LongName>{name}</LongName>
      </RowLink>
      <span
        className={clsx(
          'truncate text-muted max-lg:row-start-2 max-lg:max-w-32 max-lg:text-xs',
          printed.length > 0 && 'lg:hidden',
        )}
      >
        {kind}
      </span>
      {printed.map((column) => (
        <Cell key={column.name} resource={resource} column={column} />
      ))}
      <span className="truncate text-muted max-lg:row-start-2 max-lg:text-xs">
        <span className="truncate lg:block lg:leading-4.5">{namespace}</span>{' '}
        {showCluster && (
          <span className="truncate text-faint lg:block lg:text-2xs">on {cluster}</span>
        )}
      </span>
      <span className="flex max-lg:col-start-3 max-lg:row-start-1 max-lg:justify-end">
        {!gone && <ResourceState resource={resource} plain />}
      </span>
      <span className="flex min-w-0 items-center gap-2 max-lg:col-span-3 max-lg:row-start-3 max-lg:mt-1 max-lg:h-9 max-lg:text-xs">
        {gone ? (
          <Badge>Moved or left the list</Badge>
        ) : (
          <Remark resource={resource} finding={finding} />
        )}
      </span>
      <span className="max-lg:row-start-2">
        {!gone && <RecentTimeline resource={resource} finding={finding} />}
      </span>
      <Age
        at={resource.changedAt}
        source={resource.source}
        className="text-right text-xs text-faint max-lg:hidden"
      />
    </div>
  );
});
