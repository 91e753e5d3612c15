import type { DebianPackage } from './debian-package';

const KUBERNETES = '1.34';
const RELEASE = `v${KUBERNETES}.1`;
const OS = process.platform;
const ARCH = process.arch === 'x64' ? 'amd64' : process.arch;

export interface Distribution {
  /** The folder under .tools/ that it is installed in. */
  folder: string;
  /** Its package on conda-forge. */
  conda?: string;
  debian?: DebianPackage;
  /** Its makers' own build: a program, or a .tar.gz that holds it. */
  release?: string;
}

/** The Kubernetes project's bundle for tests, which has builds for macOS too. */
const ENVTEST = `https://github.com/kubernetes-sigs/controller-tools/releases/download/envtest-${RELEASE}/envtest-${RELEASE}-${OS}-${ARCH}.tar.gz`;
const SERVER = { folder: 'kubernetes', conda: `kubernetes-server=${KUBERNETES}` };

export const PROGRAMS = {
  'kube-apiserver': { ...SERVER, release: ENVTEST },
  'kube-controller-manager': {
    ...SERVER,
    release: `https://dl.k8s.io/release/${RELEASE}/bin/${OS}/${ARCH}/kube-controller-manager`,
  },
  kubectl: { folder: 'kubectl', conda: `kubernetes-client=${KUBERNETES}`, release: ENVTEST },
  etcd: { folder: 'etcd', conda: 'etcd', release: ENVTEST },
  openssl: { folder: 'openssl', conda: 'openssl' },
  postgres: { folder: 'postgresql', conda: 'postgresql' },
  nginx: { folder: 'nginx', conda: 'nginx' },
  helm: {
    folder: 'helm',
    conda: 'kubernetes-helm',
    release: `https://get.helm.sh/helm-v3.19.0-${OS}-${ARCH}.tar.gz`,
  },
  alertmanager: {
    folder: 'alertmanager',
    debian: { name: 'prometheus-alertmanager', data: '/usr/share/prometheus/alertmanager' },
    release: `https://github.com/prometheus/alertmanager/releases/download/v0.28.1/alertmanager-0.28.1.${OS}-${ARCH}.tar.gz`,
  },
} satisfies Record<string, Distribution>;

export type ProgramName = keyof typeof PROGRAMS;
