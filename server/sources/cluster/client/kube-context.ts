import { existsSync } from 'node:fs';
import path from 'node:path';
import { bufferFromFileOrString, KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { Cluster } from '@kubernetes/client-node/dist/config_types.js';
import { UserError } from '@/server/common/user-error';
import { kubeconfigFiles, runsInPod, SERVICE_ACCOUNT_TOKEN } from '../kubeconfig-files';
import { readKubeconfigFile } from './kubeconfig-file';
import type { KubeconfigFile, KubeUser } from './kubeconfig-file';

export interface KubeContext {
  /** Undefined in a pod, which has no kubeconfig. */
  name?: string;
  namespace: string;
  cluster: Cluster;
  user: KubeUser;
}

/** The first file to set something wins, as with kubectl. client-node would refuse duplicates. */
function merge(files: string[]): KubeconfigFile {
  const existing = files.filter((file) => existsSync(file));
  if (existing.length === 0) {
    throw new UserError(`the kubeconfig ${files.join(path.delimiter)} does not exist`);
  }
  const parts = existing.map(readKubeconfigFile);
  return {
    currentContext: parts.map((part) => part.currentContext).find(Boolean),
    contexts: parts.flatMap((part) => part.contexts),
    clusters: parts.flatMap((part) => part.clusters),
    users: parts.flatMap((part) => part.users),
  };
}

function named<T extends { name: string }>(entries: T[], name: string): T | undefined {
  return entries.find((entry) => entry.name === name);
}

function isWebAddress(text: string): boolean {
  return /^https?:\/\//.test(text) && URL.canParse(text);
}

function faultOf({ cluster, user }: KubeContext): string | undefined {
  if (!isWebAddress(cluster.server)) return `its server, ${cluster.server}, is not a URL`;
  if (cluster.proxyUrl && !URL.canParse(cluster.proxyUrl)) return 'its proxy-url is not a URL';
  const files = [cluster.caFile, user.certFile, user.keyFile, user.tokenFile];
  const missing = files.find((file) => file && !existsSync(file));
  return missing && `the file ${missing} does not exist`;
}

/** Like kubectl, we send no credential in the clear. `kubectl proxy` adds its own. */
function userFor({ server }: Cluster, user: KubeUser): KubeUser {
  const { name, impersonateUser, impersonateGroups } = user;
  return server.startsWith('http:') ? { name, impersonateUser, impersonateGroups } : user;
}

function fromFiles(files: string[], wanted: string | undefined): KubeContext {
  const { currentContext, contexts, clusters, users } = merge(files);
  const where = `the kubeconfig ${files.join(path.delimiter)}`;
  const choices = `Its contexts are: ${contexts.map(({ name }) => name).join(', ') || 'none'}`;
  const name = wanted ?? currentContext;
  if (!name) throw new UserError(`${where} has no current context: use --context. ${choices}`);
  const entry = named(contexts, name);
  if (!entry) throw new UserError(`${where} has no context "${name}". ${choices}`);

  const broken = (fault: string): Error =>
    new UserError(`the context "${name}" in ${where} cannot be used: ${fault}`);
  const cluster = named(clusters, entry.cluster);
  if (!cluster) throw broken(`its cluster "${entry.cluster}" is missing, or has no server`);
  const user = entry.user ? named(users, entry.user) : { name: 'anonymous' };
  if (!user) throw broken(`its user "${entry.user}" is missing`);

  const namespace = entry.namespace ?? 'default';
  const context = { name, namespace, cluster, user: userFor(cluster, user) };
  const fault = faultOf(context);
  if (fault) throw broken(fault);
  return context;
}

function fromPod(root: string): KubeContext {
  const config = new KubeConfig();
  config.loadFromCluster(root);
  return {
    namespace: config.contexts[0]?.namespace?.trim() ?? 'default',
    cluster: config.clusters[0] as Cluster,
    user: { name: 'service-account', tokenFile: root + SERVICE_ACCOUNT_TOKEN },
  };
}

/** Without a name, the current context. `root` is the file system's, as a pod sees it. */
export function loadContext(kubeconfig?: string, name?: string, root = ''): KubeContext {
  const files = kubeconfigFiles(kubeconfig);
  if (files.length > 0) return fromFiles(files, name);
  if (name === undefined && runsInPod(root)) return fromPod(root);
  const purpose = name === undefined ? '' : ` for the context "${name}"`;
  throw new UserError(
    `found no kubeconfig${purpose}: use --kubeconfig, set KUBECONFIG, or create ~/.kube/config`,
  );
}

/** The same whether the authority is in a file or in the kubeconfig, and however it is wrapped. */
export function authorityOf({ caFile, caData }: Cluster): string {
  return bufferFromFileOrString(caFile, caData)?.toString().replace(/\s/g, '') ?? '';
}
