import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import type { ControlPlane } from './control-plane/control-plane';
import { findProgram } from './control-plane/find-program';
import { LOOPBACK } from './control-plane/ports';
import { startCrosscheck } from './crosscheck-process';
import type { CrosscheckProcess } from './crosscheck-process';
import type { Json, JsonObject } from '@/lib/model/json';
import { packageRoot } from '@/server/common/package-root';

type PodSpec = {
  serviceAccountName: string;
  containers: { args?: string[]; env?: { name: string; value?: string }[] }[];
};

const RESTRICTED = { 'pod-security.kubernetes.io/enforce': 'restricted' };

/** The chart as the release `crosscheck`, on an API server that has no kubelet to run it. */
export class Release {
  /** Stands for the root of its containers' file system. */
  private readonly root: string;

  constructor(
    private readonly cluster: ControlPlane,
    private readonly namespace: string,
  ) {
    this.root = mkdtempSync(path.join(cluster.folder, 'release-'));
  }

  async install(values: JsonObject): Promise<void> {
    const { cluster, namespace } = this;
    const metadata = { name: namespace, labels: RESTRICTED };
    await cluster.api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata });
    const file = path.join(this.root, 'values.json');
    writeFileSync(file, JSON.stringify({ image: { repository: 'crosscheck' }, ...values }));
    const chart = path.join(packageRoot, 'deploy/chart');
    const args = ['install', 'crosscheck', chart, '--namespace', namespace, '--values', file];
    const env = {
      NODE_ENV: process.env.NODE_ENV,
      HOME: this.root,
      KUBECONFIG: cluster.kubeconfig(),
    };
    await promisify(execFile)(await findProgram('helm'), args, { env });
  }

  /** `resource` is such as `pods/log` or `tokenreviews.authentication.k8s.io`. */
  async may(verb: string, resource: string, namespace?: string): Promise<boolean> {
    const [, plural, group, subresource] =
      /^(\w+)(?:\.([\w.]+))?(?:\/(\w+))?$/.exec(resource) ?? [];
    const spec = {
      user: `system:serviceaccount:${this.namespace}:crosscheck`,
      resourceAttributes: { verb, resource: plural, group, subresource, namespace },
    };
    const reviews = '/apis/authorization.k8s.io/v1/subjectaccessreviews';
    const { api } = this.cluster;
    return (await api.request<{ status: { allowed: boolean } }>('POST', reviews, { spec })).status
      .allowed;
  }

  /** Has a Deployment's pod admitted, and runs its arguments here with the token that it would get. */
  async run(deployment: string, env: Record<string, string> = {}): Promise<CrosscheckProcess> {
    const { spec } = await this.admitPod(deployment);
    const [container] = spec.containers;
    await this.mountConfig();
    const local = (text: string): string =>
      text.replace(/(?<=^|=)(?=\/(data|etc|tmp)\b)/, this.root);
    const given = (container?.env ?? []).flatMap(({ name, value }) =>
      value ? [[name, local(value)] as const] : [],
    );
    const args = [...(container?.args ?? []).map(local), `--host=${LOOPBACK}`, '--port=0'];
    const account = spec.serviceAccountName;
    if (await this.mountsToken(account)) {
      const token = await this.cluster.api.serviceAccountToken(this.namespace, account);
      const context = { credentials: { token }, namespace: this.namespace };
      args.push(`--kubeconfig=${this.cluster.kubeconfig(context)}`);
    }
    return startCrosscheck(args, { env: { ...Object.fromEntries(given), ...env } });
  }

  private async admitPod(deployment: string): Promise<{ spec: PodSpec }> {
    const { api } = this.cluster;
    const within = `namespaces/${this.namespace}`;
    const stored = `/apis/apps/v1/${within}/deployments/${deployment}`;
    const { spec } = await api.request<{ spec: { template: { spec: Json } } }>('GET', stored);
    const pod = { metadata: { name: deployment }, spec: spec.template.spec };
    return api.request('POST', `/api/v1/${within}/pods?dryRun=All`, pod);
  }

  private async mountsToken(account: string): Promise<boolean> {
    const stored = `/api/v1/namespaces/${this.namespace}/serviceaccounts/${account}`;
    const found = await this.cluster.api.request<JsonObject>('GET', stored);
    return found.automountServiceAccountToken !== false;
  }

  private async mountConfig(): Promise<void> {
    const stored = `/api/v1/namespaces/${this.namespace}/configmaps/crosscheck`;
    const { data } = await this.cluster.api.request<{ data: Record<string, string> }>(
      'GET',
      stored,
    );
    const folder = path.join(this.root, 'etc/crosscheck');
    mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(data)) writeFileSync(path.join(folder, name), text);
  }
}
