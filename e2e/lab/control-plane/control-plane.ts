import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createCertificate } from './certificate';
import type { Certificate } from './certificate';
import { Daemon } from './daemon';
import { findProgram } from './find-program';
import { apiServerFlags, controllerManagerFlags, etcdFlags } from './flags';
import type { Layout } from './flags';
import { tokenOf, writeKubeconfig } from './kubeconfig';
import type { KubeconfigOptions } from './kubeconfig';
import { freePort, LOOPBACK } from './ports';
import { TestApi } from './test-api';

export interface ControlPlaneOptions {
  /** For namespace deletion, garbage collection and the status of workloads. */
  controllerManager?: boolean;
  /** Keeps an audit log of what users other than `admin` ask for. */
  audit?: boolean;
  /** Keeps an audit log by these rules of a policy instead. */
  auditRules?: object[];
}

export interface AuditEntry {
  stage: string;
  verb: string;
  requestURI: string;
  userAgent?: string;
  user: { username: string };
}

const SPARE_USERS = Array.from({ length: 200 }, (_, index) => `user-${index}`);
const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  rules: [{ level: 'None', userGroups: ['system:masters'] }, { level: 'Metadata' }],
};

async function layOut({ audit, auditRules }: ControlPlaneOptions): Promise<Layout> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'crosscheck-control-plane-'));
  const write = (name: string, text: string): string => {
    fs.writeFileSync(path.join(folder, name), text);
    return path.join(folder, name);
  };
  const users = ['limited', ...SPARE_USERS].map((user) => `${tokenOf(user)},${user},${user}`);
  const admin = `${tokenOf('admin')},admin,admin,system:masters`;
  const policy = { ...AUDIT_POLICY, rules: auditRules ?? AUDIT_POLICY.rules };
  const policyFile = write('audit-policy.json', JSON.stringify(policy));
  return {
    folder,
    certificate: await createCertificate(folder),
    ports: { api: await freePort(), etcd: await freePort(), etcdPeer: await freePort() },
    tokenFile: write('tokens.csv', [admin, ...users].join('\n')),
    audit: audit || auditRules ? { policyFile, logFile: write('audit.log', '') } : undefined,
  };
}

/** A real kube-apiserver and etcd on loopback. */
export class ControlPlane {
  readonly url: string;
  readonly etcdUrl: string;
  /** Temporary, and removed by `stop`. */
  readonly folder: string;
  readonly certificate: Certificate;
  /** Acts as `admin`. */
  readonly api: TestApi;
  private readonly daemons: Daemon[] = [];
  private readonly spareUsers = [...SPARE_USERS];
  private apiServer?: Daemon;

  constructor(private readonly layout: Layout) {
    this.url = `https://${LOOPBACK}:${layout.ports.api}`;
    this.etcdUrl = `http://${LOOPBACK}:${layout.ports.etcd}`;
    this.folder = layout.folder;
    this.certificate = layout.certificate;
    this.api = new TestApi(this.url, this.certificate.cert, tokenOf('admin'));
  }

  async start({ controllerManager }: ControlPlaneOptions): Promise<void> {
    const etcd = this.run(await findProgram('etcd'), etcdFlags(this.layout));
    await etcd.ready(() => fetch(`${this.etcdUrl}/health`));
    await this.startApiServer();
    if (!controllerManager) return;
    const program = await findProgram('kube-controller-manager');
    const controllers = this.run(program, controllerManagerFlags(this.kubeconfig()));
    const itsFirstWork = '/api/v1/namespaces/default/serviceaccounts/default';
    await controllers.ready(() => this.api.request('GET', itsFirstWork));
  }

  async startApiServer(): Promise<void> {
    this.apiServer = this.run(await findProgram('kube-apiserver'), apiServerFlags(this.layout));
    await this.apiServer.ready(async () => {
      await this.api.request('GET', '/readyz');
      return this.api.request('GET', '/api/v1/namespaces/default');
    });
  }

  async killApiServer(): Promise<void> {
    await this.apiServer?.kill();
  }

  /** Writes a kubeconfig, and returns its path. */
  kubeconfig(options: KubeconfigOptions = {}): string {
    const cluster = { 'certificate-authority': this.certificate.certFile, ...options.cluster };
    return writeKubeconfig(this.folder, { server: this.url, ...options, cluster });
  }

  /** A user with no rights, whom no other test has. */
  newUser(): string {
    const user = this.spareUsers.shift();
    if (!user) throw new Error('This control plane has no more users');
    return user;
  }

  auditLog(): AuditEntry[] {
    if (!this.layout.audit) throw new Error('This control plane keeps no audit log');
    const lines = fs.readFileSync(this.layout.audit.logFile, 'utf8').split('\n');
    return lines.slice(0, -1).map((line) => JSON.parse(line) as AuditEntry);
  }

  async stop(): Promise<void> {
    this.api.close();
    await Promise.all(this.daemons.map((daemon) => daemon.kill()));
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  private run(program: string, flags: string[]): Daemon {
    const daemon = new Daemon(program, flags, this.folder);
    this.daemons.push(daemon);
    return daemon;
  }
}

export async function startControlPlane(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
  const controlPlane = new ControlPlane(await layOut(options));
  try {
    await controlPlane.start(options);
    return controlPlane;
  } catch (error) {
    await controlPlane.stop();
    throw error;
  }
}
