import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { JsonObject } from '@/lib/model/json';

export interface KubeconfigOptions {
  /** `admin` unless given. `limited`, and those from `newUser()`, start with no rights. */
  user?: string;
  /** The kubeconfig's `user` entry, in place of that user's token. */
  credentials?: JsonObject;
  /** Another address for the cluster, such as a proxy's. */
  server?: string;
  /** More for the kubeconfig's `cluster` entry. */
  cluster?: JsonObject;
  /** The context's name: `test` unless given. */
  context?: string;
  namespace?: string;
}

export function tokenOf(user: string): string {
  return `token-of-${user}`;
}

export function writeKubeconfig(folder: string, options: KubeconfigOptions): string {
  const { user = 'admin', context: name = 'test', server, namespace } = options;
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    contexts: [{ name, context: { cluster: name, user: name, namespace } }],
    clusters: [{ name, cluster: { server, ...options.cluster } }],
    users: [{ name, user: options.credentials ?? { token: tokenOf(user) } }],
  };
  const file = path.join(folder, `${randomUUID()}.kubeconfig`);
  writeFileSync(file, JSON.stringify(kubeconfig));
  return file;
}
