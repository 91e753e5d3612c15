import type { GroupKind } from '@/lib/model/kube';
import type { CoverageState } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { ClusterAccess } from '../cluster-access';

export interface ScopeState {
  state: CoverageState;
  selected: boolean;
  at?: Time;
  why?: string;
}

/** Sends one kind's coverage when it changes, and remembers for which scopes it did. */
export class KindCoverage {
  private readonly sent = new Map<string, ScopeState>();

  constructor(
    private readonly access: ClusterAccess,
    private readonly kind: GroupKind,
  ) {}

  get scopes(): string[] {
    return [...this.sent.keys()];
  }

  report(namespace: string, scope: ScopeState): void {
    const { state, selected, why, at = this.access.now() } = scope;
    const before = this.sent.get(namespace);
    if (before?.state === state && before.selected === selected) return;
    this.sent.set(namespace, scope);
    const { group, kind } = this.kind;
    this.access.emit({ type: 'coverage', group, kind, namespace, state, selected, at, why });
  }

  /** A scope that is watched anew in the same role keeps its state until there is news. */
  reportPending(namespace: string, selected: boolean): void {
    const before = this.sent.get(namespace);
    if (before?.selected === selected && before.state === 'listed') return;
    this.report(namespace, { state: 'pending', selected });
  }

  dropAll(why: string): void {
    for (const scope of this.scopes) this.report(scope, { state: 'dropped', selected: false, why });
    this.sent.clear();
  }
}
