import type { Time } from '@/lib/model/time';
import { searchTermsOf, soundsLikeAController } from '@/lib/controllers/choose-controller';
import { readLease } from '@/lib/controllers/lease';
import type { Lease } from '@/lib/controllers/lease';
import { readPod, workloadNameOf } from '@/lib/controllers/pod';
import type { Pod } from '@/lib/controllers/pod';
import { allowsWriting, fitOf, FITS, readBinding, readRole } from '@/lib/controllers/rbac';
import type { Binding, Fit, Role } from '@/lib/controllers/rbac';
import { namespacedName, readWorkload } from '@/lib/controllers/workload';
import type { Workload } from '@/lib/controllers/workload';
import { keyText, kindName } from '@/lib/model/kube';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';
import { isWorkload, LEASE, RBAC_GROUP } from '../built-in-kinds';
import { SetMap } from '../maps';

/** In a cluster this small, all pods may be watched to find a controller. */
const SMALL_CLUSTER = 100;

/** The term of every change that bears on all kinds. */
export const WHOLE_CLUSTER = 'cluster';
export const OPERAND_PODS = 'operand pods';

function replace<Value>(map: Map<string, Value>, key: string, value?: Value): Value | undefined {
  const previous = map.get(key);
  if (value === undefined) map.delete(key);
  else map.set(key, value);
  return previous;
}

/**
 * The workloads, pods, Leases and roles among which controllers are found. An update returns the search
 * terms that it bears on, and only the kinds that looked for one of those are looked at again.
 */
export class WorkloadIndex {
  /** Running pods that an operator may have made itself, or through a StatefulSet. */
  readonly operandPods = new Map<string, Pod>();
  readonly leases = new Map<string, Lease>();
  private readonly declared = new Map<string, Workload>();
  /** Those that are declared, and one for each set of pods that belongs to none of them. */
  private readonly workloads = new Map<string, Workload>();
  private readonly byTerm = new SetMap<string, Workload>();
  private readonly namedLikeControllers = new Set<Workload>();
  private readonly pods = new Map<string, Pod>();
  private readonly podsByName = new SetMap<string, Pod>();
  private readonly podsByWorkload = new SetMap<string, Pod>();
  private readonly leasesByHolder = new SetMap<string, Lease>();
  private readonly roles = new Map<string, Role>();
  private readonly rolesByGroup = new SetMap<string, Role>();
  private readonly bindings = new Map<string, Binding>();
  private readonly bindingsByRole = new SetMap<string, Binding>();
  private readonly bindingsByAccount = new SetMap<string, Binding>();

  get isSmall(): boolean {
    return this.declared.size <= SMALL_CLUSTER;
  }

  get hasOneController(): boolean {
    return this.namedLikeControllers.size <= 1;
  }

  /** Without a body, forgets the object of that key. */
  update(key: ObjectKey, body: KubeObject | undefined): string[] {
    const { isSmall, hasOneController } = this;
    const terms = this.set(key, body);
    const isOtherwise = isSmall !== this.isSmall || hasOneController !== this.hasOneController;
    return isOtherwise ? [...terms, WHOLE_CLUSTER] : terms;
  }

  get(id: string): Workload | undefined {
    return this.workloads.get(id);
  }

  find(term: string): ReadonlySet<Workload> {
    return this.byTerm.get(term);
  }

  podsOf(workload: Workload): Pod[] {
    return [...this.podsByWorkload.get(namespacedName(workload))];
  }

  /** A loose log file tells its pod's name, and not its namespace. */
  pod(name: string, namespace: string | undefined): Pod | undefined {
    if (namespace !== undefined) return this.pods.get(namespacedName({ namespace, name }));
    const [pod, other] = this.podsByName.get(name);
    return other ? undefined : pod;
  }

  /** The freshest first. */
  leasesOf(workload: Workload): Lease[] {
    const pods = this.podsOf(workload);
    const isOwn = ({ holder, namespace }: Lease): boolean =>
      [namespace, ''].includes(workload.namespace) || pods.some(({ name }) => name === holder);
    const leases = [...this.leasesByHolder.get(workload.name)].filter(isOwn);
    return leases.sort((a, b) => b.renewedAt - a.renewedAt);
  }

  /** The closest fit of each service account that may change a kind. */
  fitsFor(group: string, plural: string): Map<string, Fit> {
    const fits = new Map<string, Fit>();
    for (const role of this.rolesByGroup.get(group)) {
      const fit = fitOf(role, group, plural);
      for (const account of this.accountsOf(role.id)) {
        if (FITS.indexOf(fit) > FITS.indexOf(fits.get(account) ?? 'none')) fits.set(account, fit);
      }
    }
    return fits;
  }

  /** Undefined where the account's roles are not all known. With no namespace, any will do. */
  mayWrite(
    account: string,
    group: string,
    resource: string,
    namespace?: string,
    verb?: string,
  ): boolean | undefined {
    const bindings = [...this.bindingsByAccount.get(account)].filter(
      (binding) =>
        binding.namespace === '' || binding.namespace === (namespace ?? binding.namespace),
    );
    const roles = bindings.flatMap(({ role }) => this.roles.get(role) ?? []);
    const isAdmin = bindings.some(({ role }) => role === '/cluster-admin');
    if (isAdmin || roles.some((role) => allowsWriting(role, group, resource, verb))) return true;
    return roles.some(({ id }) => id.startsWith('/')) ? false : undefined;
  }

  /** False only where an account's roles and bindings are all known to be older. */
  mayHaveChangedSince(account: string, time: Time): boolean {
    return [...this.bindingsByAccount.get(account)]
      .flatMap((binding) => [binding, this.roles.get(binding.role)])
      .some((one) => (one?.changedAt ?? Infinity) >= time);
  }

  /** All that an account's roles allow, each as in "get secrets". */
  permissionsOf(account: string): Set<string> {
    const rules = [...this.bindingsByAccount.get(account)].flatMap(
      ({ role }) => this.roles.get(role)?.rules ?? [],
    );
    return new Set(
      rules.flatMap(({ verbs, resources }) =>
        verbs.flatMap((verb) => resources.map((resource) => `${verb} ${resource}`)),
      ),
    );
  }

  private accountsOf(role: string): string[] {
    return [...this.bindingsByRole.get(role)].flatMap(({ accounts }) => accounts);
  }

  private set(key: ObjectKey, body: KubeObject | undefined): string[] {
    const kind = kindName(key);
    if (kind === 'Pod') return this.setPod(namespacedName(key), body && readPod(body));
    if (kind === kindName(LEASE)) return this.setLease(key, body && readLease(body));
    if (isWorkload(key)) {
      replace(this.declared, namespacedName(key), body && readWorkload(body));
      return this.refreshWorkload(namespacedName(key));
    }
    if (key.group !== RBAC_GROUP) return [];
    return key.kind.endsWith('Binding')
      ? this.setBinding(keyText(key), body && readBinding(body))
      : this.setRole(namespacedName(key), body && readRole(body));
  }

  private refreshWorkload(id: string): string[] {
    const [pod] = this.podsByWorkload.get(id);
    const bare = pod && { type: 'Pod', ...pod, name: pod.workload };
    const workload = this.declared.get(id) ?? bare;
    const previous = replace(this.workloads, id, workload);
    if (previous === workload) return [`workload ${id}`];
    if (previous) {
      for (const term of searchTermsOf(previous)) this.byTerm.delete(term, previous);
      this.namedLikeControllers.delete(previous);
    }
    if (!workload) return [`workload ${id}`];
    const terms = searchTermsOf(workload);
    for (const term of terms) this.byTerm.add(term, workload);
    if (soundsLikeAController(workload)) this.namedLikeControllers.add(workload);
    return [`workload ${id}`, ...terms];
  }

  private setPod(id: string, pod: Pod | undefined): string[] {
    const previous = replace(this.pods, id, pod);
    const workloadOf = ({ namespace, workload }: Pod): string => `${namespace}/${workload}`;
    if (previous) {
      this.podsByName.delete(previous.name, previous);
      this.podsByWorkload.delete(workloadOf(previous), previous);
    }
    if (pod) this.podsByName.add(pod.name, pod);
    if (pod && !pod.isOver) this.podsByWorkload.add(workloadOf(pod), pod);
    const isOperand = pod !== undefined && pod.isOperand && !pod.isOver;
    const wasOperand = replace(this.operandPods, id, isOperand ? pod : undefined) !== undefined;
    const ids = new Set([previous, pod].flatMap((one) => (one ? [workloadOf(one)] : [])));
    const terms = [...ids].flatMap((workload) => this.refreshWorkload(workload));
    return isOperand || wasOperand ? [...terms, OPERAND_PODS] : terms;
  }

  private setLease(key: ObjectKey, lease: Lease | undefined): string[] {
    if (key.namespace === 'kube-node-lease') return [];
    const previous = replace(this.leases, namespacedName(key), lease);
    if (previous) this.leasesByHolder.delete(workloadNameOf(previous.holder), previous);
    if (lease) this.leasesByHolder.add(workloadNameOf(lease.holder), lease);
    // Every controller renews its Lease every few seconds, and a renewal in time changes nothing.
    const isRenewal =
      previous?.holder === lease?.holder && (lease?.renewedAt ?? 0) <= (previous?.expiresAt ?? 0);
    if (isRenewal) return [];
    return [previous, lease].flatMap((one) => (one ? [`lease ${workloadNameOf(one.holder)}`] : []));
  }

  private setRole(id: string, role: Role | undefined): string[] {
    const previous = replace(this.roles, id, role);
    const groupsOf = (one?: Role): string[] => one?.writes.flatMap(({ groups }) => groups) ?? [];
    if (previous) for (const group of groupsOf(previous)) this.rolesByGroup.delete(group, previous);
    if (role) for (const group of groupsOf(role)) this.rolesByGroup.add(group, role);
    return [
      ...[...groupsOf(previous), ...groupsOf(role)].map((group) => `group ${group}`),
      ...this.accountsOf(id).map((account) => `account ${account}`),
    ];
  }

  private setBinding(id: string, binding: Binding | undefined): string[] {
    const previous = replace(this.bindings, id, binding);
    if (previous) this.bindingsByRole.delete(previous.role, previous);
    for (const account of previous?.accounts ?? [])
      if (previous) this.bindingsByAccount.delete(account, previous);
    if (binding) this.bindingsByRole.add(binding.role, binding);
    for (const account of binding?.accounts ?? [])
      if (binding) this.bindingsByAccount.add(account, binding);
    return [previous, binding].flatMap((one) => [
      ...(one?.accounts ?? []).map((account) => `account ${account}`),
      ...(this.roles.get(one?.role ?? '')?.writes ?? []).flatMap(({ groups }) =>
        groups.map((group) => `group ${group}`),
      ),
    ]);
  }
}
