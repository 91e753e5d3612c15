// Every read goes through a view: a transaction together with one reader's scope. Permissions are
// given by source, kind and namespace. Each such combination is one row of the table `places`, and
// resources and findings point at their place, so a scope becomes one SQL test of that table.
import { sql } from 'kysely';
import type { Expression, RawBuilder } from 'kysely';
import type { Time } from '@/lib/model/time';
import { AUDIT_LOG } from '@/lib/model/verdict';
import type { Right } from '@/lib/model/verdict';
import { allOf } from '../database/bulk';
import type { Condition, Dialect, Tx } from '../database/database';
import type { SourceRow } from '../database/tables';
import type { Grant, Scope } from '../scope';
import { presentOf } from '../sources/liveness';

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
class GrantSet {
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

const NARROWING = ['group', 'kind', 'namespace'] as const;

export const wholeOf = (source: string): Grant => ({
  source,
  group: '*',
  kind: '*',
  namespace: '*',
});

export const userOf = (scope: Scope): string | null => (scope.everything ? null : scope.user);

/** Kubernetes permissions do not apply to an upload: it is seen whole, or not at all. */
function grantsOf(scope: Scope, sources: SourceRow[]): GrantSet | undefined {
  if (scope.everything) return undefined;
  const uploads = sources.filter((source) => source.upload_bytes !== null);
  const visible = uploads.filter(({ owner, shared }) => shared || owner === scope.user);
  return new GrantSet([
    ...scope.grants.filter((grant) => !uploads.some(({ key }) => key === grant.source)),
    ...visible.map(({ key }) => wholeOf(key)),
  ]);
}

/** A transaction, as one reader sees it. */
export class View implements Tx {
  readonly db: Tx['db'];
  readonly dialect: Dialect;
  readonly sources: Map<string, SourceRow>;
  /** Undefined for a reader who sees everything. */
  private readonly granted?: GrantSet;
  readonly seesAllPlaces: boolean;

  constructor(
    tx: Tx,
    readonly scope: Scope,
    sources: SourceRow[],
    /** For a snapshot: evidence keeps its `needs`, to be restricted for each later reader. */
    readonly keepsNeeds = false,
  ) {
    this.db = tx.db;
    this.dialect = tx.dialect;
    this.sources = new Map(sources.map((source) => [source.key, source]));
    this.granted = grantsOf(scope, sources);
    this.seesAllPlaces = sources.every(({ key }) => this.covers(wholeOf(key)));
  }

  /** On the table `places`. Undefined where every place is visible. */
  get visiblePlace(): Condition | undefined {
    return this.seesAllPlaces ? undefined : this.granted?.condition(this);
  }

  covers(asked: Grant): boolean {
    return this.granted?.covers(asked) ?? true;
  }

  /** `source` is that of the resource which the evidence is about. */
  allows(source: string, right: Right): boolean {
    if (!this.scope.everything && this.scope.anonymous) return false;
    if (right.group === AUDIT_LOG.group && this.isOthersUpload(source)) {
      // Nothing says which cluster an uploaded log is from, so its users take the right in all.
      const clusters = [...this.sources.values()].filter(
        ({ type, retired }) => type === 'cluster' && !retired,
      );
      return (
        clusters.length > 0 && clusters.every(({ key }) => this.covers({ ...right, source: key }))
      );
    }
    return this.covers({ ...right, source: right.source ?? source });
  }

  /** A snapshot can hold an upload that has since been removed. */
  private isOthersUpload(key: string): boolean {
    if (this.scope.everything) return false;
    const source = this.sources.get(key);
    return !source || (source.upload_bytes !== null && source.owner !== this.scope.user);
  }

  /** Whether the reader sees any part of it. What is left out, or `*`, stands for all. */
  overlaps(asked: Partial<Grant> & Pick<Grant, 'source'>): boolean {
    const matches = (grant: Grant, field: keyof Grant): boolean =>
      grant[field] === '*' || (asked[field] ?? '*') === '*' || grant[field] === asked[field];
    const overlaps = (grant: Grant): boolean =>
      grant.source === asked.source && NARROWING.every((field) => matches(grant, field));
    return this.granted?.grants.some(overlaps) ?? true;
  }

  mayEdit({ upload_bytes, owner }: SourceRow): boolean {
    if (this.scope.everything) return true;
    return upload_bytes === null ? this.scope.admin === true : owner === this.scope.user;
  }

  /** Uploads share one quota, so an admin may remove one that they cannot open or share. */
  mayRemove(source: SourceRow): boolean {
    return this.mayEdit(source) || (!this.scope.everything && this.scope.admin === true);
  }

  /** The present time of the source in the table `places`. */
  presentOfPlace(): RawBuilder<Time> {
    const cases = [...this.sources.values()].map((source) => {
      return sql`when ${source.key} then cast(${presentOf(source)} as double precision)`;
    });
    return cases.length === 0 ? sql`0` : sql`(case places.source ${sql.join(cases, sql` `)} end)`;
  }

  source(key: string): SourceRow {
    const source = this.sources.get(key);
    if (!source) throw new Error(`The source ${key} is not stored`);
    return source;
  }

  /** That `column` holds the id of a visible place which meets the conditions. */
  inPlaces(column: Expression<unknown>, conditions: Condition[] = []): Condition | undefined {
    if (this.seesAllPlaces && conditions.length === 0) return undefined;
    const where = allOf([this.visiblePlace, ...conditions]);
    return sql`${column} in (select places.id from places where ${where})`;
  }
}

export async function openView(tx: Tx, scope: Scope): Promise<View> {
  const sources = await tx.db
    .selectFrom('sources')
    .selectAll()
    .orderBy('cluster')
    .orderBy('key')
    .execute();
  return new View(tx, scope, sources);
}
