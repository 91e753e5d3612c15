import { sql } from 'kysely';
import { expect, onTestFinished, test, vi } from 'vitest';
import { temporaryFolder } from '../testing/on-both-databases';
import { openSqlite } from './sqlite';

const Worker = vi.hoisted(() =>
  vi.fn(function () {
    throw new Error('EAGAIN');
  }),
);
vi.mock('node:worker_threads', () => ({ Worker }));

test('writes go on where no thread can be started, as at a limit of processes', async () => {
  const database = await openSqlite(temporaryFolder());
  onTestFinished(() => database.close());
  await database.write(({ db }) =>
    sql`create table notes as select zeroblob(${40 * 2 ** 20}) as text`.execute(db),
  );
  expect(Worker).toHaveBeenCalled();

  const deleted = await database.write(({ db }) => sql`delete from notes`.execute(db));
  expect(deleted.numAffectedRows).toBe(1n);
});
