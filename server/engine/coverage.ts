import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import type { CoverageState, Demand, KindCoverage, KindGap } from '@/lib/model/observation';
import type { Gap } from './batch';

export interface Sight {
  state: CoverageState;
  why?: string;
  isWantedWhole?: boolean;
}

const WORST_FIRST: CoverageState[] = ['failing', 'forbidden', 'pending', 'listed', 'dropped'];

/** Whether it was tried and cannot be read. */
export function isBarred(sight: Sight | undefined): boolean {
  return sight?.state === 'forbidden' || sight?.state === 'failing';
}

interface KindSights {
  kind: GroupKind;
  selected: boolean;
  /** By namespace. The empty one stands for all. */
  sights: Map<string, Sight>;
  gap?: Gap;
}

/** What can be seen of each kind, and what has been asked for. */
export class Coverage {
  /** Until some kind could not be read, nobody need ask whether what is known is current. */
  hasBeenBarred = false;
  private readonly kinds = new Map<string, KindSights>();
  private readonly changedGaps = new Set<Gap>();

  constructor(private readonly want: ((demand: Demand) => void) | undefined) {}

  record(observation: KindCoverage): void {
    const { group, kind, namespace, state, selected, why, isWantedWhole, at } = observation;
    const record = this.recordOf({ group, kind });
    // A selected kind is also watched as mere evidence, in namespaces outside the selection.
    const isEvidenceElsewhere = !selected && namespace !== '' && state !== 'dropped';
    if (!isEvidenceElsewhere)
      record.selected = selected && (state !== 'dropped' || namespace !== '');
    // One watch across all namespaces takes the place of those that were waited for in each.
    if (namespace === '' && state !== 'forbidden') record.sights.clear();
    record.sights.set(namespace, { state, why, isWantedWhole });
    this.hasBeenBarred ||= isBarred({ state });
    if (!this.want || (!selected && !record.gap)) return;

    const overall = this.overall(record.kind);
    if (record.selected && isBarred(overall)) {
      record.gap ??= {
        kind: record.kind,
        from: at,
        to: null,
        why: overall?.why ?? 'It could not be read',
      };
      this.changedGaps.add(record.gap);
    } else if (record.gap && overall?.state !== 'pending') {
      record.gap.to = at;
      this.changedGaps.add(record.gap);
      record.gap = undefined;
    }
  }

  /** Without a namespace of its own that is listed, the sight of all namespaces counts. */
  sightOf(kind: GroupKind, namespace: string): Sight | undefined {
    const sights = this.kinds.get(kindName(kind))?.sights;
    const everywhere = sights?.get('');
    return everywhere?.state === 'listed' ? everywhere : (sights?.get(namespace) ?? everywhere);
  }

  /** Like `sightOf`, but asks a live source to watch what it does not yet. */
  require(kind: GroupKind, namespace: string): Sight | undefined {
    const record = this.recordOf(kind);
    const everywhere = record.sights.get('');
    const isAnswered =
      record.sights.has(namespace) || (everywhere && everywhere.state !== 'forbidden');
    if (this.want && !isAnswered) {
      record.sights.set(namespace, { state: 'pending' });
      this.want({ type: 'kind', group: kind.group, kind: kind.kind, namespace });
    }
    return this.sightOf(kind, namespace);
  }

  /** Lets a kind that was not served, or no longer selected, be asked for again. */
  forget(kind: GroupKind): void {
    const sights = this.kinds.get(kindName(kind))?.sights;
    for (const [namespace, { state }] of sights ?? [])
      if (state === 'dropped') sights?.delete(namespace);
  }

  isSelected(kind: GroupKind): boolean {
    return this.kinds.get(kindName(kind))?.selected ?? false;
  }

  overall(kind: GroupKind): Sight | undefined {
    const sights = this.kinds.get(kindName(kind))?.sights ?? new Map<string, Sight>();
    // Being refused the whole cluster is no fault once single namespaces are read in its place.
    const isNarrowed = sights.size > 1 && sights.get('')?.state === 'forbidden';
    const relevant = [...sights]
      .filter(([namespace]) => !isNarrowed || namespace !== '')
      .map(([, sight]) => sight);
    return relevant.sort((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state))[0];
  }

  /** The namespaces that are read in place of the whole cluster, where that is forbidden. */
  narrowedTo(kind: GroupKind): string[] {
    const sights = this.kinds.get(kindName(kind))?.sights;
    const everywhere = sights?.get('');
    if (!sights || everywhere?.state !== 'forbidden' || !everywhere.isWantedWhole) return [];
    const listed = [...sights].filter(([, { state }]) => state === 'listed');
    return listed.map(([namespace]) => namespace).sort();
  }

  narrowedKinds(): GroupKind[] {
    if (!this.hasBeenBarred) return [];
    const kinds = [...this.kinds.values()].map(({ kind }) => kind);
    return kinds.filter((kind) => this.narrowedTo(kind).length > 0);
  }

  pending(): { kind: GroupKind; selected: boolean }[] {
    return [...this.kinds.values()].filter(({ sights }) => {
      for (const { state } of sights.values()) if (state === 'pending') return true;
      return false;
    });
  }

  /** The open gaps of the selected kinds that are in this state. */
  gapsIn(state: CoverageState): Gap[] {
    if (!this.hasBeenBarred) return [];
    return [...this.kinds.values()].flatMap(({ kind, gap }) =>
      gap && this.overall(kind)?.state === state ? [gap] : [],
    );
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

  private recordOf({ group, kind }: GroupKind): KindSights {
    const name = kindName({ group, kind });
    const record = this.kinds.get(name) ?? {
      kind: { group, kind },
      selected: false,
      sights: new Map<string, Sight>(),
    };
    this.kinds.set(name, record);
    return record;
  }
}
