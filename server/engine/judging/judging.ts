/**
 * The last of the engine's four parts. It keeps the queue of resources that changes have affected, and
 * goes over each in two steps. The survey works out what the resource depends on and what it adds to its
 * siblings' norms. Only when all are surveyed are the rules run, so no verdict rests on half a count.
 * This part alone opens, updates and closes findings. The store applies what it is told.
 */
import { traitsOf } from '@/lib/evidence/siblings';
import { earliest } from '@/lib/model/extremes';
import { sameJson } from '@/lib/model/json';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Finding, Verdict } from '@/lib/model/verdict';
import type { RuleSettings } from '@/lib/profiles/schema';
import type { RuleContext } from '@/lib/rules/context';
import { judge } from '@/lib/rules/judge';
import { STUCK } from '@/lib/rules/starved-pool';
import { HIDDEN_FAILURES } from '@/lib/rules/unhealthy-dependency';
import type { RecalledResource, ResourceChange } from '../batch';
import { affectedBy } from '../changes';
import type { Change } from '../changes';
import type { Logs } from '../logs/logs';
import { ensure } from '../maps';
import { BEING_READ, RETRY_AFTER } from '../objects/lookups';
import type { Resource } from '../objects/object-index';
import type { Objects } from '../objects/objects';
import type { WantedWatches } from '../wanted-watches';
import { Claims } from './claims';
import { contextOf, impliedReferences, watchesFor } from './context';
import type { Evidence } from './context';
import { ResourceHistory } from './resource-history';
import { Siblings } from './siblings';
import { obstacleTo, uncheckedAfter, verdictOf } from './verdict';
import { WorkQueue } from './work-queue';

export interface JudgingOptions extends Pick<
  Evidence,
  'now' | 'policy' | 'kubeContext' | 'isUndated' | 'controllers'
> {
  objects: Objects;
  logs: Pick<Logs, 'seriesAbout' | 'takeActivity' | 'forget'>;
  wanted: WantedWatches;
  rules: RuleSettings;
  keepsHistory: boolean;
}

/** A verdict waits this long for what it names to be read, so that it is stored once and not twice. */
const PATIENCE = 3 * SECOND;

/** What other resources' rules read of a resource's findings. */
const seenByOthers = (findings: readonly Finding[]): unknown[] =>
  findings
    .filter(({ rule }) => STUCK.includes(rule) || HIDDEN_FAILURES.includes(rule))
    .map(({ rule, severity, since, cause }) => [rule, severity, since, cause]);

export class Judging {
  readonly claims = new Claims();
  private readonly queue = new WorkQueue<Resource>();
  private readonly unsurveyed = new Set<Resource>();
  private readonly siblings = new Siblings();
  private readonly histories = new Map<Resource, ResourceHistory>();
  /** The resources that wait for what they name to be read, and since when. */
  private readonly waiting = new Map<Resource, Time>();
  private readonly unsent = new Set<ResourceHistory>();
  private readonly evidence: Evidence;

  constructor(private readonly options: JudgingOptions) {
    this.evidence = {
      ...options,
      normsFor: (resource) => this.siblings.normsFor(resource),
      findingsOf: (resource) => this.verdictOn(resource)?.findings ?? [],
      rivalsOf: (resource) => this.claims.rivalsOf(resource),
    };
  }

  get nextDeadline(): Time | undefined {
    const isBusy = !this.queue.isEmpty || this.unsent.size > 0 || this.siblings.isStale;
    return isBusy ? this.options.now() : this.queue.nextTimer;
  }

  get isIdle(): boolean {
    return this.queue.isEmpty && this.waiting.size === 0;
  }

  verdictOn(resource: Resource): Verdict | undefined {
    return this.histories.get(resource)?.verdict ?? resource.recalled?.verdict;
  }

  contextOf(resource: Resource): RuleContext {
    return contextOf(this.evidence, resource);
  }

  note(change: Change): void {
    if (change.type === 'removed') this.remove(change.resource, change.at, change.isUnwatched);
    if (change.type === 'event' && change.activity) {
      this.historyOf(change.resource).addActivity([change.activity]);
    }
    const { index } = this.options.objects;
    for (const resource of affectedBy(change, index)) {
      if (!index.resources.has(resource)) continue;
      this.unsurveyed.add(resource);
      this.queue.enqueue(resource);
    }
  }

  /** Returns the changes to norms, after which some resources are to be surveyed again. */
  survey(): Change[] {
    const { objects, wanted } = this.options;
    for (const resource of this.unsurveyed) {
      this.unsurveyed.delete(resource);
      const guesses = resource.references
        .filter(({ basis, optional }) => basis === 'guessed' && !optional)
        .map((reference) => ({
          reference,
          isFound: objects.index.get(reference.target) !== undefined,
        }));
      const children = objects.index.childrenOf(resource.object);
      this.siblings.set(resource, traitsOf({ facts: resource.state.facts, children, guesses }));
      objects.setImplied(resource, impliedReferences(this.evidence, resource));
      wanted.set(resource, watchesFor(this.evidence, resource));
    }
    return this.siblings.refresh();
  }

  /** Judges at most `limit` resources. `mayClose` is false until everything has been listed once. */
  run(limit: number, mayClose: boolean): void {
    for (const resource of this.queue.take(this.options.now(), limit)) {
      const before = seenByOthers(this.verdictOn(resource)?.findings ?? []);
      try {
        this.judge(resource, mayClose);
      } catch (error) {
        this.giveUp(resource, error);
      }
      const after = seenByOthers(this.verdictOn(resource)?.findings ?? []);
      if (!sameJson(before, after)) this.note({ type: 'findings', resource });
    }
  }

  take(): ResourceChange[] {
    const histories = [...this.unsent];
    this.unsent.clear();
    return histories.flatMap((history) => history.take());
  }

  private historyOf(resource: Resource): ResourceHistory {
    return ensure(this.histories, resource, () => {
      const history = new ResourceHistory(resource, resource.recalled, resource.revisedAt);
      resource.recalled = undefined;
      return history;
    });
  }

  private judge(resource: Resource, mayClose: boolean): void {
    const { objects, policy, rules, keepsHistory } = this.options;
    const { key } = resource.object;
    const history = this.historyOf(resource);
    // What is known of it may be out of date, so its verdict stands until its kind is read again.
    if (history.verdict && policy.isOutOfDate(objects.watches.stateOf(key, key.namespace))) {
      this.waiting.delete(resource);
      return;
    }
    const context = contextOf(this.evidence, resource);
    const { now, references, owners } = context;
    const needsGets = [...references, ...owners].filter(({ needsGet }) => needsGet);
    for (const { target } of needsGets) objects.lookups.get(target, now);

    const waitingSince = this.waiting.get(resource) ?? now;
    const isBeingRead = references.some((reference) => obstacleTo(reference) === BEING_READ);
    if (isBeingRead && now < waitingSince + PATIENCE) {
      this.waiting.set(resource, waitingSince);
      return this.queue.setTimer(resource, waitingSince + PATIENCE);
    }
    this.waiting.delete(resource);

    const judgement = judge(context, rules, history.verdict?.pending ?? [], mayClose);
    history.setVerdict(verdictOf(this.evidence, resource, context, judgement), context);
    if (keepsHistory) {
      this.record(resource, history);
      history.addLanes(context);
    }
    this.unsent.add(history);
    this.claims.update(resource, context);
    const retryAt = needsGets.length > 0 ? now + RETRY_AFTER : undefined;
    this.queue.setTimer(resource, earliest([judgement.recheckAt, retryAt]));
  }

  /** A fault in judging one resource leaves that one unchecked, and affects nothing else. */
  private giveUp(resource: Resource, error: unknown): void {
    const history = this.historyOf(resource);
    const { state: reported, claim } = resource.state.facts.status;
    const unchecked = [uncheckedAfter(error, 'every rule')];
    const { findings = [], links = [] } = history.verdict ?? {};
    const verdict = { reported, claim, findings, unchecked, links };
    history.setVerdict(verdict, { now: this.options.now(), past: resource.state.past });
    this.record(resource, history);
    this.waiting.delete(resource);
    this.unsent.add(history);
  }

  private record(resource: Resource, history: ResourceHistory): void {
    const { logs, controllers } = this.options;
    history.addRevisions(resource, this.siblings.normsFor(resource));
    history.addActivity(
      logs.takeActivity(resource, (source) => controllers.controls(source, resource)),
    );
  }

  private remove(resource: Resource | RecalledResource, at: Time, isUnwatched: boolean): void {
    if (!('object' in resource)) {
      const history = new ResourceHistory(resource, resource, at);
      history.end(resource.verdict, at, isUnwatched);
      this.unsent.add(history);
      return;
    }
    const history = this.historyOf(resource);
    const { state: reported, claim } = resource.state.facts.status;
    this.record(resource, history);
    history.end({ reported, claim }, at, isUnwatched);
    this.unsent.add(history);
    this.claims.remove(resource, at);
    this.siblings.remove(resource);
    this.queue.remove(resource);
    this.options.wanted.set(resource, []);
    this.options.logs.forget(resource);
    for (const kept of [this.histories, this.waiting, this.unsurveyed]) kept.delete(resource);
  }
}
