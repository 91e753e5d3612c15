import { sql } from 'kysely';
import { expect, test, vi } from 'vitest';
import { formatTime, HOUR } from '@/lib/model/time';
import { openPostgres } from '../database/postgres';
import { openSqlite } from '../database/sqlite';
import { EVERYTHING } from '../scope';
import { sampleResource } from '../testing/batches';
import { onBothDatabases, openForTest, scopeOf } from '../testing/on-both-databases';

vi.mock('./quota', () => ({ SNAPSHOT_QUOTA: 8 * 1024 }));

const [ana, bo] = [scopeOf('ana', {}), scopeOf('bo', {})];
const boss = { ...scopeOf('boss'), admin: true };

/** Takes a database back to how the release before `0005` left it. */
async function undoMigration(location) {
  const database = await (location.dataDir
    ? openSqlite(location.dataDir)
    : openPostgres(location.databaseUrl));
  await database.write(async ({ db }) => {
    await sql`alter table snapshots drop column created_by`.execute(db);
    await sql`alter table snapshots drop column note`.execute(db);
    await sql`delete from crosscheck_migrations where name = '0005-snapshot-makers'`.execute(db);
  });
  await database.close();
}

onBothDatabases((t) => {
  async function freeze(scope, note = '') {
    await t.commit([sampleResource('pipe')]);
    return t.store.freeze(scope, { subject: { type: 'resource', id: 'pipe' }, note, view: '' });
  }

  test('only its maker or an admin lists and deletes a snapshot, and its links go too', async () => {
    const [first, second] = [await freeze(ana, 'private'), await freeze(ana, 'private')];
    const link = await t.store.signIn.links.add({
      snapshot: first.id,
      type: 'outsider',
      createdBy: 'bo',
      expires: formatTime(Date.now() + HOUR),
      scope: bo,
    });
    const listed = (note) => ({ total: 2, snapshots: [{ createdBy: 'ana', note }, { note }] });
    expect(await t.store.snapshots(ana)).toMatchObject(listed('private'));
    expect(await t.store.snapshots(boss)).toMatchObject(listed(''));
    expect(await t.store.snapshots(bo)).toMatchObject({ total: 0, snapshots: [] });

    expect(await t.store.removeSnapshot(bo, first.id)).toBe(false);
    expect(await t.store.removeSnapshot(ana, first.id)).toBe(true);
    expect(await t.store.snapshot(ana, first.id)).toBeUndefined();
    expect(await t.store.signIn.links.find(link.id)).toBeUndefined();
    expect(await t.store.removeSnapshot(boss, second.id)).toBe(true);
    expect(await t.store.snapshots(EVERYTHING)).toMatchObject({ total: 0, used: 0 });
  });

  test('a full shelf says how to make room, and that makes room', async () => {
    const note = 'x'.repeat(4000);
    const { id } = await freeze(ana, note);
    await expect(freeze(bo, note)).rejects.toThrow(/used up their 8 KiB.*\/snapshots/);
    await t.store.removeSnapshot(ana, id);
    expect(await freeze(bo, note)).toMatchObject({ createdBy: 'bo' });
  });

  test('a snapshot from before makers had a column opens whole, and is still its maker’s', async () => {
    const snapshot = await freeze(ana, 'a\0b');
    await undoMigration(t.location);
    const upgraded = await openForTest(t.location);
    expect(await upgraded.snapshot(ana, snapshot.id)).toEqual(snapshot);
    expect((await upgraded.snapshots(ana)).snapshots).toMatchObject([{ note: 'a\uFFFDb' }]);
    expect(await upgraded.removeSnapshot(ana, snapshot.id)).toBe(true);
  });
});
