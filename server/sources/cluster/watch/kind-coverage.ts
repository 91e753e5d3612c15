import type { GroupKind } from '@/lib/model/kube';
import type { CoverageState } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { ClusterAccess } from '../cluster-access';

export const EVERYWHERE = '';

interface ScopeState {
  state: CoverageState;
  selected: boolean;
  isWantedWhole?: boolean;
  at?: Time;
  why?: string;
}

/** Sends one kind's coverage when it changes, and remembers what it sent for each scope. */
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
    const before = this.sent.get(namespace);
    if (before?.state === scope.state && before.selected === scope.selected) return;
    this.sent.set(namespace, scope);
    this.repeat(namespace);
  }

  /** A scope that is already listed stays so while its watch is replaced. */
  reportPending(namespace: string, selected: boolean): void {
    const before = this.sent.get(namespace);
    if (before?.selected === selected && before.state === 'listed') return;
    this.report(namespace, { state: 'pending', selected });
  }

  /** Gives a namespace the state of the whole cluster. */
  inherit(namespace: string): void {
    const everywhere = this.sent.get(EVERYWHERE);
    if (everywhere) this.report(namespace, everywhere);
  }

  repeat(namespace: string): void {
    const scope = this.sent.get(namespace);
    if (!scope) return;
    const at = scope.at ?? this.access.now();
    this.access.emit({ type: 'coverage', ...this.kind, namespace, ...scope, at });
  }

  forget(namespace: string): void {
    this.sent.delete(namespace);
  }

  /** One observation ends the coverage of every namespace. */
  dropAll(why: string): void {
    if (this.sent.size > 0) this.report(EVERYWHERE, { state: 'dropped', selected: false, why });
    this.sent.clear();
  }
}
