import { freePort, LOOPBACK } from '../lab/control-plane/ports';
import { CrosscheckProcess } from '../lab/crosscheck-process';
import type { StoredResource } from '@/lib/api/resource';
import type { Bench } from './bench';
import { peakMebibytes, secondsSince, waitFor } from './measure';
import type { Run } from './measure';

interface ResourcePage {
  resources: StoredResource[];
  total: number;
}

/** The built Crosscheck, timed from the start of its process. */
export class Launch {
  readonly process: CrosscheckProcess;
  private readonly began = performance.now();
  private hasExited = false;

  constructor(args: string[], port: number) {
    this.process = new CrosscheckProcess([...args, '--port', String(port)]);
    this.process.url = `http://${LOOPBACK}:${port}`;
    void this.process.exited.then(() => (this.hasExited = true));
  }

  /** False while it does not listen. */
  async answers(path: string): Promise<boolean> {
    const { url, stdout, stderr } = this.process;
    if (this.hasExited) throw new Error(`crosscheck exited: ${stderr}${stdout}`);
    const response = await fetch(url + path).catch(() => undefined);
    await response?.arrayBuffer();
    return response?.ok ?? false;
  }

  async ready(): Promise<Run> {
    await waitFor('/readyz', () => this.answers('/readyz'));
    return this.soFar();
  }

  /** As `ready`, but fails unless that many resources are listed by then. */
  async judged(expected: number): Promise<Run> {
    const run = await this.ready();
    const total = await this.count();
    if (total !== expected) throw new Error(`Ready with ${total} of ${expected} resources`);
    return run;
  }

  soFar(): Run {
    return { seconds: secondsSince(this.began), mebibytes: peakMebibytes(this.process.pid) };
  }

  list(query: string): Promise<ResourcePage> {
    return this.process.get(`resources?${query}`);
  }

  async count(filter = ''): Promise<number> {
    return (await this.list(`limit=1&${filter}`)).total;
  }

  async idOf(name: string): Promise<string> {
    const [resource] = (await this.list(`name=${name}`)).resources;
    if (!resource) throw new Error(`${name} is not listed`);
    return resource.id;
  }
}

/** It has an empty database, unless `args` name one, and ends with the part. */
export async function launch(bench: Bench, args: string[]): Promise<Launch> {
  const launched = new Launch(args, await freePort());
  bench.defer(() => launched.process.stop());
  return launched;
}

/** On the shared cluster, with everything judged. */
export async function launchJudged(bench: Bench, args: string[] = []): Promise<Launch> {
  const cluster = await bench.cluster();
  const launched = await launch(bench, ['--kubeconfig', cluster.kubeconfig(), ...args]);
  await launched.judged(bench.widgets);
  return launched;
}

/** From nothing to all judged. The process ends before the next one is measured. */
export async function coldStart(bench: Bench, kubeconfig: string, expected: number): Promise<Run> {
  const launched = await launch(bench, ['--kubeconfig', kubeconfig]);
  const run = await launched.judged(expected);
  await launched.process.stop();
  return run;
}
