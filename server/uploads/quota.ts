import { EVERYTHING } from '@/server/store/scope';
import type { StoreReader } from '@/server/store/store';

/** By everyone. */
export async function bytesUploaded(store: StoreReader): Promise<number> {
  const sources = await store.sources(EVERYTHING);
  return sources.reduce((bytes, { upload }) => bytes + (upload?.bytes ?? 0), 0);
}
