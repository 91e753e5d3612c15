import { sql } from 'kysely';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createCertificate } from '@/e2e/lab/control-plane/certificate';
import { freePort } from '@/e2e/lab/control-plane/ports';
import { startPostgres } from '@/e2e/lab/postgres';
import { openStore } from '../open-store';
import { sampleBatch, sampleResource } from '../testing/batches';
import { openForTest, temporaryFolder, writerFor } from '../testing/on-both-databases';
import { openPostgres } from './postgres';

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

/** Says how a connection to that URL went: over TLS, in clear, or with which error. */
async function transportOf(url) {
  let database;
  try {
    database = openPostgres(url);
    await (await database.tryLock('probe')).release();
    const { rows } = await database.read(({ db }) =>
      sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`.execute(db),
    );
    return rows[0].ssl ? 'tls' : 'clear';
  } catch (error) {
    return error.message;
  } finally {
    await database?.close();
  }
}

test('sslmode means what it means to libpq', async () => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv('HOME', temporaryFolder());
  const url = await server.createDatabase();
  const using = (query) => transportOf(`${url}?${query}`);
  const write = (file, text) =>
    server.query(
      url,
      `copy (select unnest(string_to_array($$${text}$$, E'\\n'))) to program 'cat > ${file}'`,
    );

  expect(await transportOf(url)).toBe('clear');
  expect(await using('sslmode=require')).toContain('does not support SSL');
  expect(await using('sslmode=always')).toContain('sslmode must be one of');

  const [own, other] = [
    await createCertificate(temporaryFolder()),
    await createCertificate(temporaryFolder()),
  ];
  await write('server.crt', own.cert);
  await write('server.key', own.key);
  await server.query(url, 'alter system set ssl = on');
  await server.restart();

  expect(await transportOf(url)).toBe('tls');
  expect(await using('sslmode=prefer')).toBe('tls');
  expect(await using('sslmode=require')).toBe('tls');
  expect(await using('sslmode=allow')).toBe('clear');
  expect(await using('sslmode=disable')).toBe('clear');
  expect(await using(`sslmode=verify-full&sslrootcert=${own.certFile}`)).toBe('tls');
  expect(await using(`sslmode=verify-ca&sslrootcert=${own.certFile}`)).toBe('tls');
  expect(await using('sslmode=verify-full')).toContain('certificate');
  expect(await using(`sslrootcert=${other.certFile}`)).toContain('certificate');
  expect(await using('sslrootcert=/absent')).toContain("Cannot read the database's sslrootcert");

  await write('pg_hba.conf', 'hostnossl all all all trust');
  await server.restart();
  expect(await transportOf(url)).toBe('clear');
  vi.stubEnv('PGSSLMODE', 'require');
  expect(await transportOf(url)).toContain('pg_hba.conf');
});
