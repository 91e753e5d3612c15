// SQLite chooses a plan without statistics, so the plans here are those of a database of any size.
import { CompiledQuery } from 'kysely';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openView } from '../access/view';
import { listResources } from '../resources/list';
import { EVERYTHING } from '../scope';
import { sampleBatch, sampleResource } from '../testing/batches';
import { openForTest, temporaryFolder, writerFor } from '../testing/on-both-databases';
import { openSqlite } from './sqlite';

/** The plan of a list's first query that matches `text`, where the totals count `count` resources. */
async function planOf(query, text, count) {
  const dataDir = temporaryFolder();
  await (
    await writerFor(await openForTest({ dataDir }))
  ).commit(sampleBatch([sampleResource('a')]));
  const database = await openSqlite(dataDir);
  onTestFinished(() => database.close());
  return database.write(async (tx) => {
    await tx.db.updateTable('totals').set({ count }).execute();
    const executed = vi.spyOn(tx.db.getExecutor(), 'executeQuery');
    await listResources(await openView(tx, EVERYTHING), { sort: 'worst', limit: 10, ...query });
    const [{ sql, parameters }] = executed.mock.calls.find(([each]) => text.test(each.sql));
    const explain = CompiledQuery.raw(`explain query plan ${sql}`, parameters);
    return (await tx.db.executeQuery(explain)).rows.map(({ detail }) => detail).join('\n');
  });
}

const PAGE = /offset/;
const SORTS_ALL = 'TEMP B-TREE FOR ORDER BY';

test('a page of a few resources is found by their places', async () => {
  expect(await planOf({ kind: 'Pipe', sort: 'changed' }, PAGE, 100)).toContain(
    'INDEX resources_by_place',
  );
});

test.each([
  ['worst', 'resources_by_standing'],
  ['name', 'resources_by_name'],
  ['changed', 'resources_by_change'],
  ['kind', 'places_by_kind'],
  ['namespace', 'places_by_namespace'],
])(
  'a page of very many resources, sorted by %s, is read in the order of %s',
  async (sort, index) => {
    const plan = await planOf({ sort, group: 'example.com' }, PAGE, 100_000);
    expect(plan.split('\n')[0]).toContain(`COVERING INDEX ${index}`);
    expect(plan).not.toContain(SORTS_ALL);
  },
);

test('a search by label reads no row of a resource', async () => {
  const plan = await planOf({ labels: 'team' }, /label_sets/, 100_000);
  expect(plan).toContain('resources USING COVERING INDEX resources_by_standing');
});
