import { startAlerts } from '@/server/alerts/start-alerts';
import { startCollector } from '@/server/collector/collector-thread';
import type { CollectorPlan } from '@/server/collector/messages';
import { resolveConfig } from '@/server/config/config';
import type { Config } from '@/server/config/config';
import type { ServeFlags } from '@/server/config/flags';
import { metricsPage } from '@/server/metrics/metrics-page';
import { hasKubeconfig } from '@/server/sources/cluster/cluster-sources';
import { EVERYTHING } from '@/server/store/scope';
import type { Store } from '@/server/store/store';
import { MINUTE } from '@/lib/model/time';
import { messageOf, UserError } from '@/server/common/user-error';
import { Dashboard } from '@/server/web/dashboard';
import type { Service } from '@/server/web/service';
import { historyLocation, openStoreFor, runService, separateLocation } from './run-service';

const NO_KUBECONFIG =
  'No kubeconfig was found, so this is the demo. To watch a cluster, set KUBECONFIG or pass --kubeconfig.';

export async function serve(flags: ServeFlags): Promise<void> {
  if (flags.role !== 'all' && (!flags.databaseUrl || flags.demo)) {
    throw new UserError(`--role ${flags.role} needs --database-url, and cannot play the demo`);
  }
  const config = await resolveConfig(flags);
  await runService(flags, config.auth, (service) => showClusters(service, flags, config));
}

/** With a team's database, a missing kubeconfig is an error, and the demo does not play. */
function hasNothingToWatch(flags: ServeFlags, { cluster }: Config): boolean {
  return !flags.databaseUrl && !hasKubeconfig(cluster);
}

export async function showClusters(
  service: Service,
  flags: ServeFlags,
  config: Config,
): Promise<void> {
  const notice = !flags.demo && hasNothingToWatch(flags, config) ? NO_KUBECONFIG : null;
  const demo = flags.demo === true || notice !== null;
  const location = demo ? separateLocation(flags.dataDir, 'demo') : historyLocation(flags);
  const store = await openStoreFor(service, location);
  if (demo) await forgetSources(store);
  const plan = { flags, location, demo };
  const guard = {
    ...config.metrics,
    hasSignIn: config.auth !== undefined,
    configFile: flags.config,
  };

  if (flags.role === 'collector') {
    service.serveOnlyProbes();
    service.metrics = metricsPage({ deliveries: [] }, guard);
    const clusters = await collectInto(service, plan);
    return service.log.info(
      { url: service.url },
      `Crosscheck is collecting ${clusters.join(', ')}`,
    );
  }

  await keepMutes(service, store, config);
  // Web processes send the alerts, so that one can still be sent when a collector has died.
  const deliveries = demo ? [] : startAlerts(service, store.alerts, config.receivers, flags);
  service.metrics = metricsPage({ store, deliveries }, guard);
  const uploads = { flags, location, limits: config.uploads };
  const dashboard = new Dashboard(
    service,
    store,
    { mode: demo ? 'demo' : 'live', notice, links: config.links },
    uploads,
  );
  const collecting = flags.role === 'all' ? collectInto(service, plan, dashboard) : undefined;
  const [clusters] = await Promise.all([collecting, dashboard.load()]);
  if (!clusters) service.isReady = true;
  if (notice) service.log.warn(notice);
  const subject = demo ? 'the demo' : (clusters?.join(', ') ?? 'the shared database');
  service.log.info({ url: service.url }, `Crosscheck is showing ${subject} at ${service.url}`);
}

async function keepMutes(service: Service, store: Store, { mutes }: Config): Promise<void> {
  await store.setConfigMutes(mutes);
  const renewal = setInterval(() => {
    store
      .setConfigMutes(mutes)
      .catch((error) =>
        service.log.warn(`the config file's mutes were not renewed: ${messageOf(error)}`),
      );
  }, MINUTE);
  service.onStop(() => clearInterval(renewal));
}

/** The demo replays its history at each start, so what the last start stored is removed first. */
async function forgetSources(store: Store): Promise<void> {
  for (const { key } of await store.sources(EVERYTHING)) await store.removeSource(EVERYTHING, key);
}

/** Resolves with the clusters' names, once the kubeconfig has proved usable. */
function collectInto(
  service: Service,
  plan: CollectorPlan,
  dashboard?: Dashboard,
): Promise<string[]> {
  return new Promise((started) => {
    const stop = startCollector(plan, {
      started,
      ready: () => (service.isReady = true),
      trouble: (source, trouble) => dashboard?.health.setTrouble(source, trouble),
      died: (error) => service.fail(error),
    });
    service.onStop(stop);
  });
}
