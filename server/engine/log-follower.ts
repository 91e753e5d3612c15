import { isDeepStrictEqual } from 'node:util';
import { mainContainers } from '@/lib/controllers/pod';
import type { Pod } from '@/lib/controllers/pod';
import type { Workload } from '@/lib/controllers/workload';
import { originOf } from '@/lib/model/observation';
import type { LogTarget } from '@/lib/model/observation';
import type { Stewardship } from './controller-tracker';
import { LEASE, POD, RBAC_KINDS, WORKLOAD_KINDS } from './supporting-kinds';
import type { World } from './world';

/** A DaemonSet has a pod on every node, and a database many replicas. Each stream costs the cluster. */
const PODS_PER_CONTROLLER = 3;
const MOST_OWNED_PODS = 20;

function targetsOf(pod: Pod, container: string | undefined): LogTarget[] {
  return mainContainers(pod, container)
    .filter(({ hasStarted }) => hasStarted)
    .map(({ name, restarts }) => ({
      namespace: pod.namespace,
      pod: pod.name,
      container: name,
      restarts,
    }));
}

/** Asks a live source for what it takes to find controllers, and then for their logs. */
export class LogFollower {
  private followed: LogTarget[] = [];

  constructor(private readonly world: World) {}

  update(stewardships: Stewardship[], mayFollow: boolean): void {
    const { want, logBook, logs } = this.world;
    if (!want || stewardships.length === 0) return;
    this.requireKinds(stewardships);
    if (!mayFollow) return;

    const wanted = [
      ...stewardships.flatMap((stewardship) => this.controllerTargets(stewardship)),
      ...this.ownedTargets(),
    ];
    const byOrigin = new Map(wanted.map((target) => [originOf(target).id, target]));
    const containers = [...byOrigin.values()];
    if (isDeepStrictEqual(containers, this.followed)) return;
    this.followed = containers;
    for (const id of logBook.keepOnly(new Set(byOrigin.keys()))) logs.close(id);
    for (const target of containers) logBook.speakerOf(originOf(target), 'pending');
    want({ type: 'logs', containers });
  }

  /** Pods are the bulk of a cluster, so they are watched only where they matter. */
  private requireKinds(stewardships: Stewardship[]): void {
    const { coverage, platform, table } = this.world;
    const sights = [...WORKLOAD_KINDS, ...RBAC_KINDS].map((kind) => coverage.require(kind, ''));
    if (sights.some((sight) => sight?.state === 'pending')) return;

    const podMakers = platform.rightsOver('', 'pods');
    for (const stewardship of stewardships) {
      const { kind, choice } = stewardship;
      const workloads = (choice?.workloads ?? []).filter(({ type }) => type !== 'Log');
      for (const { namespace } of workloads) {
        coverage.require(POD, namespace);
        coverage.require(LEASE, namespace);
      }
      if (!choice) this.seekPods(stewardship);
      if (
        !workloads.some(({ namespace, serviceAccount }) =>
          podMakers.has(`${namespace}/${serviceAccount}`),
        )
      )
        continue;
      for (const namespace of table.byKey.namespacesOf(kind)) coverage.require(POD, namespace);
    }
  }

  /** A controller may be a bare pod, or run under something that we do not know. */
  private seekPods({ kind, reports, override }: Stewardship): void {
    const { coverage, platform, catalogue } = this.world;
    for (const account of platform.rightsOver(kind.group, catalogue.pluralOf(kind)).keys()) {
      coverage.require(POD, account.slice(0, account.indexOf('/')));
    }
    const isExpected = reports || override || catalogue.get(kind)?.declaresStatus;
    if (override?.namespace) coverage.require(POD, override.namespace);
    else if (isExpected && platform.isSmall) coverage.require(POD, '');
  }

  /** The leader first, and then the pods that are ready. */
  private controllerTargets({ choice, override }: Stewardship): LogTarget[] {
    const { platform } = this.world;
    const leaders = new Set(platform.allLeases().map(({ holder }) => holder));
    const rank = ({ name, ready }: Pod): number => (leaders.has(name) ? 0 : 2) + (ready ? 0 : 1);
    const podsOf = (workload: Workload): Pod[] =>
      platform
        .podsOf(workload)
        .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name))
        .slice(0, PODS_PER_CONTROLLER);
    return (choice?.workloads ?? [])
      .flatMap(podsOf)
      .flatMap((pod) => targetsOf(pod, override?.container));
  }

  private ownedTargets(): LogTarget[] {
    const { platform, index } = this.world;
    const targets: LogTarget[] = [];
    for (const pod of platform.operandPods()) {
      const entry = index.get({ ...POD, namespace: pod.namespace, name: pod.name });
      const isOwned = entry && index.ancestorsOf(entry).some((ancestor) => ancestor.isResource);
      if (isOwned) targets.push(...targetsOf(pod, undefined).slice(0, 1));
      if (targets.length >= MOST_OWNED_PODS) break;
    }
    return targets;
  }
}
