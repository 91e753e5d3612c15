/** In bytes, for everyone's snapshots together. */
export const SNAPSHOT_QUOTA = 512 * 2 ** 20;
