import { sql } from 'kysely';
import type { RawBuilder } from 'kysely';
import { UserError } from '@/server/common/user-error';
import type { Condition } from './database';

/** A total order. A page ends at the values of these columns, so changes skip and repeat nothing. */
export interface Order {
  columns: [name: string, type: 'string' | 'integer' | 'number'][];
  descending: boolean;
}

const references = ({ columns }: Order): RawBuilder<unknown>[] =>
  columns.map(([name]) => sql.ref(name));

export function orderBy(order: Order): RawBuilder<unknown> {
  const direction = sql.raw(order.descending ? 'desc' : 'asc');
  return sql.join(references(order).map((column) => sql`${column} ${direction}`));
}

/** To be selected, so that `cursorAt` can read them from a row. */
export function orderColumns(order: Order): RawBuilder<unknown> {
  return sql.join(references(order).map((column, i) => sql`${column} as ${sql.id(`order_${i}`)}`));
}

export function cursorAt(order: Order, row: Record<string, unknown> | undefined): string | null {
  if (!row) return null;
  const values = order.columns.map((_, i) => row[`order_${i}`]);
  return Buffer.from(JSON.stringify(values)).toString('base64url');
}

function decode(cursor: string): unknown {
  try {
    return JSON.parse(Buffer.from(cursor, 'base64url').toString());
  } catch {
    return undefined;
  }
}

export function isAfter(order: Order, cursor: string | undefined): Condition | undefined {
  if (!cursor) return undefined;
  const values = decode(cursor);
  const fits = ([, type]: Order['columns'][number], value: unknown): boolean =>
    type === 'integer' ? Number.isSafeInteger(value) : typeof value === type;
  const isValid =
    Array.isArray(values) &&
    values.length === order.columns.length &&
    order.columns.every((column, i) => fits(column, values[i]));
  if (!isValid) throw new UserError('The cursor is not one that this list gave out.');
  const bounds = order.columns.map(([, type], i) =>
    type === 'integer' ? sql`cast(${values[i]} as bigint)` : sql`${values[i]}`,
  );
  const operator = sql.raw(order.descending ? '<' : '>');
  return sql`(${sql.join(references(order))}) ${operator} (${sql.join(bounds)})`;
}
