import { mkdtempSync } from 'node:fs';
import path from 'node:path';
import { startControlPlane } from '../../lab/control-plane/control-plane';
import type { ControlPlane } from '../../lab/control-plane/control-plane';
import { startFaultProxy } from '../../lab/control-plane/fault-proxy';
import type { FaultProxy } from '../../lab/control-plane/fault-proxy';
import { startKubelet } from '../../lab/control-plane/kubelet';
import type { Kubelet } from '../../lab/control-plane/kubelet';

/** A real control plane, a kubelet, and the fault proxy through which Crosscheck reaches them. */
export class Stage {
  constructor(
    readonly plane: ControlPlane,
    readonly kubelet: Kubelet,
    readonly proxy: FaultProxy,
  ) {}

  /** One that leads through the proxy. */
  kubeconfig(user?: string): string {
    return this.plane.kubeconfig({ server: this.proxy.url, user });
  }

  newFolder(): string {
    return mkdtempSync(path.join(this.plane.folder, 'folder-'));
  }

  async stop(): Promise<void> {
    this.proxy.stop();
    this.kubelet.stop();
    await this.plane.stop();
  }
}

export async function startStage(): Promise<Stage> {
  const plane = await startControlPlane();
  return new Stage(plane, await startKubelet(plane), await startFaultProxy(plane));
}
