import { sql } from 'kysely';
import type { ActivityQuery } from '@/lib/api/queries';
import type { ActivityList, ApiActivity } from '@/lib/api/resource';
import { formatTime } from '@/lib/model/time';
import type { Right } from '@/lib/model/verdict';
import type { ActivityColumns } from '../database/tables';
import { fromJson } from '../database/text';
import type { PlacedResource } from '../rows';
import { mentions } from './filters';
import type { WithNeeds } from './present';
import { overlapsRange } from './range';
import { allOf } from './view';
import type { View } from './view';

export function presentActivity(view: View, row: ActivityColumns): WithNeeds<ApiActivity> {
  const { key, source, fingerprint, level, reason, text, origin, count, needs } = row;
  const times = { firstAt: formatTime(row.first_at), lastAt: formatTime(row.last_at) };
  const activity = { key, source, fingerprint, level, reason, text, origin, ...times, count };
  return view.keepsNeeds && needs ? { ...activity, needs: fromJson<Right>(needs) } : activity;
}

export async function listActivity(
  view: View,
  resource: PlacedResource,
  query: ActivityQuery,
): Promise<ActivityList> {
  const inRange = view.db
    .selectFrom('activity')
    .where('resource_id', '=', resource.id)
    .where(overlapsRange('first_at', 'last_at', query));
  const rights = await inRange
    .select(['needs', sql<number>`count(*)`.as('rows')])
    .groupBy('needs')
    .execute();
  // What is restricted is counted whatever the search, or searching would reveal its text.
  const denied = rights.filter(
    ({ needs }) => needs && !view.allows(resource.source, fromJson<Right>(needs)),
  );
  const isDenied = view.dialect.among(
    sql`coalesce(needs, '')`,
    denied.map(({ needs }) => needs ?? ''),
  );
  const searched = query.q ? mentions(view, ['text', 'reason', 'origin'], query.q) : undefined;
  const rows = await inRange
    .selectAll()
    .select(sql<number>`count(*) over ()`.as('total'))
    .where(allOf([sql`not (${isDenied})`, searched]))
    .orderBy('last_at', 'desc')
    .orderBy('key')
    .limit(query.limit)
    .execute();
  return {
    activity: rows.map((row) => presentActivity(view, row)),
    total: rows[0]?.total ?? 0,
    restricted: denied.reduce((sum, right) => sum + right.rows, 0),
  };
}
