import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import type { CoverageState, KindCoverage, KindGap } from '@/lib/model/observation';
import type { Gap } from '../batch';
import { ensure } from '../maps';
import { isUnreadable } from '../policy';

/** How the reading of one kind in one namespace stands. */
export type WatchState = Pick<KindCoverage, 'state' | 'why' | 'selected' | 'isWantedWhole'>;

const WORST_FIRST: CoverageState[] = ['failing', 'forbidden', 'pending', 'listed', 'dropped'];
const EVERYWHERE = '';

interface KindWatches {
  kind: GroupKind;
  selected: boolean;
  byNamespace: Map<string, WatchState>;
  gap?: Gap;
}

/** What can be seen of each kind, and the gaps in which a selected kind could not be. */
export class WatchStates {
  private readonly kinds = new Map<string, KindWatches>();
  /** The kinds that are not simply listed. They are few, and are gone through for every batch. */
  private readonly unsettled = new Set<KindWatches>();
  private readonly changedGaps = new Set<Gap>();

  record(observation: KindCoverage, recordsGaps: boolean): void {
    const { namespace, state, selected, why, isWantedWhole, at } = observation;
    const watches = this.watchesOf(observation);
    // A selected kind is also watched as mere evidence, in namespaces outside the selection.
    const isEvidenceElsewhere = !selected && namespace !== EVERYWHERE && state !== 'dropped';
    if (!isEvidenceElsewhere) {
      watches.selected = selected && (state !== 'dropped' || namespace !== EVERYWHERE);
    }
    // One watch of the whole cluster takes the place of those in single namespaces.
    if (namespace === EVERYWHERE && state !== 'forbidden') watches.byNamespace.clear();
    if (namespace === EVERYWHERE || this.stateOf(watches.kind, EVERYWHERE)?.state !== 'listed') {
      watches.byNamespace.set(namespace, { state, why, selected, isWantedWhole });
    }
    if (state !== 'listed') this.unsettled.add(watches);
    if (!recordsGaps || (!selected && !watches.gap)) return;

    const overall = this.overall(watches.kind);
    if (watches.selected && isUnreadable(overall)) {
      const reason = overall?.why ?? 'It could not be read';
      watches.gap ??= { kind: watches.kind, from: at, to: null, why: reason };
      this.changedGaps.add(watches.gap);
    } else if (watches.gap && overall?.state !== 'pending') {
      watches.gap.to = at;
      this.changedGaps.add(watches.gap);
      watches.gap = undefined;
    }
  }

  /** Notes that a watch was asked for, unless one that is known already answers for it. */
  expect(kind: GroupKind, namespace: string): void {
    const watches = this.watchesOf(kind);
    const everywhere = watches.byNamespace.get(EVERYWHERE);
    const isAnswered =
      watches.byNamespace.has(namespace) || (everywhere && everywhere.state !== 'forbidden');
    if (isAnswered) return;
    watches.byNamespace.set(namespace, { state: 'pending', selected: false });
    this.unsettled.add(watches);
  }

  /** Forgets a watch that was released. `stillWanted` are the kind's other wanted namespaces. */
  release(kind: GroupKind, namespace: string, stillWanted: ReadonlySet<string>): void {
    const { byNamespace } = this.watchesOf(kind);
    const everywhere = byNamespace.get(EVERYWHERE);
    // A source widens many watches into one, and keeps that until the last of them is released.
    const ended = stillWanted.size === 0 ? [...byNamespace.keys()] : [namespace];
    for (const place of ended) if (!byNamespace.get(place)?.selected) byNamespace.delete(place);
    if (!everywhere || byNamespace.has(EVERYWHERE)) return;
    for (const place of stillWanted) ensure(byNamespace, place, () => everywhere);
  }

  /** Lets a kind that is no longer selected be asked for as evidence. */
  forgetDropped(kind: GroupKind): void {
    const { byNamespace } = this.watchesOf(kind);
    for (const [place, { state }] of byNamespace)
      if (state === 'dropped') byNamespace.delete(place);
  }

  stateOf(kind: GroupKind, namespace: string): WatchState | undefined {
    const byNamespace = this.kinds.get(kindName(kind))?.byNamespace;
    const everywhere = byNamespace?.get(EVERYWHERE);
    return everywhere?.state === 'listed'
      ? everywhere
      : (byNamespace?.get(namespace) ?? everywhere);
  }

  isSelected(kind: GroupKind): boolean {
    return this.kinds.get(kindName(kind))?.selected ?? false;
  }

  /** The worst among the namespaces in which it is read. */
  overall(kind: GroupKind): WatchState | undefined {
    const all = [...(this.kinds.get(kindName(kind))?.byNamespace ?? [])];
    // Being refused the whole cluster is no fault once single namespaces are read in its place.
    const isNarrowed = all.length > 1 && this.stateOf(kind, EVERYWHERE)?.state === 'forbidden';
    return all
      .filter(([namespace]) => !isNarrowed || namespace !== EVERYWHERE)
      .map(([, watch]) => watch)
      .sort((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state))[0];
  }

  /** The namespaces that are read in place of the whole cluster, where that is forbidden. */
  narrowedTo(kind: GroupKind): string[] {
    const everywhere = this.stateOf(kind, EVERYWHERE);
    if (everywhere?.state !== 'forbidden' || !everywhere.isWantedWhole) return [];
    const listed = [...this.watchesOf(kind).byNamespace].filter(
      ([, { state }]) => state === 'listed',
    );
    return listed.map(([namespace]) => namespace).sort();
  }

  /** Whether kinds are selected, and not one of them may be read anywhere. */
  get isAllForbidden(): boolean {
    if (this.unsettled.size === 0) return false;
    const selected = [...this.kinds.values()].filter((watches) => watches.selected);
    const isForbidden = ({ byNamespace }: KindWatches): boolean =>
      [...byNamespace.values()].every(({ state }) => state === 'forbidden');
    return selected.length > 0 && selected.every(isForbidden);
  }

  /** The kinds that are in this state in some namespace. */
  kindsIn(state: CoverageState): { kind: GroupKind; selected: boolean; gap?: Gap }[] {
    const statesOf = ({ byNamespace }: KindWatches): CoverageState[] =>
      [...byNamespace.values()].map((watch) => watch.state);
    for (const watches of this.unsettled) {
      if (statesOf(watches).every((one) => one === 'listed')) this.unsettled.delete(watches);
    }
    return [...this.unsettled].filter((watches) => statesOf(watches).includes(state));
  }

  noteGap({ group, kind, from, to }: KindGap): void {
    if (!this.isSelected({ group, kind })) return;
    this.changedGaps.add({
      kind: { group, kind },
      from,
      to,
      why: 'Its watch could not be resumed',
    });
  }

  takeGaps(): Gap[] {
    const gaps = [...this.changedGaps].map((gap) => ({ ...gap }));
    this.changedGaps.clear();
    return gaps;
  }

  private watchesOf({ group, kind }: GroupKind): KindWatches {
    return ensure(this.kinds, kindName({ group, kind }), () => ({
      kind: { group, kind },
      selected: false,
      byNamespace: new Map<string, WatchState>(),
    }));
  }
}
