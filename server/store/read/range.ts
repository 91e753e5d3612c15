import { sql } from 'kysely';
import type { TimelineQuery } from '@/lib/api/queries';
import type { Condition } from '../database/database';
import { allOf } from './view';

/** That the stretch between two columns overlaps the range. A null end is open. */
export function overlapsRange(start: string, end: string, { from, to }: TimelineQuery): Condition {
  return allOf([
    from ? sql`(${sql.raw(end)} is null or ${sql.raw(end)} >= ${Date.parse(from)})` : undefined,
    to ? sql`${sql.ref(start)} <= ${Date.parse(to)}` : undefined,
  ]);
}
