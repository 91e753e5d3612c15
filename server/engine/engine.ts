/**
 * The engine judges one source. It does no I/O and reads no clock of its own: observations go in, and
 * `flush` returns one batch of what has changed.
 *
 * It has four parts. `objects`, `logs` and `controllers` each keep an index, and return what changed in
 * it. Every change is shown to every part. `judging` looks it up in the table in `changes.ts`, queues the
 * resources that it affects, and runs the rules on them. What the parts need from a live source is kept
 * as a wanted set of watches, and all that differs for a capture is in one policy.
 */
import { isBuiltIn } from '@/lib/model/built-in';
import { earliest, latest } from '@/lib/model/extremes';
import { kindFromCrd } from '@/lib/model/kind';
import type { KindInfo } from '@/lib/model/kind';
import { displayName, keyOf } from '@/lib/model/kube';
import type { GroupKind, ObjectKey } from '@/lib/model/kube';
import type { Demand, ObjectSeen, Observation } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { EngineSettings } from '@/lib/profiles/profile-set';
import { redactText } from '@/lib/redaction/redact-text';
import type { RuleContext } from '@/lib/rules/context';
import type { Batch, ExternalClaim, RecalledResource, RivalClaim } from './batch';
import { NAMESPACE } from './built-in-kinds';
import type { Change } from './changes';
import { Controllers } from './controllers/controllers';
import { placeOfLog } from './controllers/log-follower';
import { WorkloadIndex } from './controllers/workload-index';
import type { JudgedResource } from './judged';
import { Judging } from './judging/judging';
import { uncheckedAfter } from './judging/verdict';
import { Logs } from './logs/logs';
import { Objects } from './objects/objects';
import { capturePolicy, livePolicy } from './policy';
import type { Policy } from './policy';
import { SourceReporter } from './source-status';
import { WantedWatches } from './wanted-watches';

/** The source's stored key, its display name, and the kubeconfig context for confirming commands. */
interface Identity {
  key: string;
  cluster: string;
  context?: string;
}

export interface EngineOptions {
  identity: Identity;
  now: () => Time;
  settings: EngineSettings;
  /** Absent for a capture, which can be asked for nothing more. */
  want?: (demand: Demand) => void;
  recalled?: RecalledResource[];
  /** Evidence from after this time is ignored. */
  horizon?: Time;
  /** False leaves revisions, spans and activity out of the batches. */
  keepsHistory?: boolean;
  /** A capture that does not say when it was taken, so `now` is only the earliest that it can be. */
  isUndated?: boolean;
}

export class Engine {
  readonly identity: Identity;
  private readonly now: () => Time;
  private readonly policy: Policy;
  private readonly objects: Objects;
  private readonly logs: Logs;
  private readonly controllers: Controllers;
  private readonly judging: Judging;
  private readonly wanted: WantedWatches;
  private readonly reporter: SourceReporter;
  /** How far the first reading has come: the selected kinds, then all that they need, then verdicts. */
  private stage: 'listing' | 'listed' | 'settled' | 'ready' = 'listing';

  constructor(options: EngineOptions) {
    const {
      identity,
      now,
      settings,
      want,
      recalled = [],
      horizon = Infinity,
      keepsHistory = true,
    } = options;
    const policy = want ? livePolicy(now, want) : capturePolicy(now);
    const shared = { source: identity.key, now, policy, horizon, keepsHistory, ...settings };
    const objects = new Objects({ ...shared, recalled });
    const workloads = new WorkloadIndex();
    const wanted = new WantedWatches(objects, policy, now);
    const logs = new Logs({
      ...shared,
      index: objects.index,
      kinds: objects.kinds,
      placeOf: (origin) => placeOfLog(origin, workloads, objects.index),
      mayControl: (source, resource) => this.controllers.mayControl(source, resource),
    });
    const controllers = new Controllers({ ...shared, objects, workloads, logs, wanted });
    this.judging = new Judging({
      ...shared,
      objects,
      logs,
      controllers,
      wanted,
      kubeContext: identity.context,
      isUndated: options.isUndated,
    });
    this.reporter = new SourceReporter(objects, logs, controllers, policy, now());
    this.identity = identity;
    this.now = now;
    this.policy = policy;
    this.objects = objects;
    this.logs = logs;
    this.controllers = controllers;
    this.wanted = wanted;
  }

  /** The newest time in the evidence that surely lies in the past. */
  get newestEvidence(): Time | undefined {
    this.apply(this.logs.finish());
    return latest([this.objects.newestTime, this.logs.newestTime]);
  }

  get hasWork(): boolean {
    return (this.nextDeadline() ?? Infinity) <= this.now();
  }

  observe(observations: Observation[]): void {
    // An object's fields are read by the kinds that are known, so those are learned first.
    for (const observation of observations) this.apply(this.learnKindFrom(observation));
    for (const observation of observations) this.apply(this.take(observation));
  }

  setRivals(claims: RivalClaim[]): void {
    this.apply(this.judging.claims.setRivals(claims));
  }

  /** When `flush` next has something to do, if no observation comes first. */
  nextDeadline(): Time | undefined {
    const { judging, controllers, wanted, logs, reporter } = this;
    if (reporter.heldUntil === Infinity) return undefined;
    const deadlines = [judging, controllers, wanted].map((part) => part.nextDeadline);
    const due = logs.hasUnfinished ? this.now() : earliest(deadlines);
    return due === undefined ? undefined : Math.max(due, reporter.heldUntil);
  }

  /** Judges at most `limit` resources, so that a long list can be committed in slices. */
  flush(limit: number = Infinity): Batch {
    const { judging, controllers, reporter, objects } = this;
    this.apply(this.logs.finish());
    if (this.now() >= reporter.heldUntil) {
      this.prepare();
      const isSettled = this.stage === 'settled' || this.stage === 'ready';
      judging.run(limit, isSettled);
      const isIdle = judging.isIdle && !objects.lookups.isWaiting && !controllers.isStale;
      if (isSettled && isIdle && objects.watches.kindsIn('pending').length === 0)
        this.stage = 'ready';
    }
    return {
      at: this.now(),
      status: reporter.status(this.stage === 'ready'),
      resources: judging.take(),
      kinds: reporter.takeKinds(),
      controllers: controllers.takeReports(),
      gaps: reporter.takeGaps(),
      claims: judging.claims.take(),
    };
  }

  judged(): JudgedResource[] {
    const { cluster } = this.identity;
    return [...this.objects.index.resources].flatMap((resource) => {
      const verdict = this.judging.verdictOn(resource);
      const { key, uid, createdAt } = resource.object;
      return verdict ? [{ id: resource.id, key, uid, createdAt, cluster, verdict }] : [];
    });
  }

  claims(): ExternalClaim[] {
    return this.judging.claims.all;
  }

  unreadableKinds(state: 'failing' | 'forbidden'): string[] {
    return this.reporter.unreadableKinds(state);
  }

  kindOf(kind: GroupKind): KindInfo | undefined {
    return this.objects.kinds.get(kind);
  }

  /** All that the rules see of a resource. */
  inspect(id: string): RuleContext | undefined {
    const resource = [...this.objects.index.resources].find((one) => one.id === id);
    return resource && this.judging.contextOf(resource);
  }

  private apply(changes: Change[]): void {
    for (const change of changes) {
      // Judging goes first, as it may have a last use for what the others are about to forget.
      this.judging.note(change);
      this.controllers.note(change);
      this.logs.note(change);
      this.wanted.note(change);
      this.reporter.note(change);
    }
  }

  private learnKindFrom(observation: Observation): Change[] {
    if (observation.type === 'kind') return this.objects.learnKind(observation.kind);
    if (observation.type !== 'object') return [];
    const { object } = observation;
    const kind = object.kind === 'CustomResourceDefinition' && kindFromCrd(object);
    if (kind) return this.objects.learnKind(kind);
    this.objects.kinds.inferFrom(keyOf(object));
    return [];
  }

  private take(observation: Observation): Change[] {
    const { objects, logs, reporter } = this;
    switch (observation.type) {
      case 'object':
        return observation.object.kind === 'CustomResourceDefinition' ? [] : this.see(observation);
      case 'gone':
        return objects.lose(observation);
      case 'unreadable':
        objects.lookups.refuse(observation.key, observation.why, this.now());
        return [{ type: 'lookup', key: observation.key }];
      case 'coverage':
        return objects.cover(observation);
      case 'log':
        // Knowing the controllers settles which of several namesakes a line is about.
        if (this.controllers.isStale && !logs.isReading(observation.origin)) {
          this.apply(this.controllers.refresh());
        }
        return logs.read(observation);
      case 'log-coverage':
        return logs.cover(observation);
      case 'gap':
        objects.watches.noteGap(observation);
        return [];
      case 'connection':
        reporter.connect(observation, this.now());
        return [];
      case 'warning':
        reporter.warn(redactText(observation.text));
        return [];
      case 'write':
        return objects.noteWrite(observation);
      case 'kind':
        return [];
    }
  }

  /** An object that cannot be read is kept by its identity alone, and affects nothing else. */
  private see(seen: ObjectSeen): Change[] {
    try {
      return this.objects.see(seen);
    } catch (error) {
      const { apiVersion, kind, metadata } = seen.object;
      const { name, namespace, uid, creationTimestamp } = metadata;
      const object = { apiVersion, kind, metadata: { name, namespace, uid, creationTimestamp } };
      const unchecked = uncheckedAfter(error, 'status');
      this.reporter.warn(`${displayName(keyOf(object))} was not read. ${unchecked.why}.`);
      return this.objects.see({ ...seen, object, unchecked: [unchecked] });
    }
  }

  /** Lets the parts take in each other's changes, until the resources in the queue can be judged. */
  private prepare(): void {
    const { controllers, judging, wanted, objects, policy } = this;
    const isConnected = this.reporter.state !== 'connecting';
    const isListing = (): boolean =>
      objects.watches.kindsIn('pending').some(({ selected }) => selected);
    if (this.stage === 'listing' && isConnected && !isListing()) {
      this.stage = 'listed';
      // Whether a namespace is terminating bears on every resource in it.
      wanted.set(this, [{ ...NAMESPACE, namespace: '' }]);
    }
    this.apply(controllers.refresh());
    // A line is of use only once the resource that it speaks of is known.
    if (this.stage !== 'listing') this.apply(controllers.followLogs());
    this.apply(controllers.refresh());
    for (let changes = judging.survey(); changes.length > 0; changes = judging.survey())
      this.apply(changes);
    this.apply(wanted.reconcile());
    if (this.stage !== 'listed' || objects.watches.kindsIn('pending').length > 0) return;

    this.stage = 'settled';
    // What was stored and has not been seen again is gone, unless its kind cannot be read.
    const isGone = (key: ObjectKey): boolean =>
      !(isBuiltIn(key) || objects.watches.isSelected(key)) ||
      !policy.isOutOfDate(objects.watches.stateOf(key, key.namespace));
    const withFindings = [...objects.index.resources].filter(
      (one) => judging.verdictOn(one)?.findings.length,
    );
    this.apply([...objects.dismissAwaited(isGone, this.now()), { type: 'settled', withFindings }]);
  }
}
