// What `serve`, `open` and `mcp` share: a web server that runs until it is stopped, and its store.
import path from 'node:path';
import envPaths from 'env-paths';
import type { AuthConfig } from '@/server/config/auth-config';
import { createLog } from '@/server/common/log';
import { createScratchFolder } from '@/server/common/scratch-folder';
import type { ListenFlags, ServeFlags } from '@/server/config/flags';
import { lockDataDir } from '@/server/store/database/file-lock';
import { openStore } from '@/server/store/open-store';
import type { Store, StoreLocation } from '@/server/store/store';
import { Service } from '@/server/web/service';

/** Serves until a signal or a failure. */
export async function runService(
  flags: ListenFlags,
  auth: AuthConfig | undefined,
  start: (service: Service) => Promise<void>,
): Promise<void> {
  const service = new Service(flags, auth, createLog(flags));
  try {
    await service.run(() => start(service));
    service.log.info('stopped');
  } finally {
    // Next.js leaves timers behind. The delay lets main.ts set the exit code of a failure first.
    setImmediate(() => process.exit());
  }
}

export async function openStoreFor(service: Service, location: StoreLocation): Promise<Store> {
  if ('dataDir' in location) service.onStop(lockDataDir(location.dataDir));
  const store = await openStore(location);
  service.onStop(() => store.close());
  return store;
}

export function historyLocation({
  databaseUrl,
  dataDir,
}: Pick<ServeFlags, 'databaseUrl' | 'dataDir'>): StoreLocation {
  if (databaseUrl) return { databaseUrl };
  return { dataDir: dataDir ?? envPaths('crosscheck', { suffix: '' }).data };
}

/** The demo and captures are stored apart, so that they never mix with real history. */
export function separateLocation(
  dataDir: string | undefined,
  use: 'demo' | 'captures',
): StoreLocation {
  return { dataDir: dataDir ? path.join(dataDir, use) : createScratchFolder() };
}
