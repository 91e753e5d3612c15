// The fixture holds the rows that the first release wrote. It must never be written again.
import { readFileSync } from 'node:fs';
import { sql } from 'kysely';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startPostgres } from '@/e2e/lab/postgres';
import { LiveEngine } from '@/server/engine/testing/live-engine';
import { ago, anvil, ready, timeAgo } from '@/server/engine/testing/observations';
import { insertRows } from '../database/bulk';
import { openPostgres } from '../database/postgres';
import { openSqlite } from '../database/sqlite';
import { openStore } from '../open-store';
import { EVERYTHING } from '../scope';
import { openForTest, temporaryFolder, writerFor } from '../testing/on-both-databases';
import { MIGRATIONS } from './migrations';

const NORTH = 'dabcd0b41516f9da6f76';
const records = readFileSync(new URL('fixtures/first-release.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

async function fill(database) {
  await database.write(async (tx) => {
    await sql`create table crosscheck_migrations (name text primary key)`.execute(tx.db);
    for (const { table, row } of records) {
      if (table === 'crosscheck_migrations') await MIGRATIONS[row.name](tx);
      await insertRows(tx, table, [row]);
    }
  });
  await database.close();
}

async function inSqlite() {
  const dataDir = temporaryFolder();
  await fill(await openSqlite(dataDir));
  return { dataDir };
}

async function inPostgres() {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const databaseUrl = await postgres.createDatabase();
  await fill(await openPostgres(databaseUrl));
  return { databaseUrl };
}

describe.each([
  ['SQLite', inSqlite],
  ['PostgreSQL', inPostgres],
])('what the first release stored in %s', (_, create) => {
  test('opens whole', async () => {
    const store = await openForTest(await create());
    const names = async (query) => {
      const page = await store.resources(EVERYTHING, { sort: 'worst', limit: 10, ...query });
      return page.resources.map(({ name, reported }) => `${name} ${reported}`);
    };
    expect(await names()).toEqual(['north ready', 'east failed']);
    expect(await store.resource(EVERYTHING, NORTH)).toMatchObject({
      labels: { team: 'smiths' },
      links: [{ target: { kind: 'Secret', name: 'coal' }, presence: 'missing' }],
      findings: [{ rule: 'missing-reference', severity: 'critical', since: ago(-8) }],
      controller: { name: 'forge-operator' },
    });
    const south = await store.resource(EVERYTHING, 'c9074028f2eae679cea4');
    expect(south).toMatchObject({ name: 'south', deletedAt: ago(-8) });

    const { lanes, findings } = await store.timeline(EVERYTHING, NORTH, {});
    const coal = lanes.find(({ kind }) => kind === 'reference').spans.map(({ status }) => status);
    expect(coal).toEqual(['present', 'missing', 'present', 'missing']);
    expect(findings.map(({ resolution }) => resolution).sort()).toEqual(['fixed', null]);
    expect(await store.objectAt(EVERYTHING, NORTH, {})).toMatchObject({
      object: { spec: { heat: 2 } },
      previous: { spec: { heat: 1 } },
    });
    const { activity } = await store.activity(EVERYTHING, NORTH, { limit: 10 });
    expect(activity).toMatchObject([{ text: 'the scuttle is empty' }]);

    expect((await store.inbox(EVERYTHING, { limit: 10 })).problems).toHaveLength(2);
    expect(await store.mutes(EVERYTHING)).toMatchObject([{ rule: 'flapping' }]);
    expect((await store.snapshots(EVERYTHING)).snapshots[0].subject).toMatch(/north in /);
    expect(await store.snapshot(EVERYTHING, 'ahwOPF71_vhnzr_y')).toMatchObject({
      note: 'Before the coal came',
      frozen: [{ resource: { id: NORTH, findings: [{ rule: 'missing-reference' }] } }],
    });
  });

  test('is upgraded by a visitor only once that release has stopped', async () => {
    const location = await create();
    const running = await (location.dataDir
      ? openSqlite(location.dataDir)
      : openPostgres(location.databaseUrl));
    onTestFinished(() => running.close());
    const migrations = () =>
      running.read(({ db }) => db.selectFrom('crosscheck_migrations').selectAll().execute());
    const before = await migrations();
    const lock = await running.tryLock('source lab');
    const visit = () => openStore(location, { isVisitor: true }).then((store) => store.close());
    await expect(visit()).rejects.toThrow('An older Crosscheck is running');
    expect(await migrations()).toEqual(before);

    await lock.release();
    await visit();
    expect(await migrations()).toHaveLength(Object.keys(MIGRATIONS).length);
  });

  test('is recalled by the engine, under the same id and with what it remembered', async () => {
    const store = await openForTest(await create());
    const recalled = await (await writerFor(store, 'lab')).recall();
    const spec = { secretRef: { name: 'coal' }, heat: 2 };
    const metadata = { resourceVersion: '6' };
    const lab = new LiveEngine(recalled).wait(60);
    lab.start(anvil({ spec, metadata, generation: 2, status: ready() }));
    expect(lab.verdict().findings).toMatchObject([{ since: timeAgo(-8) }]);
    expect(lab.engine.inspect(NORTH).past.editedAt).toBe(timeAgo(-5));
  });
});
