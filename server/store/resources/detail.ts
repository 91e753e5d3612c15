import { sql } from 'kysely';
import { toApiKey, toApiOwned } from '@/lib/api/convert';
import type { Relative, ResourceDetail } from '@/lib/api/resource';
import { guessPlural } from '@/lib/model/kind';
import { keyText } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import type { Link } from '@/lib/model/verdict';
import type { ControllerStatus } from '@/server/engine/batch';
import { allOf } from '../access/view';
import type { View } from '../access/view';
import { visibleOwned } from '../access/withheld';
import { fromJson } from '../database/text';
import { selectNamed } from './list';
import { loadResources, presentFlags, presentName, presentResources } from './present';
import { decodeRank } from './rank';
import { formatOptionalTime, keyOfRow } from './rows';
import type { PlacedResource, StoredVerdict } from './rows';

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

const MOST_RELATIVES = 20;
const MOST_LINKS = 200;

function presentRelative(view: View, row: PlacedResource): Relative {
  const { state, severity, isPending } = decodeRank(row.rank);
  return {
    ...presentName(view, row),
    source: row.source,
    ...(isPending && { isPending }),
    reported: state,
    severity,
    ...presentFlags(row),
    createdAt: formatOptionalTime(row.created_at),
    deletedAt: formatOptionalTime(row.deleted_at),
  };
}

async function presentLink(
  view: View,
  source: string,
  link: Link,
): Promise<ResourceDetail['links'][number]> {
  const { resourceId, target, ...rest } = link;
  const lives = await selectNamed(view, { source, ...target })
    .limit(MOST_RELATIVES)
    .execute();
  const row = lives.find((life) => life.public_id === resourceId) ?? lives[0];
  return {
    ...rest,
    target: toApiKey(target),
    resource: row ? presentRelative(view, row) : null,
  };
}

async function dependantsOf(
  view: View,
  row: PlacedResource,
): Promise<Pick<ResourceDetail, 'dependants' | 'dependantCount'>> {
  const { worst, total } = await findDependants(view, row, MOST_RELATIVES);
  const target = keyText(keyOfRow(row));
  const dependants = worst.map((dependant) => {
    const { links } = fromJson<StoredVerdict>(dependant.verdict);
    const relation = links.find((link) => keyText(link.target) === target)?.relation ?? 'input';
    return { ...presentRelative(view, dependant), relation };
  });
  return { dependants, dependantCount: total };
}

async function namesakesOf(
  view: View,
  row: PlacedResource,
): Promise<Pick<ResourceDetail, 'otherLives' | 'twins'>> {
  const named = selectNamed(view, keyOfRow(row))
    .where('resources.id', '!=', row.id)
    .limit(MOST_RELATIVES);
  const otherLives = await named.where('places.source', '=', row.source).execute();
  // An upload is anyone's word, and has no place on the page of another source.
  const uploads = view.db.selectFrom('sources').select('key').where('upload_bytes', 'is not', null);
  const twins = await named
    .where('places.source', '!=', row.source)
    .where('places.source', 'not in', uploads)
    .execute();
  return {
    otherLives: otherLives.map((life) => presentRelative(view, life)),
    twins: twins.map((twin) => presentRelative(view, twin)),
  };
}

async function kindOf(
  view: View,
  row: PlacedResource,
): Promise<Pick<ResourceDetail, 'plural' | 'controller'>> {
  const kind = await view.db
    .selectFrom('kinds')
    .leftJoin('controllers', 'controllers.id', 'kinds.controller_id')
    .select(['plural', 'controller_why', 'controllers.status'])
    .where('kinds.source', '=', row.source)
    .where('api_group', '=', row.api_group)
    .where('kind', '=', row.kind)
    .executeTakeFirst();
  const plural = kind?.plural ?? guessPlural(row.kind);
  if (!kind?.status) return { plural, controller: null };
  const { id, namespace, name } = fromJson<ControllerStatus>(kind.status);
  return { plural, controller: { id, namespace, name, why: kind.controller_why ?? '' } };
}

export async function resourceDetail(
  view: View,
  row: PlacedResource,
): Promise<ResourceDetail | undefined> {
  const [resource] = await presentResources(view, [row]);
  const stored = await view.db
    .selectFrom('bodies')
    .select('body')
    .where('resource_id', '=', row.id)
    .executeTakeFirst();
  if (!resource || !stored) return undefined;
  const links: ResourceDetail['links'] = [];
  const verdict = fromJson<StoredVerdict>(row.verdict);
  for (const link of verdict.links.slice(0, MOST_LINKS)) {
    links.push(await presentLink(view, row.source, link));
  }
  return {
    ...resource,
    labels: fromJson<KubeObject>(stored.body).metadata.labels ?? {},
    context: view.sources.get(row.source)?.context ?? undefined,
    links,
    owned: visibleOwned(view, row.source, verdict.owned?.map(toApiOwned)),
    ...(await kindOf(view, row)),
    ...(await dependantsOf(view, row)),
    ...(await namesakesOf(view, row)),
  };
}
