// Activity is the Events and log lines about a resource, and a controller's errors about none.
import { sql } from 'kysely';
import type { ActivityQuery } from '@/lib/api/queries';
import type { ActivityList, ApiActivity } from '@/lib/api/resource';
import type { Activity } from '@/lib/model/history';
import { formatTime } from '@/lib/model/time';
import type { Right } from '@/lib/model/verdict';
import { redactText } from '@/lib/redaction/redact-text';
import type { View } from '../access/view';
import { allOf, insertRows, mentions, overlapsRange } from '../database/bulk';
import type { Tx } from '../database/database';
import type { ActivityColumns, Tables } from '../database/tables';
import { fromJson, keyable } from '../database/text';
import type { WithNeeds } from '../resources/present';
import type { PlacedResource } from '../resources/rows';

const OWNER_COLUMNS = { activity: 'resource_id', controller_activity: 'controller_id' };

/** One row for each key. */
export function activityRows(items: Activity[]): ActivityColumns[] {
  const rows = new Map<string, ActivityColumns>();
  for (const item of items) {
    const key = keyable(item.key);
    const earlier = rows.get(key);
    rows.set(key, {
      key,
      source: item.source,
      fingerprint: item.fingerprint,
      level: item.level,
      reason: item.reason ?? null,
      text: earlier && earlier.last_at > item.lastAt ? earlier.text : item.text,
      origin: item.origin,
      first_at: Math.min(item.firstAt, earlier?.first_at ?? Infinity),
      last_at: Math.max(item.lastAt, earlier?.last_at ?? 0),
      count: Math.max(item.count, earlier?.count ?? 0),
      needs: item.needs ? JSON.stringify(item.needs) : null,
    });
  }
  return [...rows.values()];
}

/** A key that is sent again widens its times and raises its count. It keeps its latest text. */
export async function writeActivity<Name extends keyof typeof OWNER_COLUMNS>(
  tx: Tx,
  table: Name,
  rows: Tables[Name][],
): Promise<void> {
  const [least, most] = tx.dialect.name === 'sqlite' ? ['min', 'max'] : ['least', 'greatest'];
  const keep = (pick: string, column: string): string =>
    `${column} = ${pick}(${table}.${column}, excluded.${column})`;
  const suffix = `on conflict (${OWNER_COLUMNS[table]}, key) do update set
    text = case when excluded.last_at < ${table}.last_at then ${table}.text else excluded.text end,
    ${keep(least, 'first_at')}, ${keep(most, 'last_at')}, ${keep(most, 'count')}`;
  await insertRows<keyof typeof OWNER_COLUMNS>(tx, table, rows, suffix);
}

export function presentActivity(view: View, row: ActivityColumns): WithNeeds<ApiActivity> {
  const { key, source, fingerprint, level, reason, text, origin, count, needs } = row;
  const times = { firstAt: formatTime(row.first_at), lastAt: formatTime(row.last_at) };
  const activity = { key, source, fingerprint, level, reason, text, origin, ...times, count };
  return view.keepsNeeds && needs ? { ...activity, needs: fromJson<Right>(needs) } : activity;
}

function isMaskedIn(text: string, search: string): boolean {
  const isIn = (whole: string): boolean => whole.toLowerCase().includes(search.toLowerCase());
  return isIn(text) && !isIn(redactText(text));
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
  // A row from an earlier release may hold a credential, which a search must not let anyone guess.
  const found = rows.filter(({ text }) => !query.q || !isMaskedIn(text, query.q));
  return {
    activity: found.map((row) => presentActivity(view, row)),
    total: (rows[0]?.total ?? 0) - (rows.length - found.length),
    restricted: denied.reduce((sum, right) => sum + right.rows, 0),
  };
}
