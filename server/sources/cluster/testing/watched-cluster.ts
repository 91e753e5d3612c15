import { onTestFinished } from 'vitest';
import type { ControlPlane } from '@/e2e/lab/control-plane/control-plane';
import { startFaultProxy } from '@/e2e/lab/control-plane/fault-proxy';
import type { FaultProxy, ProxiedRequest, ProxyOptions } from '@/e2e/lab/control-plane/fault-proxy';
import type { KubeconfigOptions } from '@/e2e/lab/control-plane/kubeconfig';
import { until } from '@/e2e/lab/control-plane/until';
import type { ClusterOptions } from '@/server/config/config';
import type { LiveSource } from '@/server/sources/source';
import { createClusterSources } from '../cluster-sources';
import type { Tuning } from '../tuning';
import { Mirror } from './mirror';

export const EVERYTHING: ClusterOptions = {
  contexts: [],
  clusterNames: [],
  namespaces: [],
  selection: { select: [], exclude: [] },
  logs: true,
};

/** Short waits, but long timeouts: a busy machine must not look like a fault. */
const QUICK: Partial<Tuning> = {
  firstBackoff: 20,
  longestBackoff: 400,
  longestProbeBackoff: 200,
  watchSettle: 150,
  forbiddenRetry: 100,
  forbiddenRetriesPerSecond: 50,
  discoveryInterval: 200,
  tickInterval: 50,
  logPollInterval: 100,
};

export interface Setup extends ProxyOptions {
  options?: Partial<ClusterOptions>;
  tuning?: Partial<Tuning>;
  kubeconfig?: KubeconfigOptions;
  /** Runs before the source starts. */
  prepare?(proxy: FaultProxy): unknown;
}

export interface WatchedCluster {
  source: LiveSource;
  mirror: Mirror;
  proxy: FaultProxy;
}

export function isListOf(plural: string): (request: ProxiedRequest) => boolean {
  return ({ path, isWatch }) => path.endsWith(`/${plural}`) && !isWatch;
}

export function isWatchOf(plural: string): (request: ProxiedRequest) => boolean {
  return ({ path, isWatch }) => path.endsWith(`/${plural}`) && isWatch;
}

/** Starts a source behind a fault proxy of its own. Both stop when the test ends. */
export async function startSource(
  cluster: ControlPlane,
  setup: Setup = {},
): Promise<WatchedCluster> {
  const proxy = await startFaultProxy(cluster, setup);
  onTestFinished(() => proxy.stop());
  await setup.prepare?.(proxy);
  const kubeconfig = cluster.kubeconfig({ server: proxy.url, ...setup.kubeconfig });
  const options = { ...EVERYTHING, kubeconfig, ...setup.options };
  const [source] = await createClusterSources(options, { ...QUICK, ...setup.tuning });
  if (!source) throw new Error('No source was made');
  onTestFinished(() => source.stop());
  const mirror = new Mirror();
  source.start((observations) => mirror.observe(observations));
  return { source, mirror, proxy };
}

/** As `startSource`, and returns once it is live and nothing is pending. */
export async function watchCluster(
  cluster: ControlPlane,
  setup: Setup = {},
): Promise<WatchedCluster> {
  const watched = await startSource(cluster, setup);
  const { mirror } = watched;
  await until('the source to be live', () => mirror.state === 'live');
  await until('every kind to be read', () =>
    mirror
      .all('coverage')
      .every(({ kind, namespace }) => mirror.coverage(kind, namespace) !== 'pending'),
  );
  return watched;
}
