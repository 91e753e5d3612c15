import { isDeepStrictEqual } from 'node:util';
import type { Pod } from '@/lib/controllers/pod';
import { accountOf } from '@/lib/controllers/workload';
import type { HappeningType } from '@/lib/model/history';
import type { Time } from '@/lib/model/time';
import { listed } from '@/lib/text/wording';
import type { ControllerChange, ControllerStatus } from '../batch';
import { RBAC_KINDS } from '../built-in-kinds';
import { controllerId } from '../ids';
import type { Examination, Surroundings } from './examine';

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
      text: `Container ${container} of ${name} restarted${cause} (restart ${restarts})`,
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

/** What is compared between two looks at a controller. Each is absent while it cannot be seen. */
interface Setup {
  replicas?: number;
  permissions?: Set<string>;
}

function changesOf(
  name: string,
  before: Setup,
  after: Setup,
  at: Time,
): ControllerChange['happenings'] {
  const changes: ControllerChange['happenings'] = [];
  const add = (type: HappeningType, what: string): void => {
    changes.push({ key: `${at} ${what}`, type, at, text: `${name} ${what}` });
  };
  const [from, to] = [before.replicas, after.replicas];
  if (from !== undefined && to !== undefined && from !== to)
    add('scale', `was scaled from ${from} to ${to} replicas`);
  const [had, has] = [before.permissions, after.permissions];
  if (!had || !has) return changes;
  const lost = [...had].filter((permission) => !has.has(permission));
  const gained = [...has].filter((permission) => !had.has(permission));
  if (lost.length > 0) add('permissions', `lost the permission to ${listed(lost)}`);
  if (gained.length > 0) add('permissions', `was given the permission to ${listed(gained)}`);
  return changes;
}

/** Tells the store of a controller only when something about it has changed. */
export class ControllerReporter {
  private readonly told = new Map<string, ControllerStatus>();
  private readonly unsent = new Map<string, { examination: Examination; at: Time; setup: Setup }>();
  private readonly setups = new Map<string, Setup>();

  constructor(private readonly sourceKey: string) {}

  note(examination: Examination, { now: at, workloads, watches, policy }: Surroundings): void {
    const { namespace, name, replicas } = examination.workload;
    const seesRoles = RBAC_KINDS.every((kind) => watches.stateOf(kind, '')?.state === 'listed');
    const permissions =
      policy.want && seesRoles
        ? workloads.permissionsOf(accountOf(examination.workload))
        : undefined;
    this.unsent.set(controllerId(this.sourceKey, namespace, name), {
      examination,
      at,
      setup: { replicas, permissions },
    });
  }

  /** A workload that was chosen only for a moment, before better evidence was read, is left out. */
  take(isChosen: (workload: Examination['workload']) => boolean): ControllerChange[] {
    const unsent = [...this.unsent.values()].filter(({ examination }) =>
      isChosen(examination.workload),
    );
    this.unsent.clear();
    return unsent.flatMap(({ examination, at, setup }) => {
      const status = statusOf(this.sourceKey, examination);
      const activity = examination.source?.unattributed.take() ?? [];
      const changes = changesOf(status.name, this.setups.get(status.id) ?? {}, setup, at);
      this.setups.set(status.id, setup);
      if (
        activity.length + changes.length === 0 &&
        isDeepStrictEqual(status, this.told.get(status.id))
      )
        return [];
      this.told.set(status.id, status);
      // The oldest pod that runs an image tells when the image came.
      const pods = examination.pods.toSorted((a, b) => (a.startedAt ?? at) - (b.startedAt ?? at));
      const all = pods.flatMap((pod) => happeningsOf(pod, at));
      const happenings = all.filter(
        (one, index) => all.findIndex(({ key }) => key === one.key) === index,
      );
      return [{ status, happenings: [...happenings, ...changes], activity }];
    });
  }
}
