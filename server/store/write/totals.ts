import { insertRows } from '../database/bulk';
import type { Tx } from '../database/database';
import type { ResourceRow, Tables } from '../database/tables';

type Counted = Pick<ResourceRow, 'place_id' | 'rank'>;

export async function adjustTotals(tx: Tx, removed: Counted[], added: Counted[]): Promise<void> {
  const totals = new Map<string, Tables['totals']>();
  const count = ({ place_id, rank }: Counted, step: number): void => {
    const key = `${place_id} ${rank}`;
    const total = totals.get(key) ?? { place_id, rank, count: 0 };
    total.count += step;
    totals.set(key, total);
  };
  for (const row of removed) count(row, -1);
  for (const row of added) count(row, 1);
  await insertRows(
    tx,
    'totals',
    [...totals.values()].filter((total) => total.count !== 0),
    'on conflict (place_id, rank) do update set count = totals.count + excluded.count',
  );
}
