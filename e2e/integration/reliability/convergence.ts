import { deepStrictEqual } from 'node:assert';
import type { TestApi, TestKind } from '../../lab/control-plane/test-api';
import { until } from '../../lab/control-plane/until';
import type { CrosscheckProcess } from '../../lab/crosscheck-process';
import type { Source } from '@/lib/api/overview';
import type { ResourceList } from '@/lib/api/resource';
import type { KubeObject } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import { SECRET } from './widget-operator';

function describe(name: string, uid: string | undefined, state: string, lies: boolean): string {
  return `${name} ${uid} ${state}${lies ? ' without its Secret' : ''}`;
}

function isReady({ status }: KubeObject): boolean {
  return (status as { conditions: { status: string }[] }).conditions[0]?.status === 'True';
}

async function inCluster(api: TestApi, widgets: TestKind): Promise<string[]> {
  const secrets = new Set((await api.list(SECRET, 'default')).map(({ metadata }) => metadata.name));
  return (await api.list(widgets)).map((widget) => {
    const { name, uid } = widget.metadata;
    const ready = isReady(widget);
    return describe(name, uid, ready ? 'ready' : 'failed', ready && !secrets.has(name));
  });
}

async function shown(crosscheck: CrosscheckProcess, { group }: TestKind): Promise<string[]> {
  const { resources } = await crosscheck.get<ResourceList>(`resources?group=${group}&limit=1000`);
  return resources.map(({ name, uid, reported, findings }) => {
    const lies = findings.some(({ rule }) => rule === 'missing-reference');
    return describe(name, uid, reported, lies);
  });
}

/** Waits until the source is live, and shows the cluster's Widgets, states and missing Secrets. */
export async function untilConverged(
  crosscheck: CrosscheckProcess,
  api: TestApi,
  widgets: TestKind,
): Promise<void> {
  const truth = (await inCluster(api, widgets)).sort();
  const agrees = async (): Promise<boolean> => {
    deepStrictEqual((await shown(crosscheck, widgets)).sort(), truth);
    const { sources } = await crosscheck.get<{ sources: Source[] }>('sources');
    return sources.every(({ state }) => state === 'live');
  };
  await until('Crosscheck to agree with the cluster', agrees, 2 * MINUTE);
}
