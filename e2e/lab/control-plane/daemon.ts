import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { until } from './until';

const START_LIMIT = 180_000;
const running = new Set<ChildProcess>();

process.once('exit', () => running.forEach((child) => child.kill('SIGKILL')));

/** A server that a test runs. Its output goes to a file in `folder`, and it dies with the test. */
export class Daemon {
  private readonly child: ChildProcess;
  private readonly logFile: string;

  constructor(
    private readonly program: string,
    args: string[],
    folder: string,
  ) {
    this.logFile = path.join(folder, `${path.basename(program)}.log`);
    const log = fs.openSync(this.logFile, 'a');
    this.child = spawn(program, args, { stdio: ['ignore', log, log] });
    fs.closeSync(log);
    running.add(this.child);
    this.child.once('exit', () => running.delete(this.child));
  }

  /** Fails at once, with the end of its output, if the server exits instead. */
  async ready(probe: () => Promise<unknown>): Promise<void> {
    await until(this.program, () => !running.has(this.child) || probe(), START_LIMIT);
    if (running.has(this.child)) return;
    const output = fs.readFileSync(this.logFile, 'utf8').slice(-2000);
    throw new Error(`${this.program} exited:\n${output}`);
  }

  async kill(): Promise<void> {
    if (!running.has(this.child)) return;
    this.child.kill('SIGKILL');
    await once(this.child, 'exit');
  }
}
