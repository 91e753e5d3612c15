import type { JsonObject } from '@/lib/model/json';
import type { SimulatedCluster } from './cluster';
import type { Handle } from './handle';

export const CONTAINER = 'manager';

/** A Deployment of one pod. */
export class Workload {
  readonly pod: Handle;
  isUp = true;
  private readonly deployment: Handle;
  private readonly image: string;
  private restarts = 0;

  constructor(
    private readonly cluster: SimulatedCluster,
    path: string,
    extraLabels: Record<string, string> = {},
  ) {
    const name = path.slice(path.indexOf('/') + 1);
    const labels = { 'app.kubernetes.io/name': name, ...extraLabels };
    this.image = `registry.example.com/${name}:1.8.2`;
    const spec = { serviceAccountName: name, containers: [{ name: CONTAINER, image: this.image }] };
    const template = { metadata: { labels }, spec };
    const rollout = { replicas: 1, selector: { matchLabels: labels }, template };
    const hash = cluster.hex(9);
    const ownedBy = (owner: Handle): JsonObject => ({
      labels: { ...labels, 'pod-template-hash': hash },
      ...owner.asOwner(),
    });

    const apps = { apiVersion: 'apps/v1', spec: rollout };
    this.deployment = cluster.create(path, { ...apps, kind: 'Deployment', metadata: { labels } });
    const replicaSet = cluster.create(
      `${path}-${hash}`,
      { ...apps, kind: 'ReplicaSet', metadata: ownedBy(this.deployment) },
      'kube-controller-manager',
    );
    this.pod = cluster.create(
      `${path}-${hash}-${cluster.hex(5)}`,
      { apiVersion: 'v1', kind: 'Pod', metadata: ownedBy(replicaSet), spec },
      'kube-controller-manager',
    );
    this.run();
  }

  run(): void {
    this.isUp = true;
    this.report({ state: { running: { startedAt: this.cluster.timestamp() } } });
  }

  crash(): void {
    this.isUp = false;
    this.restarts++;
    const finishedAt = this.cluster.timestamp();
    this.report({
      state: { waiting: { reason: 'CrashLoopBackOff', message: 'back-off 5m0s restarting' } },
      lastState: { terminated: { reason: 'OOMKilled', exitCode: 137, finishedAt } },
    });
  }

  private report(states: JsonObject): void {
    const { isUp: ready, image, restarts: restartCount } = this;
    const status = ready ? 'True' : 'False';
    const containerStatuses = [{ name: CONTAINER, image, ready, restartCount, ...states }];
    this.pod.report('kubelet', { phase: 'Running', containerStatuses }, [
      { type: 'Ready', status, reason: ready ? 'ContainersReady' : 'ContainersNotReady' },
    ]);
    const up = Number(ready);
    const counts = { replicas: 1, updatedReplicas: 1, readyReplicas: up, availableReplicas: up };
    const reason = ready ? 'MinimumReplicasAvailable' : 'MinimumReplicasUnavailable';
    this.deployment.report('kube-controller-manager', { observedGeneration: 1, ...counts }, [
      { type: 'Available', status, reason },
    ]);
  }
}
