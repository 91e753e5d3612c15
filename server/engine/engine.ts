import { earliest, latest } from '@/lib/model/extremes';
import type { KindInfo } from '@/lib/model/kind';
import type { GroupKind } from '@/lib/model/kube';
import type { Observation } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { Dossier } from '@/lib/rules/dossier';
import type { SourceIdentity } from '@/server/sources/source';
import { adjudicate } from './adjudicate';
import type { Batch, ExternalClaim, RivalClaim } from './batch';
import { unreadableKinds } from './blind-spots';
import { Connection } from './connection';
import { isBarred } from './coverage';
import { Dispatcher } from './dispatcher';
import { dossierOf } from './dossier';
import { Intake } from './intake';
import type { JudgedResource } from './judged';
import { KindReporter } from './kind-report';
import { Readiness } from './readiness';
import { identityOf, takeChange } from './resource';
import type { Resource } from './resource';
import { World } from './world';
import type { EngineOptions } from './world';

/** All that the rules see of a resource, and why its controller was chosen. */
export interface Inspection {
  dossier: Dossier;
  controllerWhy?: string;
}

/**
 * Judges one source. It does no I/O and reads no clock of its own: observations go in, and `flush`
 * judges the resources that they touched, or whose timers ran out, and says what changed.
 */
export class Engine {
  private readonly world: World;
  private readonly intake: Intake;
  private readonly connection: Connection;
  private readonly kinds: KindReporter;
  private readonly dispatcher: Dispatcher;
  private readonly readiness: Readiness;

  constructor(options: EngineOptions) {
    this.world = new World(options);
    this.intake = new Intake(this.world);
    this.connection = new Connection(this.world.isLive, options.now());
    this.kinds = new KindReporter(this.world);
    this.dispatcher = new Dispatcher(this.world, this.intake, this.connection, this.kinds);
    this.readiness = new Readiness(this.world, this.connection);
  }

  get identity(): SourceIdentity {
    return this.world.identity;
  }

  get newestEvidence(): Time | undefined {
    this.takeIn();
    return latest([this.intake.newestTime, this.world.logs.newestTime]);
  }

  get hasWork(): boolean {
    return (this.nextDeadline() ?? Infinity) <= this.world.now();
  }

  observe(observations: Observation[]): void {
    for (const observation of observations) this.dispatcher.dispatch(observation);
  }

  setRivals(claims: RivalClaim[]): void {
    this.world.agenda.touchAll(this.world.claims.setRivals(claims));
  }

  /** When `flush` next has something to do, observations aside. */
  nextDeadline(): Time | undefined {
    const { agenda, controllers, table, logs, now } = this.world;
    const { heldUntil } = this.connection;
    if (heldUntil === Infinity) return undefined;
    const isBusy =
      !agenda.isEmpty ||
      controllers.isTouched ||
      table.hasFarewells ||
      logs.hasUnfinished ||
      this.dispatcher.hasDeferred;
    const due = isBusy ? now() : earliest([agenda.nextTimer, controllers.recheckAt]);
    return due === undefined ? undefined : Math.max(due, heldUntil);
  }

  /** Judges at most `limit` resources, so that a re-list can be committed in slices. */
  flush(limit: number = Infinity): Batch {
    const { agenda, controllers, table, coverage, claims } = this.world;
    const now = this.world.now();
    const judged = new Set<Resource>();
    this.takeIn();
    if (now >= this.connection.heldUntil) {
      this.readiness.update();
      this.refreshControllers();
      for (const resource of agenda.take(now, limit)) this.judge(resource, judged);
    }
    for (const kind of controllers.takeTouchedKinds()) this.kinds.touch(kind);
    return {
      at: now,
      status: this.readiness.status(),
      resources: [...table.takeFarewells(), ...[...judged].flatMap(takeChange)],
      kinds: this.kinds.take(),
      controllers: controllers.takeChanges(),
      gaps: [...this.connection.takeGaps(), ...coverage.takeGaps()],
      claims: claims.take(),
    };
  }

  judged(): JudgedResource[] {
    const { cluster } = this.identity;
    return [...this.world.table.all].flatMap((resource) => {
      const { verdict } = resource;
      return verdict ? [{ ...identityOf(resource), cluster, verdict }] : [];
    });
  }

  claims(): ExternalClaim[] {
    return [...this.world.table.all].flatMap(({ claim }) => (claim?.identity ? [claim] : []));
  }

  unreadableKinds(state: 'failing' | 'forbidden'): string[] {
    return unreadableKinds(this.world, state);
  }

  kindOf(kind: GroupKind): KindInfo | undefined {
    return this.world.catalogue.get(kind);
  }

  inspect(id: string): Inspection | undefined {
    const resource = [...this.world.table.all].find((candidate) => candidate.id === id);
    if (!resource) return undefined;
    const controllerWhy = this.world.controllers.of(resource.controllerKind)?.choice?.why;
    return { dossier: dossierOf(this.world, resource, this.readiness.isSettled), controllerWhy };
  }

  private takeIn(): void {
    this.dispatcher.admitDeferred();
    this.world.logs.finishRecords();
  }

  /** A line finds its subject only once that is known, and the speaker is taken for its controller. */
  private refreshControllers(): void {
    const { controllers, logs } = this.world;
    const mayFindSubjects = this.intake.hasNewcomers || controllers.willChoose;
    controllers.refresh(this.readiness.hasListed);
    if (mayFindSubjects) logs.retryStrays();
    this.intake.hasNewcomers = false;
  }

  private judge(resource: Resource, judged: Set<Resource>): void {
    const { coverage, claims, isLive } = this.world;
    const { key } = resource.entry;
    const isUnreadable = isLive && isBarred(coverage.sightOf(key, key.namespace));
    // What is known of it may be out of date, so its verdict stands until its kind is read again.
    const isHeld = isUnreadable && resource.verdict !== undefined;
    const dossier = isHeld ? undefined : adjudicate(this.world, resource, this.readiness.isSettled);
    this.readiness.noteWaiting(resource, !dossier && !isHeld);
    if (!dossier) return;

    claims.update(resource, dossier);
    if (resource.revisions === 1) this.kinds.touch(key);
    judged.add(resource);
  }
}
