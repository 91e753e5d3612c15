'use client';

import type { ReactNode } from 'react';
import { useController, useSources } from '@/components/api/queries';
import { ResourceTable } from '@/components/resources/resource-table';
import { Loaded } from '@/components/ui/loaded';
import { OutsideLinks } from '@/components/ui/outside-links';
import { PageHeader } from '@/components/ui/page-header';
import type { ControllerDetail } from '@/lib/api/overview';
import { HOUR } from '@/lib/model/time';
import { HealthBadge } from './controller-badges';
import {
  ErrorsPanel,
  HappeningsPanel,
  KindsPanel,
  LogsPanel,
  PodsPanel,
} from './controller-panels';

function Links({ source, workload, ...controller }: ControllerDetail): ReactNode {
  const now = useSources().data?.find(({ key }) => key === source)?.now;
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
