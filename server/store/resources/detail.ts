import { sql } from 'kysely';
import { toApiKey, toApiOwned } from '@/lib/api/convert';
import type { Relative, ResourceDetail } from '@/lib/api/resource';
import { guessPlural } from '@/lib/model/kind';
import { keyText } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import type { Link } from '@/lib/model/verdict';
import type { ControllerStatus } from '@/server/engine/batch';
import type { View } from '../access/view';
import { visibleOwned } from '../access/withheld';
import { allOf, countRows } from '../database/bulk';
import { fromJson } from '../database/text';
import { selectNamed } from './list';
import { presentFlags, presentName, presentResources } from './present';
import { decodeRank } from './rank';
import { formatOptionalTime, keyOfRow, loadResources } from './rows';
import type { PlacedResource, StoredVerdict } from './rows';

const MOST_RELATIVES = 20;
const MOST_LINKS = 200;

export function presentRelative(view: View, row: PlacedResource): Relative {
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
  const isDependant = allOf([
    view.inPlaces(sql`resources.place_id`),
    sql`resources.id != ${row.id} and resources.id in (select resource_id from links
      where target_place = ${row.place_id} and target_name = ${row.name})`,
  ]);
  const first = sql<{ id: number }>`select id from resources where ${isDependant}
    order by rank, name, place_id limit ${MOST_RELATIVES}`;
  const worst = await loadResources(
    view,
    (await first.execute(view.db)).rows.map(({ id }) => id),
  );
  const total =
    worst.length < MOST_RELATIVES ? worst.length : await countRows(view, 'resources', isDependant);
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
  // Anyone can upload anything, so an upload is never shown on the page of another source.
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
