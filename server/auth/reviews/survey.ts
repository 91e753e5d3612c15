import { guessPlural } from '@/lib/model/kind';
import { kindName } from '@/lib/model/kube';
import { AUDIT_LOG, POD_LOG, rightToEvents, rightToLogs } from '@/lib/model/verdict';
import type { Right } from '@/lib/model/verdict';
import type { Action } from '@/server/sources/reviewer';
import type { Inventory } from '@/server/store/sign-in/inventory';

const ALL = '*';
/** How many earlier refusals one survey asks about again. Whatever was allowed always is. */
const REFUSALS_RETRIED = 200;

const keyOf = ({ group, kind, namespace }: Right): string =>
  JSON.stringify([group, kind, namespace]);
const clusterWide = (right: Right): Right => ({ ...right, namespace: '' });

function distinct(rights: Right[]): Right[] {
  return [...new Map(rights.map((right) => [keyOf(right), right])).values()];
}

/** What the evidence about a controller needs, in its namespace. */
function rightsToController(namespace: string): Right[] {
  return [
    rightToLogs(namespace),
    rightToEvents(namespace),
    { group: '', kind: 'Pod', namespace },
    { group: 'coordination.k8s.io', kind: 'Lease', namespace },
  ];
}

/** Finds what one person may read of one cluster, by kind and namespace. */
export class PermissionSurvey {
  private readonly plurals: Map<string, string>;
  private readonly granted = new Map<string, Right>();

  constructor(
    private readonly inventory: Inventory,
    private readonly allows: (action: Action) => Promise<boolean>,
    /** Kept from one survey of a person to the next, oldest first. */
    private readonly refused: Set<string>,
  ) {
    this.plurals = new Map(inventory.kinds.map((kind) => [kindName(kind), kind.plural]));
  }

  async run(): Promise<Right[]> {
    if (await this.readsEverything()) return [{ group: ALL, kind: ALL, namespace: ALL }];
    for (const key of [...this.refused].slice(0, REFUSALS_RETRIED)) this.refused.delete(key);

    const { kinds, controllerNamespaces } = this.inventory;
    // A reference can name a kind or namespace `*`, which as a grant would match everything.
    const places = this.inventory.places.filter((place) => !keyOf(place).includes(ALL));
    const selected = kinds.filter((kind) => kind.selected);
    await this.settle([
      ...selected.map(({ group, kind }) => ({ group, kind, namespace: '' })),
      ...places,
    ]);
    if (this.granted.size === 0) return [];

    // Events about a cluster-scoped resource are written to `default`.
    const seen = places.filter((place) => this.has(place));
    await this.settle([
      ...seen.map(({ namespace }) => rightToEvents(namespace || 'default')),
      ...['', ...controllerNamespaces].flatMap(rightsToController),
      AUDIT_LOG,
    ]);
    return [...this.granted.values()]
      .map((right) => ({ ...right, namespace: right.namespace || ALL }))
      .sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
  }

  /** Permission to list everything does not include pods/log, so that is asked for too. */
  private async readsEverything(): Promise<boolean> {
    const listsAll = await this.allows({ verb: 'list', group: ALL, resource: ALL, namespace: '' });
    return listsAll && this.allows(this.actionFor(rightToLogs('')));
  }

  /** Asks by namespace only where the answer for the whole cluster is no. */
  private async settle(rights: Right[]): Promise<void> {
    await this.askOpen(rights.map(clusterWide));
    await this.askOpen(rights);
  }

  private async askOpen(rights: Right[]): Promise<void> {
    const open = distinct(rights).filter(
      (right) => !this.has(right) && !this.refused.has(keyOf(right)),
    );
    await Promise.all(
      open.map(async (right) => {
        if (await this.allows(this.actionFor(right))) this.granted.set(keyOf(right), right);
        else this.refused.add(keyOf(right));
      }),
    );
  }

  private has(right: Right): boolean {
    return this.granted.has(keyOf(right)) || this.granted.has(keyOf(clusterWide(right)));
  }

  private actionFor(right: Right): Action {
    const { group, kind, namespace } = right;
    if (kind === POD_LOG) {
      return { verb: 'get', group: '', resource: 'pods', subresource: 'log', namespace };
    }
    const resource = this.plurals.get(kindName(right)) ?? guessPlural(kind);
    return { verb: 'list', group, resource, namespace };
  }
}
