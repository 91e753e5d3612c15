import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { startControlPlane } from '../control-plane/control-plane';
import type { ControlPlane } from '../control-plane/control-plane';
import { startKubelet } from '../control-plane/kubelet';
import type { Kubelet } from '../control-plane/kubelet';
import { eventManifest } from '../control-plane/manifests';
import type { PolicyRule } from '../control-plane/manifests';
import type { TestKind } from '../control-plane/test-api';
import type { KubeObject } from '@/lib/model/kube';
import { formatTime } from '@/lib/model/time';

/** Every name and text that only some may see has this in it. */
export const TRACE = 'planted';
export const GROUP = `${TRACE}.test`;
export const HIDDEN = { namespace: `${TRACE}-team`, name: `${TRACE}-widget` };
export const OTHER = { namespace: 'default', name: 'other-widget' };
export const LOG_TEXT = `${TRACE} log line`;
export const EVENT_TEXT = `${TRACE} event`;
export const OPERATOR = { namespace: `${TRACE}-system`, name: `${TRACE}-operator` };

export const WIDGETS: PolicyRule = { apiGroups: [GROUP], resources: ['widgets'], verbs: ['list'] };
export const EVENTS: PolicyRule = { apiGroups: [''], resources: ['events'], verbs: ['list'] };
export const LOGS: PolicyRule = { apiGroups: [''], resources: ['pods/log'], verbs: ['get'] };
export const ALL: PolicyRule = {
  apiGroups: ['*'],
  resources: ['*'],
  verbs: ['get', 'list', 'watch'],
};

/** A real cluster with two Widgets that lie. One has an Event and a log line about it. */
export class PlantedCluster {
  private constructor(
    readonly plane: ControlPlane,
    private readonly kubelet: Kubelet,
    private readonly widgets: TestKind,
  ) {}

  static async start(): Promise<PlantedCluster> {
    const plane = await startControlPlane();
    try {
      const widgets = await plane.api.createCrd({ group: GROUP, kind: 'Widget' });
      const cluster = new PlantedCluster(plane, await startKubelet(plane), widgets);
      await cluster.plant();
      return cluster;
    } catch (error) {
      await plane.stop();
      throw error;
    }
  }

  async addLiar({ namespace, name }: typeof HIDDEN): Promise<KubeObject> {
    const { api } = this.plane;
    const manifest = this.widgets.object(name, { spec: { secretRef: { name } } }, namespace);
    const conditions = [{ type: 'Ready', status: 'True' }];
    return api.patchStatus(await api.create(manifest), { conditions });
  }

  /** Writes a config file, and returns its path. */
  config(auth: object): string {
    const file = path.join(this.plane.folder, `${randomUUID()}.yaml`);
    writeFileSync(file, JSON.stringify({ version: 1, auth: { recheckAfter: '1s', ...auth } }));
    return file;
  }

  async stop(): Promise<void> {
    this.kubelet.stop();
    await this.plane.stop();
  }

  private async plant(): Promise<void> {
    const { api } = this.plane;
    await api.createNamespace(HIDDEN.namespace);
    await api.createNamespace(OPERATOR.namespace);
    await this.addLiar(OTHER);
    const widget = await this.addLiar(HIDDEN);
    await api.create(eventManifest(widget, { reason: 'Failed', message: EVENT_TEXT }));

    const writesStatus = { apiGroups: [GROUP], resources: ['widgets/status'], verbs: ['update'] };
    await api.grant(`system:serviceaccount:${OPERATOR.namespace}:operator`, [writesStatus]);
    const pod = await this.kubelet.runPod({ ...OPERATOR, serviceAccount: 'operator' });
    const line = { level: 'error', msg: LOG_TEXT, controllerKind: 'Widget' };
    pod.log(JSON.stringify({ ...line, ...HIDDEN, ts: formatTime(Date.now()) }));
  }
}
