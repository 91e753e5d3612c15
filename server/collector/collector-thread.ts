import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { packageRoot } from '@/server/common/package-root';
import { UserError } from '@/server/common/user-error';
import type { CollectorMessage, CollectorPlan, Trouble } from './messages';

export interface CollectorListener {
  started(clusters: string[]): void;
  ready(): void;
  trouble(source: string, trouble: Trouble | undefined): void;
  /** It ended without being told to. */
  died(error: unknown): void;
}

/** Collects and judges off the thread that serves pages. Returns how to stop it. */
export function startCollector(
  plan: CollectorPlan,
  listener: CollectorListener,
): () => Promise<void> {
  const worker = new Worker(path.join(packageRoot, 'dist/collector.js'), { workerData: plan });
  let isStopping = false;
  let cause: unknown = new Error('the collector ended by itself');

  worker.on('message', (message: CollectorMessage) => {
    if (message.type === 'started') listener.started(message.clusters);
    else if (message.type === 'ready') listener.ready();
    else if (message.type === 'trouble') listener.trouble(message.source, message.trouble);
    else cause = new UserError(message.why);
  });
  worker.on('error', (error) => (cause = error));
  const exited = new Promise<void>((resolve) => {
    worker.once('exit', () => {
      if (!isStopping) listener.died(cause);
      resolve();
    });
  });

  return () => {
    isStopping = true;
    worker.postMessage('stop');
    return exited;
  };
}
