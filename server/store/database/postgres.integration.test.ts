import { afterAll, beforeAll, expect, test } from 'vitest';
import { freePort } from '@/e2e/lab/control-plane/ports';
import { startPostgres } from '@/e2e/lab/postgres';
import { openStore } from '../open-store';
import { sampleBatch, sampleResource } from '../testing/batches';
import { openForTest, writerFor } from '../testing/on-both-databases';

let postgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres.stop());

test('a restart ends the right to write; then writing, reading and listening go on', async () => {
  const databaseUrl = await postgres.createDatabase();
  const [collector, web] = await Promise.all([1, 2].map(() => openForTest({ databaseUrl })));
  let heard;
  web.onCommit((sequence) => (heard = sequence));
  const writer = await writerFor(collector);
  await writer.commit(sampleBatch([sampleResource('a')]));

  await postgres.interrupt();
  await writer.lost;
  await expect(web.sequence()).rejects.toThrow('Cannot reach PostgreSQL at 127.0.0.1');
  await postgres.start();

  const next = await writerFor(collector);
  expect(await next.recall()).toMatchObject([{ id: 'a' }]);
  await next.commit(sampleBatch([sampleResource('b')]));
  await expect.poll(() => heard).toBe(await web.sequence());
  await expect(writer.commit(sampleBatch())).rejects.toThrow('taken it over');
});

test('a standby takes over from a collector whose connection died', async () => {
  const databaseUrl = await postgres.createDatabase();
  const [first, standby] = [await openForTest({ databaseUrl }), await openForTest({ databaseUrl })];
  const writer = await writerFor(first);
  await postgres.query(
    databaseUrl,
    "select pg_terminate_backend(pid) from pg_locks where locktype = 'advisory'",
  );
  await writer.lost;
  await expect
    .poll(() => standby.openSource({ key: 'prod', cluster: 'prod', type: 'cluster' }))
    .toBeDefined();
});

test('a newer database, a missing one and a bad URL get clear errors with no password', async () => {
  const databaseUrl = await postgres.createDatabase();
  await openForTest({ databaseUrl });
  await postgres.query(databaseUrl, "insert into crosscheck_migrations values ('9999')");
  const failure = (url) => openStore({ databaseUrl: url }).catch((error) => error.message);
  expect(await failure(databaseUrl)).toContain('a newer Crosscheck');
  expect(await failure(`${databaseUrl}_absent`)).toMatch(/refused: database .* does not exist/);
  expect(await failure('mysql://u:hunter2@127.0.0.1/db')).toContain('must look like postgres://');
  const unreachable = await failure(`postgres://u:hunter2@127.0.0.1:${await freePort()}/db`);
  expect(unreachable).toContain('Cannot reach PostgreSQL');
  expect(unreachable).not.toContain('hunter2');
});
