import { CompiledQuery, Kysely } from 'kysely';
import type { Dialect as KyselyDialect } from 'kysely';
import type { Tables } from './tables';
import { storableValue } from './text';

/** A Kysely whose every parameter is made storable, so that no query can forget to. */
export function connect(dialect: KyselyDialect): Kysely<Tables> {
  const compiler = dialect.createQueryCompiler();
  return new Kysely<Tables>({
    dialect: {
      createAdapter: () => dialect.createAdapter(),
      createDriver: () => dialect.createDriver(),
      createIntrospector: (db) => dialect.createIntrospector(db),
      createQueryCompiler: () => ({
        compileQuery(node, id) {
          const query = compiler.compileQuery(node, id);
          return { ...query, parameters: query.parameters.map(storableValue) };
        },
      }),
    },
  });
}

/** Kysely's own transactions cannot begin `immediate`, and hide an error behind a failed rollback. */
export function transact<T>(
  pool: Kysely<Tables>,
  begin: string,
  work: (db: Kysely<Tables>) => Promise<T>,
): Promise<T> {
  return pool.connection().execute(async (db) => {
    await db.executeQuery(CompiledQuery.raw(begin));
    try {
      const result = await work(db);
      await db.executeQuery(CompiledQuery.raw('commit'));
      return result;
    } catch (error) {
      // A full disk or a lost connection has rolled back already.
      await db.executeQuery(CompiledQuery.raw('rollback')).catch(() => undefined);
      throw error;
    }
  });
}

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}
