import type { Filter } from '@/lib/api/queries';
import type { UncheckedList } from '@/lib/api/unchecked';
import { groupBy } from '@/lib/group-by';
import { fromJson } from '../database/text';
import type { StoredVerdict } from '../rows';
import { matchCondition, matching } from './resources';
import type { View } from './view';

/** Verdicts are not indexed by this, so of more resources only the worst are read. */
const MOST_RESOURCES = 20_000;
const MOST_REASONS = 50;
const FIRST_FEW = 3;

const distinct = <Item>(items: Item[]): Item[] => [...new Set(items)];

export async function listUnchecked(view: View, filter: Filter): Promise<UncheckedList> {
  const rows = await view.db
    .selectFrom('resources')
    .select(['id', 'verdict'])
    .where(matchCondition(view, matching(view, filter), true))
    .where('verdict', 'not like', '%"unchecked":[]%')
    .orderBy('standing')
    .orderBy('id')
    .limit(MOST_RESOURCES)
    .execute();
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
