import { isBuiltIn } from '@/lib/model/built-in';
import { kindFromCrd } from '@/lib/model/kind';
import type { KindInfo } from '@/lib/model/kind';
import { keyOf, kindName } from '@/lib/model/kube';
import type { KindCoverage, ObjectGone, ObjectSeen, Observation } from '@/lib/model/observation';
import { redactText } from '@/lib/redaction/redact-text';
import type { Connection } from './connection';
import { isBarred } from './coverage';
import type { Intake } from './intake';
import type { KindReporter } from './kind-report';
import { withFindings } from './resource';
import { isEvent } from './supporting-kinds';
import type { World } from './world';

/** Hands each observation to the part of the engine that it concerns. */
export class Dispatcher {
  /** A capture's custom objects wait for its CRDs, which may come later and say what they name. */
  private deferred: (ObjectSeen | ObjectGone)[] = [];

  constructor(
    private readonly world: World,
    private readonly intake: Intake,
    private readonly connection: Connection,
    private readonly kinds: KindReporter,
  ) {}

  get hasDeferred(): boolean {
    return this.deferred.length > 0;
  }

  dispatch(observation: Observation): void {
    const { logs, logBook, controllers, lookups, agenda, table, now } = this.world;
    switch (observation.type) {
      case 'object':
      case 'gone':
        return this.receive(observation);
      case 'unreadable':
        lookups.refuse(observation.key, observation.why, now());
        return agenda.touchAll(table.byTarget.get(observation.key));
      case 'kind':
        return this.learnKind(observation.kind);
      case 'coverage':
        return this.cover(observation);
      case 'gap':
        return this.world.coverage.noteGap(observation);
      case 'log':
        this.admitDeferred();
        return logs.read(observation);
      case 'log-coverage':
        logBook.record(observation);
        return controllers.touch('health');
      case 'connection':
        return this.connection.change(observation, now());
      case 'warning':
        return this.connection.warn(redactText(observation.text));
    }
  }

  admitDeferred(): void {
    if (!this.hasDeferred) return;
    const deferred = this.deferred.reverse();
    this.deferred = [];
    for (let next = deferred.pop(); next; next = deferred.pop()) this.admit(next);
    this.world.controllers.refresh(false);
  }

  private receive(observation: ObjectSeen | ObjectGone): void {
    const key = observation.type === 'object' ? keyOf(observation.object) : observation.key;
    if (observation.type === 'object' && key.kind === 'CustomResourceDefinition') {
      const kind = kindFromCrd(observation.object);
      return kind && this.learnKind(kind);
    }
    if (this.world.isLive || isBuiltIn(key)) return this.admit(observation);
    if (observation.type === 'object') this.world.catalogue.inferFrom(key);
    this.deferred.push(observation);
  }

  private admit(observation: ObjectSeen | ObjectGone): void {
    if (observation.type === 'object') return this.intake.see(observation);
    if (observation.at <= (this.world.horizon ?? Infinity)) this.intake.lose(observation);
  }

  private learnKind(kind: KindInfo): void {
    const { catalogue, coverage, agenda, table, isLive } = this.world;
    catalogue.add(kind);
    coverage.forget(kind);
    if (isLive && !isBuiltIn(kind)) this.kinds.touch(kind);
    agenda.touchAll(table.byKey.valuesOf(kind));
    agenda.touchAll(table.byTarget.valuesOf(kind));
  }

  private cover(observation: KindCoverage): void {
    const { coverage, agenda, table, controllers, isLive } = this.world;
    const { state, selected, namespace, at } = observation;
    const name = kindName(observation);
    const wasSelected = coverage.isSelected(observation);
    const wasBarred = isBarred(coverage.sightOf(observation, namespace));
    coverage.record(observation);
    if (isLive || state !== 'listed') this.kinds.touch(observation);
    controllers.touch('health');

    const isHere = (place: string): boolean => namespace === '' || place === namespace;
    if (isLive && wasSelected && (state === 'dropped' || !selected)) {
      const unwatched = [...table.byKey.valuesOf(observation, namespace)];
      for (const { entry } of unwatched) this.intake.remove(entry, at);
      if (!selected) coverage.forget(observation);
    }
    if (state === 'listed' && selected) {
      table.dismissAwaited((key) => kindName(key) === name && isHere(key.namespace), at);
    }
    if (state === 'pending') return;
    agenda.touchAll(table.byTarget.valuesOf(observation, namespace));
    // A first list changes no verdict by itself, but it may end one that was held for lack of it.
    const bearsOnAll = wasBarred || isBarred(observation);
    const affected = isEvent(observation)
      ? table.all
      : table.byKey.valuesOf(observation, namespace);
    agenda.touchAll(bearsOnAll ? affected : withFindings(affected));
  }
}
