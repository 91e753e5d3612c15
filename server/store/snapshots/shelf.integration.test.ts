import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { formatTime, HOUR } from '@/lib/model/time';
import { caveatOf, freshnessOfSnapshot } from '@/lib/share/freshness';
import { activityKey } from '@/lib/timeline/evidence-key';
import { openPostgres } from '../database/postgres';
import { openSqlite } from '../database/sqlite';
import { EVERYTHING } from '../scope';
import {
  NOW,
  sampleActivity,
  sampleBatch,
  sampleBody,
  sampleFinding,
  sampleKey,
  sampleResource,
  sampleRevision,
  sampleVerdict,
} from '../testing/batches';
import { onBothDatabases, openForTest, scopeOf, writerFor } from '../testing/on-both-databases';

const [ana, bo] = [scopeOf('ana', {}), scopeOf('bo', {})];
const boss = { ...scopeOf('boss'), admin: true };

async function execute(location, ...statements) {
  const database = await (location.dataDir
    ? openSqlite(location.dataDir)
    : openPostgres(location.databaseUrl));
  await database.write(async ({ db }) => {
    for (const statement of statements) await sql.raw(statement).execute(db);
  });
  await database.close();
}

onBothDatabases((t) => {
  async function freeze(scope, note = '') {
    await t.commit([sampleResource('pipe')]);
    return t.store.freeze(scope, { subject: { type: 'resource', id: 'pipe' }, note, view: '' });
  }

  test('the list names what was frozen, but not to an admin who did not freeze it', async () => {
    await freeze(ana);
    expect((await t.store.snapshots(ana)).snapshots).toMatchObject([
      { subject: 'Pipe default/pipe in prod' },
    ]);
    expect((await t.store.snapshots(boss)).snapshots).toMatchObject([{ subject: '' }]);
  });

  test('a view of 70 problems is frozen with all of them', async () => {
    const verdict = sampleVerdict({ findings: [sampleFinding()] });
    await t.commit(
      Array.from({ length: 70 }, (_, index) => sampleResource(`p${index}`, { verdict })),
    );
    const request = { subject: { type: 'view', filter: {} }, note: '', view: '' };
    expect(await t.store.freeze(ana, request)).toMatchObject({
      problemCount: 70,
      problems: { length: 70 },
    });
  });

  test('the selected log line is frozen, though it is the oldest of 257', async () => {
    const activity = Array.from({ length: 257 }, (_, age) =>
      sampleActivity(`line ${age}`, { firstAt: NOW - age, lastAt: NOW - age }),
    );
    await t.commit([sampleResource('pipe', { activity })]);
    const view = `evidence=${activityKey(activity.at(-1))}`;
    const { frozen } = await t.store.freeze(ana, {
      subject: { type: 'resource', id: 'pipe' },
      note: '',
      view,
    });
    expect(frozen[0].activity.map(({ key }) => key)).toContain('line 256');
    expect(frozen[0].activityLeftOut).toEqual({ cut: 57, restricted: 0 });
    expect(frozen[0].timeline.trimmedBefore).toBeUndefined();
  });

  test('a snapshot says up to when its history did not fit', async () => {
    const revisions = Array.from({ length: 203 }, (_, index) => {
      const body = { ...sampleBody(sampleKey('pipe')), spec: { index } };
      return { ...sampleRevision(body), at: NOW - (203 - index) * HOUR };
    });
    await t.commit([sampleResource('pipe', { revisions })]);
    const subject = { type: 'resource', id: 'pipe' };
    const [{ timeline }] = (await t.store.freeze(ana, { subject, note: '', view: '' })).frozen;
    expect(timeline.revisions).toHaveLength(200);
    expect(timeline.trimmedBefore).toBe(formatTime(revisions[2].at));
  });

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

  test('a full quota refuses only someone who can make room', async () => {
    const { id } = await freeze(ana);
    await execute(t.location, `update snapshots set bytes = ${512 * 2 ** 20}`);
    await expect(freeze(ana)).rejects.toThrow(/used up their 512 MiB.*\/snapshots/);
    expect(await freeze(bo)).toMatchObject({ createdBy: 'bo' });
    await t.store.removeSnapshot(ana, id);
    expect(await freeze(ana)).toMatchObject({ createdBy: 'ana' });
  });

  test('a snapshot of an empty view remembers that its cluster was still being read', async () => {
    await t.commit([], { status: { ...sampleBatch().status, ready: false } });
    const request = { subject: { type: 'view', filter: {} }, note: '', view: '' };
    const snapshot = await t.store.freeze(ana, request);
    expect(caveatOf(freshnessOfSnapshot(snapshot))).toContain('still reading prod');
    expect((await t.store.snapshot(scopeOf('cy'), snapshot.id)).sources).toEqual([]);
  });

  test('the note on a view is only for those who see all of it', async () => {
    const elsewhere = sampleResource('b', { key: sampleKey('b', { namespace: 'bank' }) });
    await t.commit([sampleResource('a'), elsewhere]);
    const request = { subject: { type: 'view', filter: {} }, note: 'bank is down', view: '' };
    const { id } = await t.store.freeze(ana, request);
    expect(await t.store.snapshot(bo, id)).toMatchObject({ total: 2, note: 'bank is down' });
    const cy = scopeOf('cy', { namespace: 'default' });
    expect(await t.store.snapshot(cy, id)).toMatchObject({ total: 1, note: '' });
  });

  test.each([true, false])(
    'a snapshot follows its removed upload, if shared is %s',
    async (shared) => {
      const upload = await writerFor(t.store, 'dump', { owner: 'ana', bytes: 10 });
      await upload.commit(sampleBatch([sampleResource('u')]));
      await t.store.shareUpload(ana, 'dump', true);
      const { id } = await t.store.freeze(bo, {
        subject: { type: 'resource', id: 'u' },
        note: '',
        view: '',
      });
      await t.store.shareUpload(ana, 'dump', shared);
      await t.store.removeSource(ana, 'dump');

      const outsider = { ...scopeOf('bo', { source: 'dump' }), anonymous: true };
      const opens = async (scope) => (await t.store.snapshot(scope, id)) !== undefined;
      expect([await opens(ana), await opens(bo), await opens(outsider)]).toEqual([
        true,
        shared,
        shared,
      ]);
    },
  );

  test('what an earlier release stored in clear is masked in every answer', async () => {
    const key = sampleKey('old');
    const text = 'headers map[X-Api-Key:[CANARY1]]';
    const old = sampleResource('old', {
      revisions: ['CANARY2', 'CANARY3'].map((appKey) =>
        sampleRevision(sampleBody(key, { spec: { appKey } })),
      ),
      activity: [sampleActivity('line', { text })],
      verdict: sampleVerdict({
        findings: [sampleFinding({ summary: text, evidence: [{ source: 'log', at: 0, text }] })],
      }),
    });
    await t.commit([old]);
    const { id } = await t.store.freeze(ana, {
      subject: { type: 'resource', id: 'old' },
      note: '',
      view: '',
    });
    await execute(
      t.location,
      "update snapshots set content = replace(content, '[redacted]', 'CANARY4')",
    );
    const records = [];
    for await (const record of await t.store.export(ana, {})) records.push(record);
    const answers = [
      await t.store.resource(ana, 'old'),
      await t.store.objectAt(ana, 'old', {}),
      await t.store.activity(ana, 'old', { limit: 10 }),
      await t.store.inbox(ana, { limit: 10 }),
      await t.store.clusterChanges(ana, { limit: 10 }),
      await t.store.snapshot(ana, id),
      await t.store.alerts.situation(),
      records,
    ];
    for (const answer of answers.map((one) => JSON.stringify(one))) {
      expect(answer).toContain('[redacted]');
      expect(answer).not.toContain('CANARY');
    }
  });

  test('a snapshot from before makers had a column opens whole, and is still its maker’s', async () => {
    const snapshot = await freeze(ana, 'a\0b');
    await execute(
      t.location,
      'alter table snapshots drop column created_by',
      'alter table snapshots drop column note',
      "delete from crosscheck_migrations where name = '0005-snapshot-makers'",
    );
    const upgraded = await openForTest(t.location);
    expect(await upgraded.snapshot(ana, snapshot.id)).toEqual(snapshot);
    expect((await upgraded.snapshots(ana)).snapshots).toMatchObject([{ note: 'a\uFFFDb' }]);
    expect(await upgraded.removeSnapshot(ana, snapshot.id)).toBe(true);
  });
});
