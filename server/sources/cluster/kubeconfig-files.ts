import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const SERVICE_ACCOUNT_TOKEN = '/var/run/secrets/kubernetes.io/serviceaccount/token';

/** The files that kubectl would read, in its order. Those that the user named may not exist. */
export function kubeconfigFiles(given: string | undefined): string[] {
  if (given) return [given];
  const listed = (process.env.KUBECONFIG ?? '').split(path.delimiter).filter(Boolean);
  if (listed.length > 0) return listed;
  return [path.join(os.homedir(), '.kube', 'config')].filter((file) => existsSync(file));
}

export function runsInPod(root = ''): boolean {
  return Boolean(process.env.KUBERNETES_SERVICE_HOST) && existsSync(root + SERVICE_ACCOUNT_TOKEN);
}
