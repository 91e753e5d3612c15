'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { useController, useSource } from '@/components/api/queries';
import { ResourceTable } from '@/components/resources/resource-table';
import { Badge } from '@/components/ui/badge';
import { OutsideLinks } from '@/components/ui/outside-links';
import { PageHeader, Panel } from '@/components/ui/panel';
import { Loaded } from '@/components/ui/states';
import { Age, Timestamp } from '@/components/ui/time';
import type { ControllerDetail } from '@/lib/api/overview';
import { resourcesPath } from '@/lib/dashboard/links';
import { HOUR } from '@/lib/model/time';
import { counted, formatCount } from '@/lib/text/wording';
import { HealthBadge, LogsBadge } from './controller-badges';

interface ListPanelProps<Item> {
  title: string;
  items: Item[];
  /** What to say when there are none. */
  empty: string;
  children: (item: Item) => ReactNode;
}

function ListPanel<Item>({ title, items, empty, children }: ListPanelProps<Item>): ReactNode {
  return (
    <Panel title={title} note={items.length > 0 && formatCount(items.length)}>
      {items.length === 0 ? (
        <p className="px-4 py-3 text-faint">{empty}</p>
      ) : (
        <ul
          tabIndex={0}
          aria-label={title}
          className="max-h-80 divide-y overflow-y-auto -outline-offset-2"
        >
          {items.map((item, index) => (
            <li key={index} className="px-4 py-2 wrap-anywhere">
              {children(item)}
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}

const SPREAD = 'flex items-start justify-between gap-3';
const QUIET = 'text-xs text-faint';

function KindsPanel({ kinds, cluster }: ControllerDetail): ReactNode {
  return (
    <ListPanel
      title="Kinds it maintains"
      items={kinds}
      empty="It is not known to maintain any kind."
    >
      {({ group, kind, why }) => (
        <>
          <Link
            href={resourcesPath({ cluster, group, kind })}
            prefetch={false}
            className="link font-medium"
          >
            {kind}
          </Link>
          <p className={QUIET}>{why}</p>
        </>
      )}
    </ListPanel>
  );
}

function PodsPanel({ pods, source }: ControllerDetail): ReactNode {
  return (
    <ListPanel title="Pods" items={pods} empty="No pod was found.">
      {({ name, ready, restarts, image, startedAt }) => (
        <>
          <div className={SPREAD}>
            <span className="font-medium">{name}</span>
            <Badge colour={ready ? 'good' : 'bad'} plain={ready}>
              {ready ? 'Ready' : 'Not ready'}
            </Badge>
          </div>
          <p className={`${QUIET} font-mono`}>{image}</p>
          <p className={QUIET}>
            {counted(restarts, 'restart')}
            {startedAt && (
              <>
                {' '}
                · started <Age at={startedAt} source={source} ago />
              </>
            )}
          </p>
        </>
      )}
    </ListPanel>
  );
}

function LogsPanel({ logs }: ControllerDetail): ReactNode {
  return (
    <ListPanel
      title="Logs"
      items={logs}
      empty="None is read, so statuses are not checked against them."
    >
      {(log) => (
        <>
          <div className={SPREAD}>
            <span className="font-mono text-xs leading-5">{log.origin}</span>
            <LogsBadge logs={[log]} />
          </div>
          <p className={QUIET}>
            {log.why} {log.dropped > 0 && `${counted(log.dropped, 'line')} dropped.`}
          </p>
        </>
      )}
    </ListPanel>
  );
}

const HAPPENINGS = {
  restart: { label: 'Restart', colour: 'warn' },
  image: { label: 'New image', colour: 'busy' },
  scale: { label: 'Scaled', colour: 'busy' },
  permissions: { label: 'Permissions', colour: 'busy' },
} as const;

function HappeningsPanel({ happenings }: ControllerDetail): ReactNode {
  const latestFirst = happenings.toSorted((a, b) => Date.parse(b.at) - Date.parse(a.at));
  return (
    <ListPanel title="Restarts and changes" items={latestFirst} empty="None was seen.">
      {({ type, at, text, isFirst }) => (
        <>
          <div className={SPREAD}>
            <Badge colour={isFirst ? 'neutral' : HAPPENINGS[type].colour}>
              {isFirst ? 'First image seen' : HAPPENINGS[type].label}
            </Badge>
            <Timestamp at={at} className={QUIET} />
          </div>
          <p className="mt-1">{text}</p>
        </>
      )}
    </ListPanel>
  );
}

function ErrorsPanel({ errors }: ControllerDetail): ReactNode {
  return (
    <ListPanel title="Errors that name no resource" items={errors} empty="None was seen.">
      {({ text, count, lastAt, origin }) => (
        <>
          <p className="font-mono text-xs whitespace-pre-wrap">{text}</p>
          <p className={`${QUIET} mt-0.5`}>
            <Timestamp at={lastAt} /> · {counted(count, 'time')} · {origin}
          </p>
        </>
      )}
    </ListPanel>
  );
}

function Links({ source, workload, ...controller }: ControllerDetail): ReactNode {
  const now = useSource(source)?.now;
  if (!now) return null;
  const range = { from: Date.parse(now) - HOUR, to: Date.parse(now) };
  const subject = { ...controller, kind: workload };
  return (
    <OutsideLinks type="controller" subject={subject} range={range} label="Open the last hour in" />
  );
}

function Details(controller: ControllerDetail): ReactNode {
  const { id, name, namespace, workload, cluster, health, why } = controller;
  return (
    <>
      <PageHeader title={name} actions={<Links {...controller} />}>
        <span className="mr-2">
          <HealthBadge health={health} />
        </span>
        Controller · {workload} {namespace && `in ${namespace}`} on {cluster}
        {why && <p className={health === 'down' ? 'font-medium text-bad' : undefined}>{why}</p>}
      </PageHeader>
      <div className="mb-4 grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
        <div className="grid min-w-0 gap-4">
          <ErrorsPanel {...controller} />
          <HappeningsPanel {...controller} />
        </div>
        <div className="grid min-w-0 gap-4">
          <PodsPanel {...controller} />
          <LogsPanel {...controller} />
          <KindsPanel {...controller} />
        </div>
      </div>
      <ResourceTable filter={{ controller: id }} />
    </>
  );
}

export function ControllerView({ id }: { id: string }): ReactNode {
  return <Loaded query={useController(id)}>{(controller) => <Details {...controller} />}</Loaded>;
}
