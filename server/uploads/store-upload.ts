import { randomUUID } from 'node:crypto';
import { formatBytes } from '@/lib/text/bytes';
import { resolveConfig } from '@/server/config/config';
import type { Batch } from '@/server/engine/batch';
import { commitCapture } from '@/server/sources/capture/commit-capture';
import { judgeCapture } from '@/server/sources/capture/judge-capture';
import { createPatch } from '@/server/store/history/patch';
import type { SourceWriter, Store } from '@/server/store/store';
import type { UploadJob, UploadMessage, UploadOutcome } from './messages';
import { bytesUploaded, isWithinAllowance } from './quota';

/** Keeps a filter, a mute or a link by cluster from mixing an upload with its live namesake. */
const NAME_SUFFIX = ' (upload)';

/** Near enough to what the database will hold, where a revision is a patch to the next. */
function storedBytes(batches: Batch[]): number {
  let bytes = 0;
  for (const { resources, ...rest } of batches) {
    bytes += JSON.stringify(rest).length;
    for (const { revisions, ...change } of resources) {
      const patches = revisions.map(({ body }, at) => createPatch(revisions[at + 1]?.body, body));
      bytes += JSON.stringify([change, patches]).length;
    }
  }
  return bytes;
}

/** Judges with the server's own profiles and rules, and stores each cluster as a new source. */
export async function storeUpload(
  store: Store,
  { name, owner, flags, limits }: UploadJob,
  stream: AsyncIterable<Uint8Array>,
  tell: (message: UploadMessage) => Promise<void>,
): Promise<UploadOutcome> {
  const { settings } = await resolveConfig(flags);
  const capture = await judgeCapture([{ name, stream }], { settings, keySalt: randomUUID() });
  const clusters = [...capture.clusters, ...capture.restored];
  if (clusters.every(({ batches }) => batches.every(({ resources }) => resources.length === 0))) {
    const why = `${name} holds no custom resource, so there is nothing to check. It may be cut short.`;
    return { type: 'refused', status: 400, why };
  }
  // The clusters of one upload share the start of their keys, by which a filter selects them all.
  const keyAt = (index: number): string =>
    `${clusters[0]?.identity.key}${clusters.length > 1 ? `.${index + 1}` : ''}`;
  const keys = clusters.map((_, index) => keyAt(index));
  await tell({ type: 'storing', keys });

  const opened: [SourceWriter, Batch[]][] = [];
  let needed = 0;
  for (const [index, { identity, batches }] of clusters.entries()) {
    const cluster = identity.cluster.replace(NAME_SUFFIX, '') + NAME_SUFFIX;
    const bytes = storedBytes(batches);
    const writer = await store.openSource(
      { ...identity, key: keyAt(index), cluster },
      { owner, bytes },
    );
    if (!writer) throw new Error(`The new source ${identity.key} has a writer`);
    opened.push([writer, batches]);
    needed += bytes;
  }
  // Counted once its own bytes are booked, so that two uploads cannot both take the last room.
  const others = (await bytesUploaded(store)) - needed;
  if (others + needed > limits.quota && !(await isWithinAllowance(store, owner, limits.quota))) {
    const why =
      `${name} needs ${formatBytes(needed)}, and ${formatBytes(others)} of the ` +
      `${formatBytes(limits.quota)} for uploads is taken. Remove an upload, or raise --upload-quota.`;
    return { type: 'refused', status: 413, why };
  }
  for (const [writer, batches] of opened) await commitCapture(writer, batches);
  return { type: 'stored', keys };
}
