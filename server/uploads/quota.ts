import { EVERYTHING } from '@/server/store/scope';
import type { StoreReader } from '@/server/store/store';

/** The share of the quota that each user may keep, even when others have used all of it. */
const ALLOWANCE = 1 / 20;

/** By everyone, unless an owner is given. */
export async function bytesUploaded(store: StoreReader, owner?: string): Promise<number> {
  const uploads = (await store.sources(EVERYTHING)).flatMap(({ upload }) => upload ?? []);
  const counted = uploads.filter((upload) => owner === undefined || upload.owner === owner);
  return counted.reduce((bytes, upload) => bytes + upload.bytes, 0);
}

/** Without this, one user, or one who has left, could fill the quota for everyone. */
export async function isWithinAllowance(
  store: StoreReader,
  owner: string | null,
  quota: number,
): Promise<boolean> {
  return owner !== null && (await bytesUploaded(store, owner)) <= quota * ALLOWANCE;
}
