import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Change } from './changes';
import { ensure } from './maps';
import type { Objects } from './objects/objects';
import type { Policy } from './policy';

/** A kind in one namespace or, with an empty one, in all. */
export interface Watch extends GroupKind {
  namespace: string;
}

interface Wanted extends Watch {
  holders: number;
  isAsked: boolean;
}

/** Runs come and go, and each would otherwise cost a new list of what it names. */
const KEPT_UNWANTED_FOR = 10 * MINUTE;

/**
 * The set of watches that the engine wants beyond the selected kinds. Resources and controllers say what
 * they need, and `reconcile` tells the source of the difference. It is the only place that does.
 */
export class WantedWatches {
  private readonly byKind = new Map<string, Map<string, Wanted>>();
  private readonly byHolder = new Map<object, Wanted[]>();
  private readonly unasked = new Set<Wanted>();
  /** When each is to be released, soonest first. */
  private readonly unwanted = new Map<Wanted, Time>();

  constructor(
    private readonly objects: Objects,
    private readonly policy: Policy,
    private readonly now: () => Time,
  ) {}

  get nextDeadline(): Time | undefined {
    const [firstRelease] = this.unwanted.values();
    return this.unasked.size > 0 ? this.now() : firstRelease;
  }

  /** Replaces all that one holder wants. */
  set(holder: object, watches: readonly Watch[]): void {
    if (!this.policy.want) return;
    const wanted = [...new Set(watches.map((watch) => this.wantedFor(watch)))];
    for (const one of wanted) {
      one.holders++;
      this.unwanted.delete(one);
    }
    for (const one of this.byHolder.get(holder) ?? []) {
      if (--one.holders === 0) this.unwanted.set(one, this.now() + KEPT_UNWANTED_FOR);
    }
    if (wanted.length > 0) this.byHolder.set(holder, wanted);
    else this.byHolder.delete(holder);
  }

  /** What the selection used to cover has to be asked for once it no longer does. */
  note(change: Change): void {
    if (change.type !== 'watch') return;
    for (const wanted of this.byKind.get(kindName(change.kind))?.values() ?? []) {
      if (!wanted.isAsked) this.unasked.add(wanted);
    }
  }

  reconcile(): Change[] {
    const { watches } = this.objects;
    for (const wanted of this.unasked) {
      const { group, kind, namespace } = wanted;
      this.unasked.delete(wanted);
      if (watches.stateOf(wanted, namespace)?.selected) continue;
      wanted.isAsked = true;
      watches.expect(wanted, namespace);
      this.policy.want?.({ type: 'kind', group, kind, namespace });
    }
    const changes: Change[][] = [];
    for (const [wanted, at] of this.unwanted) {
      if (at > this.now()) break;
      changes.push(this.release(wanted));
    }
    return changes.flat();
  }

  private release(wanted: Wanted): Change[] {
    const { group, kind, namespace, isAsked } = wanted;
    const others = this.byKind.get(kindName(wanted)) ?? new Map<string, Wanted>();
    this.unwanted.delete(wanted);
    others.delete(namespace);
    if (!isAsked) return [];
    this.policy.want?.({ type: 'release', group, kind, namespace });
    return this.objects.release({ group, kind }, namespace, new Set(others.keys()));
  }

  private wantedFor({ group, kind, namespace }: Watch): Wanted {
    const ofKind = ensure(this.byKind, kindName({ group, kind }), () => new Map<string, Wanted>());
    return ensure(ofKind, namespace, () => {
      const wanted = { group, kind, namespace, holders: 0, isAsked: false };
      this.unasked.add(wanted);
      return wanted;
    });
  }
}
