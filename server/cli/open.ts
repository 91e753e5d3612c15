import { resolveConfig } from '@/server/config/config';
import type { Config } from '@/server/config/config';
import { commitCapture } from '@/server/sources/capture/commit-capture';
import { judgeCapture } from '@/server/sources/capture/judge-capture';
import type { JudgedCluster } from '@/server/sources/capture/judge-capture';
import { EVERYTHING } from '@/server/store/scope';
import type { Store } from '@/server/store/store';
import { UserError } from '@/server/common/user-error';
import { Dashboard } from '@/server/web/dashboard';
import type { Service } from '@/server/web/service';
import type { ClusterFlags, JudgingFlags, ListenFlags } from '@/server/config/flags';
import { inputsOf } from './judge-once';
import { openStoreFor, runService, separateLocation } from './run-service';
import type { AtFlag } from './options';

export type OpenFlags = AtFlag & ClusterFlags & JudgingFlags & ListenFlags;

/** Replaces any earlier judgement of the same capture. */
async function save(
  store: Store,
  { identity, batches }: Omit<JudgedCluster, 'engine'>,
): Promise<void> {
  await store.removeSource(EVERYTHING, identity.key);
  const writer = await store.openSource(identity);
  if (!writer) throw new UserError(`another process is saving ${identity.cluster}`);
  try {
    await commitCapture(writer, batches);
  } finally {
    await writer.close();
  }
}

export async function open(paths: string[], flags: OpenFlags): Promise<void> {
  const config = await resolveConfig(flags);
  await runService(flags, config.auth, (service) => showCapture(service, paths, flags, config));
}

export async function showCapture(
  service: Service,
  paths: string[],
  flags: OpenFlags,
  { settings, cluster, mutes, uploads, links }: Config,
): Promise<void> {
  const { at, localLogs } = flags;
  const location = separateLocation(flags.dataDir, 'captures');
  const store = await openStoreFor(service, location);
  await store.setConfigMutes(mutes);
  service.log.info('reading the capture');
  const capture = await judgeCapture(inputsOf(paths), { settings, cluster, at, localLogs });
  for (const warning of capture.warnings) service.log.warn(warning);
  const clusters = [...capture.clusters, ...capture.restored];
  for (const judged of clusters) await save(store, judged);

  service.isReady = true;
  const plan = { flags, location, limits: uploads };
  await new Dashboard(service, store, { mode: 'capture', notice: null, links }, plan).load();
  const names = clusters.map(({ identity }) => identity.cluster).join(', ');
  service.log.info({ url: service.url }, `Crosscheck is showing ${names} at ${service.url}`);
}
