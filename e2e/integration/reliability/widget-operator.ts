import type { TestApi, TestKind } from '../../lab/control-plane/test-api';
import type { TestPod } from '../../lab/control-plane/test-pod';
import { statusWith } from '../../lab/operator';
import type { KubeObject } from '@/lib/model/kube';
import { formatTime } from '@/lib/model/time';
import type { Stage } from './stage';

export const SECRET = { apiVersion: 'v1', kind: 'Secret' };

/** The Secret that a Widget names has the Widget's own name. */
export function secretOf({ metadata: { name, namespace } }: KubeObject): KubeObject {
  return { ...SECRET, metadata: { name, namespace } };
}

/** An operator of Widgets. Its namespace and service account are `name`, and its group `name.test`. */
export class WidgetOperator {
  private readonly api: TestApi;
  private pod?: TestPod;
  private rolls = 0;

  constructor(
    private readonly stage: Stage,
    readonly name: string,
    readonly widgets: TestKind,
  ) {
    this.api = stage.plane.api;
  }

  private get podName(): string {
    return `${this.name}-${this.rolls}`;
  }

  /** A Widget that reports ready, and names a Secret that nobody has made. */
  async createWidget(name: string, namespace?: string): Promise<KubeObject> {
    const manifest = this.widgets.object(name, { spec: { secretRef: { name } } }, namespace);
    return this.report(await this.api.create(manifest), 'ready');
  }

  report(widget: KubeObject, state: 'ready' | 'failed', message = ''): Promise<KubeObject> {
    const status =
      state === 'ready'
        ? statusWith('Ready', 'True', { reason: 'Ready', message })
        : statusWith('Ready', 'False', { reason: 'Failed', message });
    return this.api.patchStatus(widget, status, 'manager');
  }

  log(about: KubeObject, level: string, msg: string): void {
    const { name, namespace } = about.metadata;
    const ts = formatTime(Date.now());
    this.pod?.log(JSON.stringify({ level, ts, msg, controllerKind: 'Widget', namespace, name }));
  }

  /** Starts a pod under a new name, and then deletes the one before it. */
  async roll(): Promise<void> {
    const { name, pod: old } = this;
    this.rolls += 1;
    const options = { name: this.podName, namespace: name, serviceAccount: name, image: name };
    this.pod = await this.stage.kubelet.runPod(options);
    await old?.delete();
  }

  /** Its pod's Lease, which has run out if `age` is over a minute. */
  renewLease(age: number): Promise<KubeObject> {
    const renewTime = new Date(Date.now() - age).toISOString().replace('Z', '000Z');
    return this.api.apply({
      apiVersion: 'coordination.k8s.io/v1',
      kind: 'Lease',
      metadata: { name: this.name, namespace: this.name },
      spec: { holderIdentity: this.podName, leaseDurationSeconds: 60, renewTime },
    });
  }

  async restart(): Promise<void> {
    await this.pod?.crash();
    await this.pod?.start();
  }
}

export async function installWidgetOperator(stage: Stage, name: string): Promise<WidgetOperator> {
  const { api } = stage.plane;
  const widgets = await api.createCrd({ group: `${name}.test`, kind: 'Widget' });
  await api.createNamespace(name);
  await api.grant(`system:serviceaccount:${name}:${name}`, [
    { apiGroups: [widgets.group], resources: ['widgets/status'], verbs: ['update'] },
  ]);
  const operator = new WidgetOperator(stage, name, widgets);
  await operator.roll();
  return operator;
}
