import { isIn } from '../database/bulk';
import type { Tx } from '../database/database';

export type Fate = 'open' | 'muted' | 'unobserved' | 'fixed';

export async function readFates(tx: Tx, findings: number[]): Promise<Map<number, Fate>> {
  const rows = await tx.db
    .selectFrom('findings')
    .select(['id', 'resolution', 'mute_id'])
    .where(isIn(tx, 'id', findings))
    .execute();
  return new Map(
    rows.map(({ id, resolution, mute_id }) => [id, resolution ?? (mute_id ? 'muted' : 'open')]),
  );
}
