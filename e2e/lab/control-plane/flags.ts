import path from 'node:path';
import type { Certificate } from './certificate';
import { LOOPBACK } from './ports';

export interface Layout {
  folder: string;
  certificate: Certificate;
  ports: { api: number; etcd: number; etcdPeer: number };
  tokenFile: string;
  audit?: { policyFile: string; logFile: string };
}

function toFlags(settings: Record<string, string | number | boolean | undefined>): string[] {
  return Object.entries(settings)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `--${name}=${value}`);
}

export function etcdFlags({ folder, ports }: Layout): string[] {
  return toFlags({
    'data-dir': path.join(folder, 'etcd'),
    'listen-client-urls': `http://${LOOPBACK}:${ports.etcd}`,
    'advertise-client-urls': `http://${LOOPBACK}:${ports.etcd}`,
    'listen-peer-urls': `http://${LOOPBACK}:${ports.etcdPeer}`,
    'unsafe-no-fsync': true,
    'experimental-watch-progress-notify-interval': '5s',
  });
}

export function apiServerFlags({ certificate, ports, tokenFile, audit }: Layout): string[] {
  return toFlags({
    'etcd-servers': `http://${LOOPBACK}:${ports.etcd}`,
    'bind-address': LOOPBACK,
    'advertise-address': LOOPBACK,
    'secure-port': ports.api,
    'endpoint-reconciler-type': 'none',
    'service-cluster-ip-range': '10.96.0.0/16',
    'tls-cert-file': certificate.certFile,
    'tls-private-key-file': certificate.keyFile,
    'client-ca-file': certificate.certFile,
    'token-auth-file': tokenFile,
    'authorization-mode': 'RBAC',
    'service-account-issuer': 'https://control-plane.invalid',
    'service-account-key-file': certificate.keyFile,
    'service-account-signing-key-file': certificate.keyFile,
    // Pods must be admitted even where no controller makes service accounts.
    'disable-admission-plugins': 'ServiceAccount',
    'kubelet-preferred-address-types': 'InternalIP',
    // Streaming lists need a newer etcd than conda-forge has.
    'feature-gates': 'WatchList=false',
    'audit-policy-file': audit?.policyFile,
    'audit-log-path': audit?.logFile,
  });
}

/** No node controller: it would evict the pods of a kubelet that sends no heartbeat. */
const CONTROLLERS = [
  'namespace',
  'garbagecollector',
  'serviceaccount',
  'clusterrole-aggregation',
  'deployment',
  'replicaset',
  'statefulset',
];

export function controllerManagerFlags(kubeconfig: string): string[] {
  return toFlags({
    kubeconfig,
    controllers: CONTROLLERS.join(','),
    'leader-elect': false,
    'secure-port': 0,
  });
}
