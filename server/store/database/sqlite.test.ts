import { copyFileSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { UserError } from '@/server/common/user-error';
import { lockDataDir } from './file-lock';
import { openStore } from '../open-store';
import { EVERYTHING } from '../scope';
import { sampleBatch, sampleResource } from '../testing/batches';
import { openForTest, temporaryFolder } from '../testing/on-both-databases';
import { openSource } from '../sources/writer';
import { openSqlite } from './sqlite';

async function existingDatabase() {
  const dataDir = temporaryFolder();
  await (await openStore({ dataDir })).close();
  return { dataDir, path: join(dataDir, 'crosscheck.db') };
}

function execute(path, statement) {
  const file = new DatabaseSync(path);
  file.exec(`${statement}; pragma wal_checkpoint(truncate)`);
  file.close();
}

test('a new database is private, and set up as it cannot be later', async () => {
  const dataDir = join(temporaryFolder(), 'new');
  await Promise.all([openForTest({ dataDir }), openForTest({ dataDir })]);
  const path = join(dataDir, 'crosscheck.db');
  expect([dataDir, path, `${path}-wal`].map((each) => statSync(each).mode & 0o777)).toEqual([
    0o700, 0o600, 0o600,
  ]);
  const file = new DatabaseSync(path);
  const settings = ['page_size', 'auto_vacuum', 'journal_mode'].map(
    (name) => file.prepare(`pragma ${name}`).get()[name],
  );
  file.close();
  expect(settings).toEqual([8192, 2, 'wal']);
});

test.each([
  ['is corrupt', (path) => writeFileSync(path, 'not a database, but somebody’s notes'.repeat(99))],
  ['is corrupt', (path) => truncateSync(path, 40_000)],
  [
    'a newer Crosscheck',
    (path) => execute(path, "insert into crosscheck_migrations values ('9999')"),
  ],
  ['another program', (path) => execute(path, 'drop table crosscheck_migrations')],
])('a file is refused with "%s", and left as it is', async (message, damage) => {
  const { dataDir, path } = await existingDatabase();
  damage(path);
  const before = readFileSync(path);
  const error = await openStore({ dataDir }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(message);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('once it is closed, the database file holds everything', async () => {
  const dataDir = temporaryFolder();
  const store = await openStore({ dataDir });
  await store.addMute(EVERYTHING, { rule: 'flapping', reason: 'Known' });
  await store.close();
  const copy = temporaryFolder();
  copyFileSync(join(dataDir, 'crosscheck.db'), join(copy, 'crosscheck.db'));
  expect(await (await openForTest({ dataDir: copy })).mutes(EVERYTHING)).toHaveLength(1);
});

test('a data folder that is a file gets a clear error', async () => {
  const { path } = await existingDatabase();
  await expect(openStore({ dataDir: path })).rejects.toThrow('Choose another --data-dir');
});

test('a full disk gets a clear error, and the same batch goes in once there is room', async () => {
  const { dataDir } = await existingDatabase();
  const [store, database] = [await openForTest({ dataDir }), await openSqlite(dataDir)];
  onTestFinished(() => database.close());
  const limitPages = (pages) =>
    database.read(({ db }) => sql.raw(`pragma max_page_count = ${pages}`).execute(db));
  const writer = await openSource(database, { key: 'prod', cluster: 'prod', type: 'cluster' });
  const batch = sampleBatch(Array.from({ length: 2000 }, (_, i) => sampleResource(`r${i}`)));
  const total = async () => (await store.resources(EVERYTHING, { sort: 'name', limit: 1 })).total;

  await limitPages(1);
  await expect(writer.commit(batch)).rejects.toThrow(/The disk that holds .* is full/);
  expect(await total()).toBe(0);
  await limitPages(100_000);
  await writer.commit(batch);
  expect(await total()).toBe(2000);
  await writer.close();
});

test('a data folder has one owner at a time', () => {
  const dataDir = temporaryFolder();
  const release = lockDataDir(dataDir);
  expect(() => lockDataDir(dataDir)).toThrow(`Another Crosscheck is already using ${dataDir}`);
  release();
  lockDataDir(dataDir)();
});
