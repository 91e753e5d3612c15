import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { ControlPlane } from '../lab/control-plane/control-plane';
import { startSeededCluster } from './load/seed';
import type { Figure } from './report';

export type Part = (bench: Bench) => AsyncIterable<Figure>;

/** What the parts of one run share. */
export class Bench {
  /** How many Widgets the shared cluster has. */
  readonly widgets: number;
  private seeded?: Promise<ControlPlane>;
  private readonly cleanups: (() => unknown)[] = [];

  constructor(
    private readonly scale: number,
    readonly runs: number,
  ) {
    this.widgets = this.scaled(20_000, 20);
  }

  scaled(full: number, least = 1): number {
    return Math.max(least, Math.round(full * this.scale));
  }

  cluster(): Promise<ControlPlane> {
    return (this.seeded ??= startSeededCluster(this.widgets));
  }

  async repeat<T>(run: () => Promise<T>): Promise<T[]> {
    const results: T[] = [];
    while (results.length < this.runs) results.push(await run());
    return results;
  }

  /** Called when the part ends, however it ends. The latest is called first. */
  defer(cleanup: () => unknown): void {
    this.cleanups.unshift(cleanup);
  }

  /** Removed when the part ends. */
  folder(): string {
    const folder = mkdtempSync(path.join(tmpdir(), 'crosscheck-bench-'));
    this.defer(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
  }

  async cleanUp(): Promise<void> {
    for (const cleanup of this.cleanups.splice(0)) {
      await Promise.resolve().then(cleanup).catch(console.error);
    }
  }

  async close(): Promise<void> {
    const cluster = await this.seeded?.catch(() => undefined);
    await cluster?.stop();
  }
}
