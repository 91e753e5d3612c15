interface Identified {
  id: string;
}

export interface SteadyRow<Row> {
  row: Row;
  /** It is no longer in the list, and only keeps its place. */
  gone: boolean;
}

export interface SteadyRows<Row> {
  rows: SteadyRow<Row>[];
  /** Rows that have no place yet. */
  waiting: Row[];
}

/** The latest content of each row, in the places that the rows had when they were `held`. */
export function keepPlaces<Row extends Identified>(held: Row[], latest: Row[]): SteadyRows<Row> {
  const latestById = new Map(latest.map((row) => [row.id, row]));
  const heldIds = new Set(held.map(({ id }) => id));
  return {
    rows: held.map((row) => ({
      row: latestById.get(row.id) ?? row,
      gone: !latestById.has(row.id),
    })),
    waiting: latest.filter(({ id }) => !heldIds.has(id)),
  };
}
