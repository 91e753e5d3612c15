import { isDeepStrictEqual } from 'node:util';
import { soundsLikeAController } from '@/lib/controllers/choose-controller';
import { mainContainers, workloadNameOf } from '@/lib/controllers/pod';
import type { Pod } from '@/lib/controllers/pod';
import { originOf } from '@/lib/model/observation';
import type { LogOrigin, LogTarget } from '@/lib/model/observation';
import type { KindProfile } from '@/lib/profiles/schema';
import { POD } from '../built-in-kinds';
import type { ObjectIndex, Resource } from '../objects/object-index';
import type { Policy } from '../policy';
import type { Examination } from './examine';
import type { KindController } from './kind-controller';
import type { WorkloadIndex } from './workload-index';

/** A DaemonSet has a pod on every node, and a database many replicas. Each stream costs the cluster. */
const PODS_PER_CONTROLLER = 3;
const MOST_OWNED_PODS = 20;

function targetsOf(pod: Pod, container: string | undefined): LogTarget[] {
  const { namespace, name } = pod;
  return mainContainers(pod, container)
    .filter(({ hasStarted }) => hasStarted)
    .map(({ name: container, restarts }) => ({ namespace, pod: name, container, restarts }));
}

/** The containers of a controller that are worth following: the leader's first, and then ready pods'. */
export function containersOf(
  { workload, pods }: Examination,
  workloads: WorkloadIndex,
  override: KindProfile['controller'],
): LogTarget[] {
  const leaders = new Set(workloads.leasesOf(workload).map(({ holder }) => holder));
  const rank = ({ name, ready }: Pod): number => (leaders.has(name) ? 0 : 2) + (ready ? 0 : 1);
  return pods
    .toSorted((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name))
    .slice(0, PODS_PER_CONTROLLER)
    .flatMap((pod) => targetsOf(pod, override?.container));
}

function ownerOf(
  { namespace, name, workload, isOperand }: Pod,
  index: ObjectIndex,
): Resource | undefined {
  const object =
    isOperand &&
    !soundsLikeAController({ name: workload }) &&
    index.get({ ...POD, namespace, name });
  return object ? index.ancestorsOf(object).find(({ resource }) => resource)?.resource : undefined;
}

/** Without the Pod, an ordinal after a resource's name is the one convention to go by. */
function ownerByName(
  pod: string,
  namespace: string | undefined,
  index: ObjectIndex,
): Resource | undefined {
  const name = workloadNameOf(pod);
  if (!/-\d+$/.test(pod) || soundsLikeAController({ name })) return undefined;
  const words = name.split('-');
  const namesakes = words
    .map((_, cut) => index.names.named(words.slice(0, words.length - cut).join('-'), namespace))
    .find(({ length }) => length > 0);
  return namesakes?.length === 1 ? namesakes[0]?.resource : undefined;
}

/** Tells whose log a stream or a file is. */
export function placeOfLog(
  { namespace, id, pod: podName = id, group }: LogOrigin,
  workloads: WorkloadIndex,
  index: ObjectIndex,
): { namespace: string; name: string; owner?: Resource } {
  const pod = workloads.pod(podName, namespace);
  if (pod) return { namespace: pod.namespace, name: pod.workload, owner: ownerOf(pod, index) };
  const name = workloadNameOf(podName);
  const [only, other] = [...workloads.find(`workload ${name}`)];
  const owner = group === undefined ? ownerByName(podName, namespace, index) : undefined;
  return { namespace: namespace ?? (other ? undefined : only?.namespace) ?? '', name, owner };
}

/** Keeps a live source following the right containers. */
export class LogFollower {
  /** Set when a controller's containers have changed, and when resources may own other pods. */
  isStale = false;
  mayOwnOthers = false;
  private ownedTargets: LogTarget[] = [];
  private followed: LogTarget[] = [];

  constructor(
    private readonly workloads: WorkloadIndex,
    private readonly index: ObjectIndex,
    private readonly policy: Policy,
  ) {}

  /** Returns the logs that are now followed, if they are others than before. */
  update(controllers: Iterable<KindController>): LogOrigin[] | undefined {
    if (!this.policy.want) return undefined;
    const owned = this.mayOwnOthers ? this.owned() : this.ownedTargets;
    const isSame = !this.isStale && isDeepStrictEqual(owned, this.ownedTargets);
    Object.assign(this, { isStale: false, mayOwnOthers: false, ownedTargets: owned });
    if (isSame) return undefined;
    const wanted = [...[...controllers].flatMap(({ containers }) => containers), ...owned];
    const containers = [...new Map(wanted.map((target) => [originOf(target).id, target])).values()];
    if (isDeepStrictEqual(containers, this.followed)) return undefined;
    this.followed = containers;
    this.policy.want({ type: 'logs', containers });
    return containers.map(originOf);
  }

  private owned(): LogTarget[] {
    const targets: LogTarget[] = [];
    for (const pod of this.workloads.operandPods.values()) {
      if (ownerOf(pod, this.index)) targets.push(...targetsOf(pod, undefined).slice(0, 1));
      if (targets.length >= MOST_OWNED_PODS) break;
    }
    return targets;
  }
}
