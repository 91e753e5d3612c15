import { sql } from 'kysely';
import type { PlacedResource } from '../rows';
import { loadResources } from './present';
import { allOf } from './view';
import type { View } from './view';

/** Past this many, walking the index in order is quicker than fetching each to sort them. */
const FEW = 4000;

export interface Dependants {
  worst: PlacedResource[];
  total: number;
}

/** The visible resources that name this one. */
export async function findDependants(
  view: View,
  { id, place_id, name }: PlacedResource,
  limit: number,
): Promise<Dependants> {
  const count = async (rows: unknown): Promise<number> => {
    const counted = sql<{ total: number }>`select count(*) as total from (${rows}) as counted`;
    return (await counted.execute(view.db)).rows[0]?.total ?? 0;
  };
  const links = sql`select resource_id from links
    where target_place = ${place_id} and target_name = ${name} and resource_id != ${id}`;
  const all = await count(links);
  if (all === 0) return { worst: [], total: 0 };

  const isVisible = view.inPlaces('resources.place_id + 0');
  // Adding zero keeps the database from starting at the links.
  const column = sql.raw(all > FEW ? 'resources.id + 0' : 'resources.id');
  const dependants = sql`select id from resources
    where ${allOf([isVisible, sql`${column} in (${links})`])}`;
  const worst = sql<{ id: number }>`${dependants} order by rank, name, place_id limit ${limit}`;
  const ids = (await worst.execute(view.db)).rows.map((row) => row.id);
  return {
    worst: await loadResources(view, ids),
    total: isVisible ? await count(dependants) : all,
  };
}
