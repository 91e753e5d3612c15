import { keyOf, keyText } from '@/lib/model/kube';
import type { GroupKind, ObjectKey } from '@/lib/model/kube';
import { originOf } from '@/lib/model/observation';
import type {
  CoverageState,
  Demand,
  KindCoverage,
  ObjectSeen,
  Observation,
} from '@/lib/model/observation';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Verdict } from '@/lib/model/verdict';
import { ProfileSet } from '@/lib/profiles/profile-set';
import type { Profile } from '@/lib/profiles/schema';
import type { Batch, RecalledResource, ResourceChange } from '../batch';
import { EVENT } from '../built-in-kinds';
import { Engine } from '../engine';
import { anvilKind, GROUP, NOW } from './observations';

export const ANVIL: GroupKind = { group: GROUP, kind: 'Anvil' };

/** An engine on a clock of the test's own, with a cluster that answers what it asks. */
export class LiveEngine {
  now: Time = NOW;
  readonly engine: Engine;
  readonly demands: Demand[] = [];
  readonly batches: Batch[] = [];
  /** What a direct GET finds, whether or not a watch has told of it. */
  readonly objects = new Map<string, ObjectSeen>();
  readonly forbidden = new Set<string>();
  /** False leaves a followed log pending, as while its backlog arrives. */
  answersLogs = true;
  private readonly released = new Set<string>();
  private answered = 0;

  constructor(recalled: RecalledResource[] = [], profiles: Profile[] = [], name: string = 'lab') {
    this.engine = new Engine({
      identity: { key: name, cluster: name },
      now: () => this.now,
      settings: { profiles: new ProfileSet(profiles), rules: {} },
      want: (demand) => this.demands.push(demand),
      recalled,
    });
  }

  get changes(): ResourceChange[] {
    return this.batches.flatMap(({ resources }) => resources);
  }

  coverage(kind: GroupKind, state: CoverageState, namespace: string = ''): KindCoverage {
    const why = state === 'forbidden' ? `${kind.kind} is forbidden` : undefined;
    return {
      type: 'coverage',
      ...kind,
      namespace,
      state,
      why,
      selected: kind.group === GROUP,
      at: this.now,
    };
  }

  /** A cold start that lists these objects. */
  start(...listed: Observation[]): this {
    const live: Observation = { type: 'connection', state: 'live', at: this.now };
    return this.see(
      ...(listed.some(({ type }) => type === 'kind') ? [] : [anvilKind(true)]),
      this.coverage(EVENT, 'listed'),
      this.coverage(ANVIL, 'pending'),
      live,
      ...listed,
      this.coverage(ANVIL, 'listed'),
    );
  }

  see(...observations: Observation[]): this {
    for (const seen of observations) {
      if (seen.type === 'object') this.objects.set(keyText(keyOf(seen.object)), seen);
      if (seen.type === 'gone') this.objects.delete(keyText(seen.key));
    }
    this.engine.observe(observations);
    do {
      this.batches.push(this.engine.flush());
      const unanswered = this.demands.slice(this.answered);
      this.answered = this.demands.length;
      this.engine.observe(unanswered.flatMap((demand) => this.answer(demand)));
    } while (this.engine.hasWork);
    return this;
  }

  delete({ object }: ObjectSeen): this {
    return this.see({ type: 'gone', key: keyOf(object), uid: object.metadata.uid, at: this.now });
  }

  wait(minutes: number): this {
    this.now += minutes * MINUTE;
    return this.see();
  }

  verdict(name: string = 'north'): Verdict | undefined {
    return this.engine.judged().find(({ key }) => key.name === name)?.verdict;
  }

  rules(name: string = 'north'): string[] | undefined {
    return this.verdict(name)?.findings.map(({ rule }) => rule);
  }

  private answer(demand: Demand): Observation[] {
    if (demand.type === 'kind') {
      const { group, kind, namespace } = demand;
      const isListed = (key: ObjectKey): boolean =>
        key.kind === kind && [key.namespace, ''].includes(namespace) && this.released.has(kind);
      return [
        ...[...this.objects.values()].filter(({ object }) => isListed(keyOf(object))),
        this.coverage(
          { group, kind },
          this.forbidden.has(kind) ? 'forbidden' : 'listed',
          namespace,
        ),
      ];
    }
    if (demand.type === 'object') {
      return [
        this.objects.get(keyText(demand.key)) ?? { type: 'gone', key: demand.key, at: this.now },
      ];
    }
    if (demand.type === 'release') {
      this.released.add(demand.kind);
      return [];
    }
    return (this.answersLogs ? demand.containers : []).map((target) => ({
      type: 'log-coverage',
      origin: originOf(target),
      state: 'following',
      at: this.now,
    }));
  }
}
