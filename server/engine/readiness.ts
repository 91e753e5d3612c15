import { isBuiltIn } from '@/lib/model/built-in';
import type { SourceStatus } from './batch';
import { narrowedKinds, unreadableKinds } from './blind-spots';
import type { Connection } from './connection';
import { isBarred } from './coverage';
import { withFindings } from './resource';
import type { Resource } from './resource';
import { NAMESPACE } from './supporting-kinds';
import type { World } from './world';

const NAMED = 5;

function inWords(names: string[], plural: string): string[] {
  return names.length > NAMED ? [`${names.length} ${plural}`] : names;
}

/** How far the first reading of a source has come. */
export class Readiness {
  /** Every selected kind has been listed once, or given up. */
  hasListed = false;
  /** So has every supporting kind that was asked for by then. */
  isSettled = false;
  private isReady = false;
  private readonly waiting = new Set<Resource>();

  constructor(
    private readonly world: World,
    private readonly connection: Connection,
  ) {}

  noteWaiting(resource: Resource, isWaiting: boolean): void {
    if (isWaiting && !this.isReady) this.waiting.add(resource);
    else this.waiting.delete(resource);
  }

  update(): void {
    if (this.isSettled || this.connection.state === 'connecting') return;
    const { coverage, controllers } = this.world;
    coverage.require(NAMESPACE, '');
    const pending = coverage.pending();
    if (!this.hasListed && !pending.some(({ selected }) => selected)) {
      this.hasListed = true;
      controllers.touch('health');
    }
    if (this.hasListed && pending.length === 0) this.settle();
  }

  status(): SourceStatus {
    const { agenda, lookups, controllers, coverage } = this.world;
    const { state, since, why, warnings } = this.connection;
    const isIdle = agenda.isEmpty && !lookups.isWaiting && !controllers.isTouched;
    this.isReady ||=
      this.isSettled && isIdle && !this.isAnyWaiting() && coverage.pending().length === 0;
    const ready = this.isReady || state === 'stale';
    const all = [
      ...unreadableKinds(this.world, 'failing'),
      ...narrowedKinds(this.world),
      ...warnings,
    ];
    return { state, since, why, ready, unread: this.unread(), warnings: all };
  }

  /** What was stored and has not been seen again is gone, unless its kind cannot be read. */
  private settle(): void {
    const { table, coverage, agenda, now } = this.world;
    this.isSettled = true;
    table.dismissAwaited((key) => {
      const isWatched = isBuiltIn(key) || coverage.isSelected(key);
      return !isWatched || !isBarred(coverage.sightOf(key, key.namespace));
    }, now());
    agenda.touchAll(withFindings(table.all));
  }

  private isAnyWaiting(): boolean {
    return [...this.waiting].some(({ entry }) => entry.isResource);
  }

  private unread(): string[] {
    const { coverage, catalogue, logBook } = this.world;
    const kinds = coverage.pending().map(({ kind }) => catalogue.resourceName(kind));
    const speakers = logBook
      .all()
      .filter(({ streams }) => [...streams.values()].some(({ state }) => state === 'pending'));
    const logs = speakers.map(({ name }) => `the log of ${name}`);
    return [...inWords(kinds, 'kinds'), ...inWords(logs, "controllers' logs")];
  }
}
