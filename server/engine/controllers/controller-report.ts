import { isDeepStrictEqual } from 'node:util';
import type { Pod } from '@/lib/controllers/pod';
import type { Time } from '@/lib/model/time';
import type { ControllerChange, ControllerStatus } from '../batch';
import { controllerId } from '../ids';
import type { Examination } from './examine';

function statusOf(
  sourceKey: string,
  { workload, health, pods, source }: Examination,
): ControllerStatus {
  const { namespace, name, type } = workload;
  return {
    id: controllerId(sourceKey, namespace, name),
    namespace,
    name,
    workload: type,
    health: typeof health === 'string' ? health : 'down',
    why: typeof health === 'string' ? undefined : `It ${health.what}.`,
    pods: pods.map(({ name: pod, ready = false, containers, startedAt }) => ({
      name: pod,
      ready,
      restarts: containers.reduce((sum, { restarts }) => sum + restarts, 0),
      image: containers[0]?.image,
      startedAt,
    })),
    logs: [...(source?.streams.values() ?? [])].map(({ origin, state, why, dropped }) => {
      return { origin: origin.id, state, why, dropped };
    }),
  };
}

function happeningsOf(
  { name, containers, startedAt }: Pod,
  now: Time,
): ControllerChange['happenings'] {
  return containers.flatMap(({ name: container, image, restarts, lastExit }) => {
    const cause = lastExit ? ` after ${lastExit.reason}` : '';
    const restart = {
      key: `${name} ${container} ${restarts}`,
      type: 'restart' as const,
      at: lastExit?.at ?? now,
      text: `${name} restarted ${container}${cause} (restart ${restarts})`,
    };
    const rollout = {
      key: `${container} ${image}`,
      type: 'image' as const,
      at: startedAt ?? now,
      text: `${container} runs ${image}`,
    };
    return [...(image ? [rollout] : []), ...(restarts > 0 ? [restart] : [])];
  });
}

/** Tells the store of a controller only when something about it has changed. */
export class ControllerReporter {
  private readonly told = new Map<string, ControllerStatus>();
  private readonly unsent = new Map<string, { examination: Examination; at: Time }>();

  constructor(private readonly sourceKey: string) {}

  note(examination: Examination, at: Time): void {
    const { namespace, name } = examination.workload;
    this.unsent.set(controllerId(this.sourceKey, namespace, name), { examination, at });
  }

  /** A workload that was chosen only for a moment, before better evidence was read, is left out. */
  take(isChosen: (workload: Examination['workload']) => boolean): ControllerChange[] {
    const unsent = [...this.unsent.values()].filter(({ examination }) =>
      isChosen(examination.workload),
    );
    this.unsent.clear();
    return unsent.flatMap(({ examination, at }) => {
      const status = statusOf(this.sourceKey, examination);
      const activity = examination.source?.unattributed.take() ?? [];
      if (activity.length === 0 && isDeepStrictEqual(status, this.told.get(status.id))) return [];
      this.told.set(status.id, status);
      // The oldest pod that runs an image tells when the image came.
      const pods = examination.pods.toSorted((a, b) => (a.startedAt ?? at) - (b.startedAt ?? at));
      const all = pods.flatMap((pod) => happeningsOf(pod, at));
      const happenings = all.filter(
        (one, index) => all.findIndex(({ key }) => key === one.key) === index,
      );
      return [{ status, happenings, activity }];
    });
  }
}
