import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type Sqlite from 'better-sqlite3';

/** Text rather than a file, so that it runs the same from source and from the bundle. */
const THREAD = `
  const { parentPort, workerData } = require('node:worker_threads');
  const Sqlite = require(workerData.driver);
  parentPort.on('message', () => {
    const file = new Sqlite(workerData.path, { fileMustExist: true });
    try {
      file.pragma('wal_checkpoint(passive)');
    } finally {
      file.close();
    }
    parentPort.postMessage('done');
  });`;

interface LogState {
  log: number;
  checkpointed: number;
}

/**
 * Copies the write-ahead log into the database on a thread of its own. That is mostly waiting for
 * the disk, and the writer can judge its next batch meanwhile.
 */
export class Checkpointer {
  /** A write that waits for this finds the log copied, and so can start it over. */
  idle: Promise<void> = Promise.resolve();
  private thread?: Worker;
  private finish?: () => void;

  constructor(
    private readonly file: Sqlite.Database,
    private readonly dueAtPages: number,
  ) {}

  /** Call it outside a transaction. */
  startIfDue(): void {
    if (this.finish) return;
    const [state] = this.file.pragma('wal_checkpoint(noop)') as LogState[];
    if (!state || state.log - state.checkpointed < this.dueAtPages) return;
    // First, so that no write waits for a thread that could not be started.
    this.thread ??= this.startThread();
    this.idle = new Promise((resolve) => (this.finish = resolve));
    this.thread.ref();
    this.thread.postMessage('checkpoint');
  }

  async stop(): Promise<void> {
    await this.idle;
    await this.thread?.terminate();
  }

  /** A failure loses nothing: the log grows until SQLite copies it by itself. */
  private startThread(): Worker {
    const driver = createRequire(import.meta.url).resolve('better-sqlite3');
    const workerData = { driver, path: this.file.name };
    return new Worker(THREAD, { eval: true, workerData, execArgv: [] })
      .on('message', () => this.settle())
      .on('error', () => undefined)
      .once('exit', () => {
        this.thread = undefined;
        this.settle();
      });
  }

  private settle(): void {
    this.thread?.unref();
    this.finish?.();
    this.finish = undefined;
  }
}
