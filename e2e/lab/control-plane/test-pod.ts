import type { JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import type { LogTarget } from '@/lib/model/observation';
import { formatTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { ContainerLog } from './container-log';
import type { TestApi } from './test-api';

/** A pod of one container, whose life a test scripts. */
export class TestPod {
  current = new ContainerLog();
  previous?: ContainerLog;
  private restarts = 0;
  private lastState: JsonObject = {};

  constructor(
    private readonly api: TestApi,
    readonly object: KubeObject,
    private readonly container: { name: string; image: string },
  ) {}

  get target(): LogTarget {
    const { namespace = 'default', name } = this.object.metadata;
    return { namespace, pod: name, container: this.container.name, restarts: this.restarts };
  }

  log(text: string, at: Time = Date.now()): void {
    this.current.append(text, at);
  }

  /** Starts the container, anew if it had crashed. */
  async start(): Promise<void> {
    if (this.previous === this.current) {
      this.current = new ContainerLog();
      this.restarts += 1;
    }
    await this.report(true, { running: { startedAt: formatTime(Date.now()) } });
  }

  /** Leaves it in CrashLoopBackOff, where its last run is both the current and the previous log. */
  async crash(reason = 'Error', exitCode = 1): Promise<void> {
    this.previous = this.current;
    this.current.end();
    this.lastState = { terminated: { reason, exitCode, finishedAt: formatTime(Date.now()) } };
    await this.report(false, { waiting: { reason: 'CrashLoopBackOff' } });
  }

  async delete(): Promise<void> {
    await this.api.delete(this.object);
    this.current.end();
  }

  private async report(ready: boolean, state: JsonObject): Promise<void> {
    const { container, lastState, restarts: restartCount } = this;
    const lastTransitionTime = formatTime(Date.now());
    const status = {
      phase: 'Running',
      conditions: [{ type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime }],
      containerStatuses: [{ ...container, imageID: '', ready, restartCount, state, lastState }],
    };
    await this.api.patchStatus(this.object, status, 'kubelet');
  }
}
