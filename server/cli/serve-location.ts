import path from 'node:path';
import envPaths from 'env-paths';
import { createScratchFolder } from '@/server/common/scratch-folder';
import type { ServeFlags } from '@/server/config/flags';
import type { StoreLocation } from '@/server/store/store';

export function historyLocation({
  databaseUrl,
  dataDir,
}: Pick<ServeFlags, 'databaseUrl' | 'dataDir'>): StoreLocation {
  if (databaseUrl) return { databaseUrl };
  return { dataDir: dataDir ?? envPaths('crosscheck', { suffix: '' }).data };
}

/** For what must never mix with real history. */
export function separateLocation(
  dataDir: string | undefined,
  use: 'demo' | 'captures',
): StoreLocation {
  return { dataDir: dataDir ? path.join(dataDir, use) : createScratchFolder() };
}
