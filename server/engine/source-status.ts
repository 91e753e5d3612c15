import { isDeepStrictEqual } from 'node:util';
import { isBuiltIn } from '@/lib/model/built-in';
import { groupBy } from '@/lib/model/group-by';
import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import type { ConnectionChanged, SourceState } from '@/lib/model/observation';
import { formatTime, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { listed } from '@/lib/text/wording';
import type { Gap, KindStatus, SourceStatus } from './batch';
import type { Change } from './changes';
import type { Controllers } from './controllers/controllers';
import type { Logs } from './logs/logs';
import type { Objects } from './objects/objects';
import type { Policy } from './policy';

/** After an outage, watches need a moment to bring what was missed. Timers that ran out wait for it. */
const CATCHING_UP = 2 * SECOND;
const KEPT_WARNINGS = 200;
const ALL_FORBIDDEN =
  'Nothing can be read, because every selected kind is forbidden. If your permissions are in some ' +
  'namespaces only, name those with --namespace. `crosscheck doctor` shows what is lacking.';
const NAMED = 5;

function inWords<Item>(items: Item[], nameOf: (item: Item) => string, plural: string): string[] {
  return items.length > NAMED ? [`${items.length} ${plural}`] : items.map(nameOf);
}

/** Tells how the source as a whole stands, and how each of its kinds does. */
export class SourceReporter {
  state: SourceState;
  /** Nothing is judged before this time, and never while the source is stale. */
  heldUntil: Time = 0;
  private since: Time;
  private why: string | undefined;
  private readonly warnings = new Set<string>();
  private gap: Gap | undefined;
  private readonly unsentGaps = new Set<Gap>();
  private readonly changedKinds = new Map<string, GroupKind>();
  private readonly toldKinds = new Map<string, KindStatus>();

  constructor(
    private readonly objects: Objects,
    private readonly logs: Logs,
    private readonly controllers: Controllers,
    private readonly policy: Policy,
    now: Time,
  ) {
    this.state = policy.firstState;
    this.since = now;
  }

  connect({ state, at, why }: ConnectionChanged, now: Time): void {
    this.why = why;
    if (state === this.state) return;
    if (state === 'stale') {
      this.gap = { from: at, to: null, why: why ?? 'The cluster could not be reached' };
      this.unsentGaps.add(this.gap);
      this.heldUntil = Infinity;
    } else if (this.gap) {
      this.unsentGaps.delete(this.gap);
      this.unsentGaps.add({ ...this.gap, to: at });
      this.gap = undefined;
      this.heldUntil = now + CATCHING_UP;
    }
    this.state = state;
    this.since = at;
  }

  warn(text: string): void {
    this.warnings.add(
      this.warnings.size < KEPT_WARNINGS ? text : 'There were more warnings than these.',
    );
  }

  note(change: Change): void {
    const { policy, objects } = this;
    let kind: GroupKind | undefined;
    if (change.type === 'resource' && change.resource.revisionCount === 1)
      kind = change.resource.object.key;
    if (change.type === 'controller') kind = change.kind;
    // A capture has many kinds that nobody asked for. Only those that it lacks a part of are of interest.
    if (change.type === 'kind' && policy.want && !isBuiltIn(change.kind)) kind = change.kind;
    if (change.type === 'watch') {
      const isPlain = objects.watches.stateOf(change.kind, change.namespace)?.state === 'listed';
      if (policy.want || !isPlain) kind = change.kind;
    }
    if (kind) this.changedKinds.set(kindName(kind), kind);
  }

  status(isReady: boolean): SourceStatus {
    const { watches, kinds } = this.objects;
    const { state, since, why } = this;
    return {
      state,
      since,
      why,
      ready: isReady || state === 'stale',
      unread: [
        ...inWords(watches.kindsIn('pending'), ({ kind }) => kinds.resourceName(kind), 'kinds'),
        ...inWords([...this.logs.pending], ({ name }) => `the log of ${name}`, "controllers' logs"),
      ],
      warnings: [
        ...(watches.isAllForbidden ? [ALL_FORBIDDEN] : []),
        ...this.unreadableKinds('failing'),
        ...this.narrowedKinds(),
        ...this.warnings,
      ],
    };
  }

  /** A sentence for each of the first few selected kinds that cannot be read, and one for the rest. */
  unreadableKinds(state: 'failing' | 'forbidden'): string[] {
    const { watches, kinds } = this.objects;
    const sentences = watches.kindsIn(state).flatMap(({ kind, gap }) => {
      if (!gap || watches.overall(kind)?.state !== state) return [];
      return [
        `${kinds.resourceName(kind)} cannot be read since ${formatTime(gap.from)}: ${gap.why}`,
      ];
    });
    const more = sentences.length - NAMED;
    return more > 0
      ? [...sentences.slice(0, NAMED), `Nor can ${more} more of the selected kinds.`]
      : sentences;
  }

  takeGaps(): Gap[] {
    const gaps = [...this.unsentGaps, ...this.objects.watches.takeGaps()];
    this.unsentGaps.clear();
    return gaps;
  }

  takeKinds(): KindStatus[] {
    const changed = [...this.changedKinds.values()]
      .map((kind) => this.statusOf(kind))
      .filter((status) => !isDeepStrictEqual(status, this.toldKinds.get(kindName(status))));
    this.changedKinds.clear();
    for (const status of changed) this.toldKinds.set(kindName(status), status);
    return changed;
  }

  private whyNarrowed(kind: GroupKind): string | undefined {
    const namespaces = this.objects.watches.narrowedTo(kind);
    return namespaces.length > 0
      ? `Forbidden cluster-wide, so read only in ${listed(namespaces)}`
      : undefined;
  }

  /** A sentence for each set of selected kinds that are read in the same few namespaces. */
  private narrowedKinds(): string[] {
    const { watches, kinds } = this.objects;
    const alike = groupBy(watches.kindsIn('forbidden'), ({ kind }) => this.whyNarrowed(kind));
    alike.delete(undefined);
    return [...alike].map(([why, narrowed]) => {
      const names = narrowed.map(({ kind }) => kinds.resourceName(kind)).sort();
      return `${why}: ${listed(names)}. Name the namespaces to read with --namespace.`;
    });
  }

  private statusOf({ group, kind: name }: GroupKind): KindStatus {
    const { index, watches, kinds } = this.objects;
    const kind = { group, kind: name };
    const resource = index.someResourceOf(kind);
    const { outlook, choice } = this.controllers.of(resource?.controllerKind ?? kind) ?? {};
    const watch = watches.overall(kind);
    const whyNone = outlook?.logs.why && `Logs are not checked, because ${outlook.logs.why}.`;
    return {
      ...kind,
      plural: kinds.pluralOf(kind),
      printerColumns: kinds.get(kind)?.printerColumns,
      selected:
        resource !== undefined || (this.policy.want !== undefined && watches.isSelected(kind)),
      custom: !isBuiltIn(kind),
      state:
        watch?.state ?? (resource && this.policy.isCurrent(undefined) ? 'listed' : 'unwatched'),
      why: watch?.why ?? this.whyNarrowed(kind),
      controllerId: outlook?.view?.id,
      controllerWhy: choice ? `Chosen because ${choice.because}.` : whyNone,
    };
  }
}
