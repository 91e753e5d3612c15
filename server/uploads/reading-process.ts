import { fork } from 'node:child_process';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { MIB } from '@/lib/capture/limits';
import { formatBytes } from '@/lib/text/bytes';
import { redactText } from '@/lib/redaction/redact-text';
import { packageRoot } from '@/server/common/package-root';
import type { Refusal, UploadJob, UploadMessage, UploadOutcome } from './messages';

const KEPT_OF_STDERR = 8000;
const OUT_OF_MEMORY = /out of memory|Fatal javascript OOM/i;

export interface Reading {
  /** The sources that it has begun to store. */
  keys: string[];
  /** An error is a fault of ours. */
  outcome: UploadOutcome | Error;
}

export const INTERRUPTED: Refusal = { type: 'refused', status: 400, why: 'The upload broke off.' };

export function tooLarge(name: string, maxSize: number): Refusal {
  const why =
    `${name} is larger than the ${formatBytes(maxSize)} that an upload may be. ` +
    'Use crosscheck open, or raise --upload-max-size.';
  return { type: 'refused', status: 413, why };
}

export function tooHungry({ name, limits }: UploadJob): Refusal {
  const why =
    `Reading ${name} takes more than the ${formatBytes(limits.memory)} of memory that an upload ` +
    'may use. Use crosscheck open, or raise --upload-memory.';
  return { type: 'refused', status: 413, why };
}

function causeOfDeath(job: UploadJob, stderr: string): Refusal | Error {
  if (OUT_OF_MEMORY.test(stderr)) return tooHungry(job);
  return new Error(`The process that read an upload ended early: ${redactText(stderr)}`);
}

/**
 * A process rather than a thread, because a thread that runs out of memory can take the server with
 * it. The file is piped to it, so that the Secrets in a bundle never reach our disk.
 */
export async function readInProcess(
  job: UploadJob,
  body: AsyncIterable<Uint8Array>,
  signal: AbortSignal,
): Promise<Reading> {
  const child = fork(path.join(packageRoot, 'dist/upload.js'), {
    execArgv: [`--max-old-space-size=${Math.ceil(job.limits.memory / MIB)}`],
    stdio: ['pipe', 'ignore', 'pipe', 'ipc'],
  });
  let keys: string[] = [];
  let outcome: Reading['outcome'] | undefined;
  let stderr = '';
  const giveUp = (why: Reading['outcome']): void => {
    outcome ??= why;
    child.kill('SIGKILL');
  };
  const interrupt = (): void => giveUp(INTERRUPTED);

  async function* withinLimit(): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    try {
      for await (const chunk of body) {
        bytes += chunk.length;
        if (bytes > job.limits.maxSize) return giveUp(tooLarge(job.name, job.limits.maxSize));
        yield chunk;
      }
    } catch {
      interrupt();
    }
  }

  const closed = new Promise((resolve) => child.once('close', resolve));
  child.on('error', giveUp).on('message', (message: UploadMessage) => {
    if (message.type === 'storing') keys = message.keys;
    else outcome ??= message;
  });
  (child.stderr as Readable).setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(0, KEPT_OF_STDERR);
  });
  signal.addEventListener('abort', interrupt);
  // A write fails only where the process has ended, and then its end tells why.
  child.send(job, () => undefined);
  pipeline(withinLimit, child.stdin as Writable).catch(() => undefined);
  await closed;
  signal.removeEventListener('abort', interrupt);
  return { keys, outcome: outcome ?? causeOfDeath(job, stderr) };
}
