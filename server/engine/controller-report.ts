import { isDeepStrictEqual } from 'node:util';
import type { Pod } from '@/lib/controllers/pod';
import type { Time } from '@/lib/model/time';
import type { ControllerChange, ControllerStatus } from './batch';
import type { Examination } from './controller-vitals';

function statusOf({ workload, view, pods, speaker }: Examination): ControllerStatus {
  const { id, namespace, name, health } = view;
  return {
    id,
    namespace,
    name,
    workload: workload.type,
    health: typeof health === 'string' ? health : 'down',
    why: typeof health === 'string' ? undefined : `It ${health.what}.`,
    pods: pods.map(({ name: pod, ready = false, containers, startedAt }) => ({
      name: pod,
      ready,
      restarts: containers.reduce((sum, { restarts }) => sum + restarts, 0),
      image: containers[0]?.image,
      startedAt,
    })),
    logs: [...(speaker?.streams.values() ?? [])].map(({ origin, ...stream }) => ({
      origin: origin.id,
      ...stream,
    })),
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
  private changes: ControllerChange[] = [];

  /** Takes every controller that is looked after at present, and forgets the others. */
  noteAll(examinations: Examination[], now: Time): void {
    const ids = new Set(examinations.map(({ view }) => view.id));
    for (const id of this.told.keys()) if (!ids.has(id)) this.told.delete(id);
    for (const examination of examinations) this.note(examination, now);
  }

  private note(examination: Examination, now: Time): void {
    const status = statusOf(examination);
    const activity = examination.speaker?.journal.takeActivity() ?? [];
    if (activity.length === 0 && isDeepStrictEqual(status, this.told.get(status.id))) return;
    this.told.set(status.id, status);
    const happenings = examination.pods.flatMap((pod) => happeningsOf(pod, now));
    const earlier = this.changes.find((change) => change.status.id === status.id);
    this.changes = this.changes.filter((change) => change !== earlier);
    this.changes.push({
      status,
      happenings,
      activity: [...(earlier?.activity ?? []), ...activity],
    });
  }

  take(): ControllerChange[] {
    const changes = this.changes;
    this.changes = [];
    return changes;
  }
}
