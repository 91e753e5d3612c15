// Commits for ever on one thread. The other prints what a reader has seen, as the API would show it.
import { writeSync } from 'node:fs';
import { isMainThread, Worker } from 'node:worker_threads';
import { lockDataDir } from '@/server/store/database/file-lock';
import { openStore } from '@/server/store/open-store';
import { EVERYTHING } from '@/server/store/scope';
import { sampleBatch } from '@/server/store/testing/batches';
import { RESOURCES, versionOf } from './kill-check';
import { firstSight, statusUpdate } from './load';

const dataDir = process.argv[2] ?? '';
if (isMainThread) lockDataDir(dataDir);
const store = await openStore({ dataDir });
const versionAtStart = await versionOf(store, 0);
if (isMainThread) new Worker(new URL(import.meta.url), { argv: [dataDir] });

async function keepCommitting(): Promise<never> {
  const writer = await store.openSource({ key: 'load', cluster: 'load', type: 'cluster' });
  if (!writer) throw new Error('The source is still locked by a process that was killed');
  const [recalled] = await writer.recall();
  for (let version = Number(recalled?.resourceVersion ?? -1) + 1; ; version++) {
    const changes = Array.from({ length: RESOURCES }, (_, index) =>
      version === 0 ? firstSight(index) : statusUpdate(index, version),
    );
    await writer.commit(sampleBatch(changes));
  }
}

async function tellWhatIsRead(sequence: number): Promise<void> {
  const version = await versionOf(store, 0);
  const { total } = await store.inbox(EVERYTHING, { limit: 1 });
  // The first line sets off the kill, so it waits until this process is committing.
  if (version !== versionAtStart) writeSync(1, `${JSON.stringify({ sequence, version, total })}\n`);
}

if (isMainThread) store.onCommit((sequence) => void tellWhatIsRead(sequence));
else await keepCommitting();
