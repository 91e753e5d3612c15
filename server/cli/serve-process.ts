import type { AuthConfig } from '@/server/config/auth-config';
import { createLog } from '@/server/common/log';
import type { ListenFlags } from '@/server/config/flags';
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
    // Next.js leaves timers behind. By this turn the exit code of a failure has been set.
    setImmediate(() => process.exit());
  }
}

export async function openStoreFor(service: Service, location: StoreLocation): Promise<Store> {
  if ('dataDir' in location) service.onStop(lockDataDir(location.dataDir));
  const store = await openStore(location);
  service.onStop(() => store.close());
  return store;
}
