import type { Activity } from '@/lib/model/history';
import { insertRows } from '../database/bulk';
import type { Tx } from '../database/database';
import type { ActivityColumns, Tables } from '../database/tables';
import { keyable } from '../database/text';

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
