import { sql } from 'kysely';
import type { Condition, Tx } from '../database/database';
import type { Grant } from '../scope';

const FIELDS = ['source', 'group', 'kind', 'namespace'] as const;
type Field = (typeof FIELDS)[number];

const PLACE_COLUMNS = {
  source: 'source',
  group: 'api_group',
  kind: 'kind',
  namespace: 'namespace',
};
const SEPARATOR = '\n';

const joined = (grant: Grant, fields: Field[]): string =>
  fields.map((field) => grant[field]).join(SEPARATOR);

/** Grants, grouped by the fields that they name, so that any number make at most eight tests. */
export class GrantSet {
  private readonly shapes = new Map<string, { fields: Field[]; values: Set<string> }>();

  constructor(readonly grants: Grant[]) {
    for (const grant of grants) {
      const fields = FIELDS.filter((field) => field === 'source' || grant[field] !== '*');
      const shape = this.shapes.get(fields.join()) ?? { fields, values: new Set() };
      shape.values.add(joined(grant, fields));
      this.shapes.set(fields.join(), shape);
    }
  }

  /** A `*` in what is asked for is covered only by a `*`. */
  covers(asked: Grant): boolean {
    return [...this.shapes.values()].some(({ fields, values }) =>
      values.has(joined(asked, fields)),
    );
  }

  /** The same test, on the table `places`. */
  condition({ dialect }: Tx): Condition {
    const tests = [...this.shapes.values()].map(({ fields, values }) => {
      const columns = fields.map((field) => sql.ref(`places.${PLACE_COLUMNS[field]}`));
      return dialect.among(sql`(${sql.join(columns, sql` || ${sql.lit(SEPARATOR)} || `)})`, [
        ...values,
      ]);
    });
    return tests.length === 0 ? sql`1 = 0` : sql`(${sql.join(tests, sql` or `)})`;
  }
}
