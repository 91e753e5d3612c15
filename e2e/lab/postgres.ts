import { execFile, spawn, spawnSync } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { findProgram } from './control-plane/find-program';
import { freePort, LOOPBACK } from './control-plane/ports';
import { until } from './control-plane/until';

const NOBODY = 65534;
/** PostgreSQL refuses to run as root. */
const ACCOUNT = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;

/** The folder of the programs, copied if it lies where only root can reach it. */
async function reachablePrograms(folder: string): Promise<string> {
  const bin = path.dirname(fs.realpathSync(await findProgram('postgres')));
  const tried = spawnSync(path.join(bin, 'postgres'), ['--version'], { ...ACCOUNT, cwd: folder });
  if (tried.status === 0) return bin;
  const copy = path.join(folder, 'programs');
  fs.cpSync(path.dirname(bin), copy, { recursive: true, verbatimSymlinks: true });
  return path.join(copy, 'bin');
}

/** A real PostgreSQL server on a free port of the loopback address. */
export class TestPostgres {
  private child?: ChildProcess;
  private databases = 0;
  private readonly killOnExit = (): void => void this.child?.kill('SIGQUIT');

  constructor(
    private readonly bin: string,
    private readonly folder: string,
    private readonly port: number,
  ) {
    process.once('exit', this.killOnExit);
  }

  /** Returns the URL of a new, empty database. */
  async createDatabase(): Promise<string> {
    const name = `test_${++this.databases}`;
    await this.query(this.urlOf('postgres'), `create database ${name}`);
    return this.urlOf(name);
  }

  async query(url: string, statement: string): Promise<unknown[]> {
    const client = new pg.Client(url);
    await client.connect();
    try {
      return (await client.query<Record<string, unknown>>(statement)).rows;
    } finally {
      await client.end();
    }
  }

  async start(): Promise<void> {
    const args = ['-D', 'data', '-h', LOOPBACK, '-p', String(this.port), '-k', '', '-F'];
    const options = { ...ACCOUNT, cwd: this.folder, stdio: 'ignore' } as const;
    this.child = spawn(path.join(this.bin, 'postgres'), args, options);
    await until('PostgreSQL', () => this.query(this.urlOf('postgres'), 'select 1'));
  }

  /** Stops it as a crash would, and keeps its data. */
  async interrupt(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    if (child?.kill('SIGQUIT')) await once(child, 'exit');
  }

  async restart(): Promise<void> {
    await this.interrupt();
    await this.start();
  }

  async stop(): Promise<void> {
    process.off('exit', this.killOnExit);
    await this.interrupt();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  private urlOf(database: string): string {
    return `postgres://crosscheck@${LOOPBACK}:${this.port}/${database}`;
  }
}

export async function startPostgres(): Promise<TestPostgres> {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'crosscheck-postgres-'));
  if (ACCOUNT) fs.chownSync(folder, ACCOUNT.uid, ACCOUNT.gid);
  const bin = await reachablePrograms(folder);
  const args = ['-D', 'data', '-U', 'crosscheck', '-A', 'trust', '-E', 'UTF8', '--locale=C', '-N'];
  await promisify(execFile)(path.join(bin, 'initdb'), args, { ...ACCOUNT, cwd: folder });
  const server = new TestPostgres(bin, folder, await freePort());
  await server.start();
  return server;
}
