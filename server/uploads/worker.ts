// The entry point of the process that reads one upload. Its end frees its locks and connections.
import { once } from 'node:events';
import { OutOfMemory } from '@/server/sources/capture/memory';
import { openStore } from '@/server/store/open-store';
import { UserError } from '@/server/common/user-error';
import type { UploadJob, UploadMessage } from './messages';
import { tooHungry } from './reading-process';
import { storeUpload } from './store-upload';

const tell = (message: UploadMessage): Promise<void> =>
  new Promise((resolve) => process.send?.(message, () => resolve()));

process.once('disconnect', () => process.exit(1));
const [job] = (await once(process, 'message')) as [UploadJob];

try {
  await tell(await storeUpload(await openStore(job.location), job, process.stdin, tell));
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  await tell(
    error instanceof OutOfMemory
      ? tooHungry(job)
      : { type: 'refused', status: 400, why: error.message },
  );
}
process.exit();
