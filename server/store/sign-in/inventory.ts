import type { GroupKind } from '@/lib/model/kube';
import type { Right } from '@/lib/model/verdict';
import type { ControllerStatus } from '@/server/engine/batch';
import type { Tx } from '../database/database';
import type { SourceRow } from '../database/tables';
import { fromJson } from '../database/text';

export type GuardedSource = Pick<SourceRow, 'key' | 'cluster' | 'type' | 'ready'>;

/** What is stored of one source, in the terms that rights are given in. */
export interface Inventory {
  kinds: (GroupKind & { plural: string; selected: boolean })[];
  /** Where there are resources, objects that they name, or evidence about them. */
  places: Right[];
  controllerNamespaces: string[];
}

/** Leaves out uploads, which are their owners'. */
export function guardedSources({ db }: Tx): Promise<GuardedSource[]> {
  return db
    .selectFrom('sources')
    .select(['key', 'cluster', 'type', 'ready'])
    .where('upload_bytes', 'is', null)
    .where('retired', '=', 0)
    .orderBy('cluster')
    .orderBy('key')
    .execute();
}

export async function inventoryOf({ db }: Tx, source: string): Promise<Inventory> {
  const kinds = await db
    .selectFrom('kinds')
    .select(['api_group as group', 'kind', 'plural', 'selected'])
    .where('source', '=', source)
    .execute();
  const places = await db
    .selectFrom('places')
    .select(['api_group as group', 'kind', 'namespace'])
    .where('source', '=', source)
    .orderBy('id')
    .execute();
  const controllers = await db
    .selectFrom('controllers')
    .select('status')
    .where('source', '=', source)
    .orderBy('id')
    .execute();
  return {
    kinds: kinds.map((kind) => ({ ...kind, selected: kind.selected === 1 })),
    places,
    controllerNamespaces: controllers.map(
      ({ status }) => fromJson<ControllerStatus>(status).namespace,
    ),
  };
}
