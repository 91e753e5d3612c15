import { readLease } from '@/lib/controllers/lease';
import type { Lease } from '@/lib/controllers/lease';
import { readPod, workloadNameOf } from '@/lib/controllers/pod';
import type { Pod } from '@/lib/controllers/pod';
import { accountsThatWrite, readBinding, readRole } from '@/lib/controllers/rbac';
import type { Binding, Fit, Role } from '@/lib/controllers/rbac';
import { hasLabels, readWorkload } from '@/lib/controllers/workload';
import type { Workload } from '@/lib/controllers/workload';
import { groupBy } from '@/lib/model/group-by';
import { keyText, kindName } from '@/lib/model/kube';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';
import { MultiMap } from './multi-map';
import { LEASE, RBAC_GROUP, WORKLOAD_KINDS } from './supporting-kinds';

const SMALL_CLUSTER = 100;
const WORKLOAD_NAMES = new Set(WORKLOAD_KINDS.map(kindName));

export const placeOf = ({ namespace, name }: { namespace: string; name: string }): string =>
  `${namespace}/${name}`;

/** What bears on the choice of a controller, as opposed to its health. */
const outline = (workload: Workload | undefined): string =>
  JSON.stringify(workload && [workload.serviceAccount, workload.labels, workload.programs]);

/** `choice`: another controller may now be the right one. `health`: only how they are may differ. */
export type Impact = 'choice' | 'health' | undefined;

/** The workloads, pods, Leases and rights among which controllers are found. */
export class Platform {
  private readonly workloads = new Map<string, Workload>();
  private readonly workloadsByNamespace = new MultiMap<Workload>();
  private readonly pods = new Map<string, Pod>();
  private readonly podsByNamespace = new MultiMap<Pod>();
  private readonly operands = new Map<string, Pod>();
  private readonly leases = new Map<string, Lease>();
  private readonly roles = new Map<string, Role>();
  private readonly bindings = new Map<string, Binding>();
  private accountsByRole: Map<string, string[]> | undefined;

  /** Without an object, forgets the one of that key. */
  update(key: ObjectKey, object: KubeObject | undefined): Impact {
    const kind = kindName(key);
    if (kind === 'Pod') return this.setPod(key, object && readPod(object));
    if (WORKLOAD_NAMES.has(kind)) return this.setWorkload(key, object && readWorkload(object));
    if (kind === kindName(LEASE)) return this.setLease(key, object && readLease(object));
    if (key.group !== RBAC_GROUP) return undefined;

    this.accountsByRole = undefined;
    if (key.kind.endsWith('Binding'))
      replace(this.bindings, keyText(key), object && readBinding(object));
    else replace(this.roles, keyText(key), object && readRole(object));
    return 'choice';
  }

  /** Every workload, and one for each set of pods that belongs to none that is known. */
  candidates(): Workload[] {
    const all = new Map(this.workloads);
    for (const pod of this.pods.values()) {
      const { namespace, labels, serviceAccount, programs, isOver } = pod;
      const workload = {
        type: 'Pod',
        namespace,
        name: this.workloadOf(pod),
        labels,
        serviceAccount,
        programs,
      };
      if (!isOver && !all.has(placeOf(workload))) all.set(placeOf(workload), workload);
    }
    return [...all.values()];
  }

  current(workload: Workload): Workload | undefined {
    return this.workloads.get(placeOf(workload));
  }

  workloadOf(pod: Pod): string {
    if (pod.workload !== undefined) return pod.workload;
    const workloads = this.workloadsByNamespace.get(pod.namespace);
    const selecting = workloads.find(({ selector = {} }) => hasLabels(pod.labels, selector));
    return selecting?.name ?? workloadNameOf(pod.name);
  }

  pod(namespace: string, name: string): Pod | undefined {
    return this.pods.get(placeOf({ namespace, name }));
  }

  podsOf({ namespace, name }: Workload): Pod[] {
    return this.podsByNamespace
      .get(namespace)
      .filter((pod) => !pod.isOver && this.workloadOf(pod) === name);
  }

  /** Running pods that an operator may have made itself, or through a StatefulSet. */
  operandPods(): Iterable<Pod> {
    return this.operands.values();
  }

  allLeases(): Lease[] {
    return [...this.leases.values()];
  }

  /** Small enough for all its pods to be watched, and all its workloads weighed for every kind. */
  get isSmall(): boolean {
    return this.workloads.size <= SMALL_CLUSTER;
  }

  rightsOver(group: string, plural: string): Map<string, Fit> {
    return accountsThatWrite(this.roles.values(), this.boundAccounts(), group, plural);
  }

  /** `namespace/name` of each service account that may change something. */
  writingAccounts(): Set<string> {
    const writing = [...this.roles.values()].filter(({ writes }) => writes.length > 0);
    return new Set(writing.flatMap(({ id }) => this.boundAccounts().get(id) ?? []));
  }

  private boundAccounts(): Map<string, string[]> {
    if (!this.accountsByRole) {
      const byRole = groupBy([...this.bindings.values()], ({ role }) => role);
      this.accountsByRole = new Map(
        [...byRole].map(([role, bindings]) => [role, bindings.flatMap(({ accounts }) => accounts)]),
      );
    }
    return this.accountsByRole;
  }

  private setWorkload(key: ObjectKey, workload: Workload | undefined): Impact {
    const previous = replace(this.workloads, placeOf(key), workload);
    if (previous) this.workloadsByNamespace.delete(key.namespace, previous);
    if (workload) this.workloadsByNamespace.add(key.namespace, workload);
    return outline(previous) === outline(workload) ? 'health' : 'choice';
  }

  private setPod(key: ObjectKey, pod: Pod | undefined): Impact {
    const previous = replace(this.pods, placeOf(key), pod);
    if (previous) this.podsByNamespace.delete(key.namespace, previous);
    if (pod) this.podsByNamespace.add(key.namespace, pod);
    replace(this.operands, placeOf(key), pod?.isOperand && !pod.isOver ? pod : undefined);
    const newcomer = previous ? undefined : pod;
    if (!newcomer || newcomer.isOver) return 'health';
    const hasWorkload = this.workloads.has(placeOf({ ...key, name: this.workloadOf(newcomer) }));
    return hasWorkload ? 'health' : 'choice';
  }

  private setLease(key: ObjectKey, lease: Lease | undefined): Impact {
    if (key.namespace === 'kube-node-lease') return undefined;
    const previous = replace(this.leases, placeOf(key), lease);
    if (previous?.holder !== lease?.holder) return 'choice';
    // Every controller renews its Lease every few seconds, and a renewal in time changes nothing.
    return previous && lease && lease.renewedAt <= previous.expiresAt ? undefined : 'health';
  }
}

function replace<Value>(
  map: Map<string, Value>,
  key: string,
  value: Value | undefined,
): Value | undefined {
  const previous = map.get(key);
  if (value === undefined) map.delete(key);
  else map.set(key, value);
  return previous;
}
