/**
 * The engine's part for controllers. For each kind that has resources, it chooses the controller and
 * keeps up with how that is doing. A kind is looked at again only when something changes under one of the
 * search terms by which it was last looked for, so an unrelated workload or role costs next to nothing.
 */
import type { Outage } from '@/lib/controllers/health';
import { isDeepStrictEqual } from 'node:util';
import { accountOf, namespacedName, isInstalledAgain } from '@/lib/controllers/workload';
import type { Workload } from '@/lib/controllers/workload';
import { specWrittenAt, statusWrittenAt } from '@/lib/evidence/facts';
import { isBuiltIn } from '@/lib/model/built-in';
import { earliest } from '@/lib/model/extremes';
import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import type { ProfileSet } from '@/lib/profiles/profile-set';
import type { ControllerChange } from '../batch';
import {
  AUTOSCALER,
  CRON_JOB,
  isWorkload,
  JOB,
  LEASE,
  POD,
  RBAC_GROUP,
  SECRET,
} from '../built-in-kinds';
import type { Change } from '../changes';
import { controllerId } from '../ids';
import type { LogSource } from '../logs/log-source';
import type { Logs } from '../logs/logs';
import { ensure, SetMap } from '../maps';
import type { Resource } from '../objects/object-index';
import type { Objects } from '../objects/objects';
import type { Policy } from '../policy';
import type { WantedWatches } from '../wanted-watches';
import { ControllerReporter } from './controller-report';
import {
  examine,
  hasLostPermission,
  hasRegainedPermission,
  kindOutageOf,
  logAccessOf,
} from './examine';
import type { Examination, Surroundings } from './examine';
import type { ControllerOutlook, KindController } from './kind-controller';
import { findController, NOT_FOUND, watchesFor } from './find-controller';
import { containersOf, LogFollower } from './log-follower';
import { OPERAND_PODS, WHOLE_CLUSTER } from './workload-index';
import type { WorkloadIndex } from './workload-index';

export interface ControllersOptions {
  source: string;
  now: () => Time;
  policy: Policy;
  profiles: ProfileSet;
  objects: Pick<Objects, 'index' | 'kinds' | 'watches' | 'lookups'>;
  workloads: WorkloadIndex;
  logs: Pick<Logs, 'sources' | 'bySubject' | 'follow'>;
  wanted: WantedWatches;
}

export class Controllers {
  private readonly reporter: ControllerReporter;
  private readonly follower: LogFollower;
  private readonly byKind = new Map<string, KindController>();
  private readonly byTerm = new SetMap<string, KindController>();
  private readonly stale = new Set<KindController>();
  /** When the first of them has to be looked at by the clock alone. This may be early. */
  private recheckAt: Time | undefined;
  /** The Leases that were fetched to make sure that they had lapsed, with their last renewals. */
  private readonly doubted = new Map<string, Time>();
  /** By workload, the crash loop from which it has not yet recovered. */
  private readonly crashLoops = new Map<string, Outage>();

  constructor(private readonly options: ControllersOptions) {
    this.reporter = new ControllerReporter(options.source);
    this.follower = new LogFollower(options.workloads, options.objects.index, options.policy);
  }

  get isStale(): boolean {
    return this.stale.size > 0;
  }

  get nextDeadline(): Time | undefined {
    return this.isStale ? this.options.now() : this.recheckAt;
  }

  of(kind: GroupKind): KindController | undefined {
    return this.byKind.get(kindName(kind));
  }

  /** Whether a log's lines about a resource are its controller's. */
  controls(source: string, { controllerKind }: Resource): boolean {
    return this.of(controllerKind)?.outlook.sources.includes(source) ?? false;
  }

  /** False only where hard evidence has picked some other workload. */
  mayControl(source: LogSource, resource: Resource): boolean {
    if (source.group !== undefined) return source.group === resource.controllerKind.group;
    const choice = this.of(resource.controllerKind)?.choice;
    const workload = this.options.workloads.get(source.id);
    if (choice?.basis !== 'declared' || !workload) return true;
    const isRival = choice.workloads.some((chosen) => isInstalledAgain(chosen, workload));
    return isRival || this.controls(source.id, resource);
  }

  note(change: Change): void {
    if (change.type === 'resource') this.noteResource(change.resource);
    if (change.type === 'removed' && 'object' in change.resource) this.noteRemoval(change.resource);
    if (change.type === 'kind') this.markStale([`kind ${kindName(change.kind)}`]);
    if (change.type === 'built-in')
      this.markStale(this.options.workloads.update(change.key, change.body));
    if (change.type === 'log-source') {
      this.markStale([`workload ${change.id}`, ...change.kinds.map((kind) => `log ${kind}`)]);
    }
    if (change.type === 'watch') {
      const { kind, namespace } = change;
      const showsHealth = kind.kind === POD.kind || kind.kind === LEASE.kind;
      if (showsHealth && namespace !== '') this.markStale([`namespace ${namespace}`, NOT_FOUND]);
      else if (showsHealth || isWorkload(kind) || kind.group === RBAC_GROUP)
        this.markStale([WHOLE_CLUSTER]);
      else this.markStale([`kind ${kindName(kind)}`]);
    }
  }

  refresh(): Change[] {
    const { now, policy, objects, workloads, logs } = this.options;
    const isDue = ({ recheckAt = Infinity }: { recheckAt?: Time }): boolean => recheckAt <= now();
    if (isDue({ recheckAt: this.recheckAt })) {
      for (const controller of this.byKind.values())
        if (isDue(controller)) this.stale.add(controller);
      const waiting = [...this.byKind.values()].filter((controller) => !isDue(controller));
      this.recheckAt = earliest(waiting.map(({ recheckAt }) => recheckAt));
    }
    const around = {
      now: now(),
      policy,
      watches: objects.watches,
      workloads,
      sources: logs.sources,
    };
    const stale = [...this.stale];
    this.stale.clear();
    const examined = new Map<string, Examination>();
    return stale.flatMap((controller) => this.review(controller, around, examined));
  }

  /** Asks for the logs of the controllers, and of the pods that resources own. */
  followLogs(): Change[] {
    const origins = this.follower.update(this.byKind.values());
    return origins ? this.options.logs.follow(origins) : [];
  }

  takeReports(): ControllerChange[] {
    return this.reporter.take((workload) =>
      [...this.byTerm.get(`workload ${namespacedName(workload)}`)].some(({ choice }) =>
        choice?.workloads.some((chosen) => namespacedName(chosen) === namespacedName(workload)),
      ),
    );
  }

  private markStale(terms: string[]): void {
    if (terms.includes(OPERAND_PODS)) this.follower.mayOwnOthers = true;
    for (const term of terms)
      for (const controller of this.byTerm.get(term)) this.stale.add(controller);
  }

  private noteResource(resource: Resource): void {
    const { controllerKind: kind, profile, object, state } = resource;
    const controller = ensure(this.byKind, kindName(kind), (): KindController => ({
      kind: { group: kind.group, kind: kind.kind },
      override: profile.controller ?? this.options.profiles.forKind(kind).controller,
      statusManagers: new Set(),
      usesStatusSubresource: false,
      reports: false,
      lastStatusWriteAt: 0,
      waiting: new Map(),
      fits: new Map(),
      terms: [],
      outlook: { logs: { covered: false }, sources: [], ownedKinds: [] },
      containers: [],
    }));
    const { statusManagers, waiting, reports, outlook, terms } = controller;
    const { status, writes, generation = 0, createdAt } = state.facts;
    const [managers, waiters] = [statusManagers.size, waiting.size];
    if (!isBuiltIn(object.key)) {
      for (const write of writes) if (write.status) statusManagers.add(write.manager);
      controller.usesStatusSubresource ||= writes.some(({ isSubresource }) => isSubresource);
      controller.lastStatusWriteAt = Math.max(
        controller.lastStatusWriteAt,
        statusWrittenAt(state.facts) ?? 0,
      );
    }
    controller.reports ||= status.hasStatus && status.state !== 'unknown';

    const isBehind = (status.observedGeneration?.value ?? Infinity) < generation;
    const isEdit = isBehind && status.state === 'ready';
    const since = isEdit ? (state.past.behindSince ?? specWrittenAt(state.facts)) : createdAt;
    const isWaiting = isEdit || (!status.hasStatus && status.state === 'unknown');
    if (isWaiting && since !== undefined) waiting.set(resource, { since, isEdit });
    else waiting.delete(resource);

    const isNews =
      terms.length === 0 || managers !== statusManagers.size || reports !== controller.reports;
    const pilesUp = controller.reports && waiting.size > Math.max(1, waiters);
    if (isNews || pilesUp || outlook.view?.kindOutage) this.stale.add(controller);
    const isNewOwner =
      resource.revisionCount === 1 && this.options.objects.index.childrenOf(object).length > 0;
    if (isNewOwner) this.follower.mayOwnOthers = true;
  }

  private noteRemoval(resource: Resource): void {
    const controller = this.of(resource.controllerKind);
    if (controller?.waiting.delete(resource)) this.stale.add(controller);
  }

  private review(
    controller: KindController,
    around: Surroundings,
    examined: Map<string, Examination>,
  ): Change[] {
    const { objects, wanted } = this.options;
    const { kind } = controller;
    const hasResources = objects.index.byControllerKind.get(kindName(kind)).size > 0;
    if (!hasResources && !objects.watches.isSelected(kind)) {
      this.setTerms(controller, []);
      this.byKind.delete(kindName(kind));
      wanted.set(controller, []);
      this.follower.isStale = true;
      return [];
    }
    this.setTerms(controller, findController(controller, this.options));
    const examinations = (controller.choice?.workloads ?? []).map((workload) =>
      ensure(examined, namespacedName(workload), () => this.examine(around, workload)),
    );
    const deadlines = examinations.flatMap((one) => one.deadlines);
    controller.recheckAt = earliest(deadlines.filter((time) => time > around.now));
    this.recheckAt = earliest([this.recheckAt, controller.recheckAt]);
    wanted.set(controller, watchesFor(controller, this.options));
    const containers = examinations.flatMap((one) =>
      containersOf(one, around.workloads, controller.override),
    );
    this.follower.isStale ||= !isDeepStrictEqual(containers, controller.containers);
    controller.containers = containers;

    const outlook = this.outlookOf(controller, examinations, around);
    if (isDeepStrictEqual(outlook, controller.outlook)) return [];
    controller.outlook = outlook;
    return [{ type: 'controller', kind }];
  }

  private examine(around: Surroundings, workload: Workload): Examination {
    const id = namespacedName(workload);
    const examination = examine(around, workload, this.crashLoops.get(id));
    const { health } = examination;
    if (typeof health === 'object' && health.isCrashLoop) this.crashLoops.set(id, health);
    else if (health === 'running' || (typeof health === 'object' && health.isStopped))
      this.crashLoops.delete(id);
    this.reporter.note(examination, around);
    // A watch that has gone deaf looks like a Lease that is not renewed. One GET tells them apart.
    const lease = examination.lapsedLease;
    if (lease && this.doubted.get(namespacedName(lease)) !== lease.renewedAt) {
      this.doubted.set(namespacedName(lease), lease.renewedAt);
      around.policy.want?.({
        type: 'object',
        key: { ...LEASE, namespace: lease.namespace, name: lease.name },
      });
    }
    return examination;
  }

  private setTerms(controller: KindController, terms: string[]): void {
    for (const term of controller.terms) this.byTerm.delete(term, controller);
    for (const term of terms) this.byTerm.add(term, controller);
    controller.terms = terms;
  }

  private outlookOf(
    controller: KindController,
    examinations: Examination[],
    around: Surroundings,
  ): ControllerOutlook {
    const { objects, logs, source, workloads } = this.options;
    const { kind, choice } = controller;
    const given = [...logs.bySubject.get(kind.group)].filter(({ group }) => group === kind.group);
    const sources = [...new Set([...examinations.flatMap((one) => one.source ?? []), ...given])];
    // Of several that do the same job, the controller is down only if they all are.
    const main = examinations.find(({ health }) => typeof health === 'string') ?? examinations[0];
    const mayMake = (owned: GroupKind): boolean | undefined =>
      main &&
      workloads.mayWrite(accountOf(main.workload), owned.group, objects.kinds.pluralOf(owned));
    const outlook = {
      logs: logAccessOf(around, sources, main),
      sources: [...examinations.map(({ workload }) => workload), ...given].map(namespacedName),
      ownedKinds: [
        // A controller that makes CronJobs gets Jobs too, without any permission for Jobs.
        ...(mayMake(JOB) || mayMake(CRON_JOB) ? [JOB] : []),
        ...[CRON_JOB, AUTOSCALER].filter((owned) => mayMake(owned) ?? false),
        ...[SECRET, POD].filter((owned) => main && mayMake(owned) && controller.reports),
      ],
    };
    if (!main || !choice) return outlook;

    const plural = objects.kinds.pluralOf(kind);
    const hasLost = hasLostPermission(around, controller, main.workload, plural);
    controller.lostPermissionAt = hasLost ? (controller.lostPermissionAt ?? around.now) : undefined;
    const { namespace, name } = main.workload;
    const seen = examinations.filter(({ seesPods }) => seesPods);
    const pods = Object.fromEntries(seen.map(({ workload }) => [workload.name, [] as string[]]));
    for (const one of seen)
      pods[one.workload.name]?.push(...one.pods.map((pod) => pod.name).sort());
    const view = {
      id: controllerId(source, namespace, name),
      namespace,
      name,
      basis: choice.basis,
      because: choice.because,
      health: main.health,
      kindOutage: kindOutageOf(around, controller, main, plural),
      hasRegainedPermission: hasRegainedPermission(around, controller, main, plural),
      pods,
    };
    return { ...outlook, view };
  }
}
