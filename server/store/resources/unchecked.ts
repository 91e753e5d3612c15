import { sql } from 'kysely';
import type { Filter } from '@/lib/api/queries';
import type { UncheckedList } from '@/lib/api/unchecked';
import { groupBy } from '@/lib/model/group-by';
import type { View } from '../access/view';
import { fromJson } from '../database/text';
import { resourceCondition } from './filter';
import type { StoredVerdict } from './rows';

/** Of more resources with something unchecked, only the worst are counted. */
const MOST_RESOURCES = 20_000;
const MOST_REASONS = 50;
const FIRST_FEW = 3;

const distinct = <Item>(items: Item[]): Item[] => [...new Set(items)];

export async function listUnchecked(view: View, filter: Filter): Promise<UncheckedList> {
  const where = resourceCondition(view, filter);
  const { rows } = await sql<{ id: number; verdict: string }>`
    select id, verdict from resources where ${where} and verdict not like '%"unchecked":[]%'
    order by rank, id limit ${MOST_RESOURCES}`.execute(view.db);
  const all = rows.flatMap(({ id, verdict }) =>
    fromJson<StoredVerdict>(verdict).unchecked.map((item) => ({ ...item, id })),
  );
  const reasons = [...groupBy(all, ({ why }) => why)].map(([why, same]) => {
    const things = distinct(same.map(({ what }) => what));
    return {
      why,
      what: things.slice(0, FIRST_FEW),
      things: things.length,
      resources: distinct(same.map(({ id }) => id)).length,
      commands: distinct(same.flatMap(({ command }) => command ?? [])).slice(0, FIRST_FEW),
    };
  });
  return { reasons: reasons.sort((a, b) => b.resources - a.resources).slice(0, MOST_REASONS) };
}
