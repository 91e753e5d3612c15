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
const clusterWide = (permission: Right): Right => ({ ...permission, namespace: '' });

function distinct(permissions: Right[]): Right[] {
  return [...new Map(permissions.map((permission) => [keyOf(permission), permission])).values()];
}

/** What the evidence about a controller needs, in its namespace. */
function permissionsForController(namespace: string): Right[] {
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
      ...['', ...controllerNamespaces].flatMap(permissionsForController),
      AUDIT_LOG,
    ]);
    return [...this.granted.values()]
      .map((permission) => ({ ...permission, namespace: permission.namespace || ALL }))
      .sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
  }

  /** Permission to list everything does not include pods/log, so that is asked for too. */
  private async readsEverything(): Promise<boolean> {
    const listsAll = await this.allows({ verb: 'list', group: ALL, resource: ALL, namespace: '' });
    return listsAll && this.allows(this.actionFor(rightToLogs('')));
  }

  /** Asks by namespace only where the answer for the whole cluster is no. */
  private async settle(permissions: Right[]): Promise<void> {
    await this.askOpen(permissions.map(clusterWide));
    await this.askOpen(permissions);
  }

  private async askOpen(permissions: Right[]): Promise<void> {
    const open = distinct(permissions).filter(
      (permission) => !this.has(permission) && !this.refused.has(keyOf(permission)),
    );
    await Promise.all(
      open.map(async (permission) => {
        if (await this.allows(this.actionFor(permission)))
          this.granted.set(keyOf(permission), permission);
        else this.refused.add(keyOf(permission));
      }),
    );
  }

  private has(permission: Right): boolean {
    return this.granted.has(keyOf(permission)) || this.granted.has(keyOf(clusterWide(permission)));
  }

  private actionFor(permission: Right): Action {
    const { group, kind, namespace } = permission;
    if (kind === POD_LOG) {
      return { verb: 'get', group: '', resource: 'pods', subresource: 'log', namespace };
    }
    const resource = this.plurals.get(kindName(permission)) ?? guessPlural(kind);
    return { verb: 'list', group, resource, namespace };
  }
}
