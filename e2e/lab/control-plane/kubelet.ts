import https from 'node:https';
import type { OwnerReference } from '@/lib/model/kube';
import type { ControlPlane } from './control-plane';
import { listen, LOOPBACK } from './ports';
import { TestPod } from './test-pod';

export interface PodOptions {
  name: string;
  namespace?: string;
  container?: string;
  image?: string;
  serviceAccount?: string;
  labels?: Record<string, string>;
  ownerReferences?: OwnerReference[];
}

/** Stands in for a kubelet, so that `pods/log` goes through the real API server. */
export interface Kubelet {
  runPod(options: PodOptions): Promise<TestPod>;
  stop(): void;
}

export async function startKubelet({ api, certificate }: ControlPlane): Promise<Kubelet> {
  const pods = new Map<string, TestPod>();
  const server = https.createServer(certificate, (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'https://kubelet.invalid');
    const pod = pods.get(pathname);
    const log = searchParams.get('previous') === 'true' ? pod?.previous : pod?.current;
    if (log) log.serve(searchParams, response);
    else response.writeHead(pod ? 400 : 404).end('container not found');
  });
  const port = await listen(server.unref());

  const nodeName = `node-${port}`;
  const node = await api.create({ apiVersion: 'v1', kind: 'Node', metadata: { name: nodeName } });
  await api.patchStatus(node, {
    addresses: [{ type: 'InternalIP', address: LOOPBACK }],
    daemonEndpoints: { kubeletEndpoint: { Port: port } },
  });

  return {
    async runPod(options) {
      const { name, namespace = 'default', labels, ownerReferences } = options;
      const container = { name: options.container ?? 'manager', image: options.image ?? 'op:1' };
      const manifest = {
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { name, namespace, labels, ownerReferences },
        spec: { nodeName, serviceAccountName: options.serviceAccount, containers: [container] },
      };
      const pod = new TestPod(api, manifest, container);
      pods.set(`/containerLogs/${namespace}/${name}/${container.name}`, pod);
      await api.create(manifest);
      await pod.start();
      return pod;
    },
    stop() {
      server.close().closeAllConnections();
    },
  };
}
