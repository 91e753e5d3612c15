import { spawn } from 'node:child_process';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { until } from './control-plane/until';
import { packageRoot } from '@/server/common/package-root';

export interface LaunchOptions {
  env?: Record<string, string>;
  /** The program and its first arguments. Default: this checkout's build. */
  command?: string[];
}

const BUILT = [process.execPath, path.join(packageRoot, 'bin/crosscheck.js')];
/** What could lead a test to the developer's own cluster or history. */
const NOT_INHERITED = /^(CROSSCHECK_|KUBECONFIG$|KUBERNETES_|XDG_)/;

/** A `crosscheck` process with an empty home folder and, unless told otherwise, a free port. */
export class CrosscheckProcess {
  readonly home = mkdtempSync(path.join(tmpdir(), 'crosscheck-home-'));
  /** Its exit code, or null after a signal that it did not handle. */
  readonly exited: Promise<number | null>;
  stdout = '';
  stderr = '';
  /** With the sub-path, and no slash at its end. Known once it is serving. */
  url = '';
  private readonly child: ChildProcessWithoutNullStreams;
  private hasExited = false;

  constructor(args: string[], { env, command = BUILT }: LaunchOptions = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
    const [program = '', ...firstArgs] = command;
    this.child = spawn(program, [...firstArgs, ...args], {
      cwd: this.home,
      env: {
        ...Object.fromEntries(inherited),
        NODE_ENV: 'production',
        HOME: this.home,
        CROSSCHECK_PORT: '0',
        ...env,
      },
    });
    this.child.stdout.setEncoding('utf8').on('data', (text: string) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => (this.stderr += text));
    this.child.on('error', (error) => (this.stderr += error.message));
    this.exited = new Promise((resolve) => {
      this.child.on('close', (code) => {
        this.hasExited = true;
        resolve(code);
      });
    });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  async serving(): Promise<void> {
    const loggedUrl = (): string | undefined => /"url":"([^"]+)"/.exec(this.stdout)?.[1];
    await this.waitFor('serve', loggedUrl);
    this.url = loggedUrl() ?? '';
  }

  /** Everything has been judged once. */
  async ready(): Promise<void> {
    await this.waitFor('be ready', async () => (await fetch(`${this.url}/readyz`)).ok);
  }

  /** The JSON at a path under /api/v1. Throws on an error. */
  async get<T>(apiPath: string): Promise<T> {
    const response = await fetch(`${this.url}/api/v1/${apiPath}`);
    if (!response.ok) throw new Error(`GET ${apiPath}: ${await response.text()}`);
    return (await response.json()) as T;
  }

  /** Changes something, as the dashboard does. */
  send(method: string, apiPath: string, body?: unknown): Promise<Response> {
    const headers = { 'x-crosscheck': '1', 'content-type': 'application/json' };
    return fetch(`${this.url}/api/v1/${apiPath}`, { method, headers, body: JSON.stringify(body) });
  }

  signal(signal: NodeJS.Signals): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }

  /** Ends it, and removes its home folder. */
  async stop(): Promise<void> {
    await this.signal('SIGTERM');
    rmSync(this.home, { recursive: true, force: true });
  }

  private async waitFor(what: string, probe: () => unknown): Promise<void> {
    await until(`crosscheck to ${what}`, () => this.hasExited || probe(), 120_000).catch(
      (cause: unknown) => Promise.reject(new Error(this.stdout + this.stderr, { cause })),
    );
    if (this.hasExited) throw new Error(`crosscheck exited:\n${this.stdout}${this.stderr}`);
  }
}

/** Starts the built `crosscheck`, and waits until it serves. Call `ready` to wait for verdicts. */
export async function startCrosscheck(
  args: string[],
  options?: LaunchOptions,
): Promise<CrosscheckProcess> {
  const crosscheck = new CrosscheckProcess(args, options);
  try {
    await crosscheck.serving();
    return crosscheck;
  } catch (error) {
    await crosscheck.stop();
    throw error;
  }
}
