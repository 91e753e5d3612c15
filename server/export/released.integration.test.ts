// The release with migration 0006 and version 1 of exports ran its demo, and then exported it. The
// fixtures are that database and that export, compressed. They must never be written again.
import { readFileSync, writeFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { recordSchema } from '@/lib/export/format';
import { redactAnswer } from '@/lib/redaction/redact-object';
import { resolveConfig } from '@/server/config/config';
import { commitCapture } from '@/server/sources/capture/commit-capture';
import { judgeCapture } from '@/server/sources/capture/judge-capture';
import { sqlitePath } from '@/server/store/database/data-folder';
import { EVERYTHING } from '@/server/store/scope';
import { openForTest, temporaryFolder } from '@/server/store/testing/on-both-databases';

const unpacked = (path) => brotliDecompressSync(readFileSync(new URL(path, import.meta.url)));
const bytes = unpacked('fixtures/demo-version-1.jsonl.br');
const lines = String(bytes).trim().split('\n').slice(1);

/** Without the ids that opening an export replaces, and the sources, whose clocks go on. */
function historyIn(records) {
  const history = records.filter(({ type }) => type === 'resource' || type === 'revision');
  const orderOf = ({ finding, openedAt }) => `${openedAt} ${finding.rule} ${finding.target}`;
  for (const { findings } of history)
    findings?.sort((a, b) => orderOf(a).localeCompare(orderOf(b)));
  const ids = ['id', 'resource', 'resourceId'];
  const withoutIds = (key, value) => (ids.includes(key) ? undefined : value);
  return JSON.parse(JSON.stringify(history, withoutIds));
}

const released = historyIn(lines.map((line) => redactAnswer(recordSchema.parse(JSON.parse(line)))));

async function expectHistoryIn(store) {
  const records = [];
  for await (const record of await store.export(EVERYTHING, {}))
    records.push(recordSchema.parse(record));
  const stored = historyIn(records);
  expect(stored).toHaveLength(released.length);
  stored.forEach((record, index) => expect(record).toEqual(released[index]));
}

test('a database of that release opens with all that it exported, its mute and its snapshot', async () => {
  const dataDir = temporaryFolder();
  writeFileSync(sqlitePath(dataDir), unpacked('../store/migrations/fixtures/demo-0006.db.br'));
  const store = await openForTest({ dataDir });
  expect(released.length).toBeGreaterThan(500);
  await expectHistoryIn(store);

  const { resources, total } = await store.resources(EVERYTHING, { sort: 'worst', limit: 1000 });
  expect(total).toBe(released.filter(({ type, goneAt }) => type === 'resource' && !goneAt).length);
  expect(resources[0].findings[0].severity).toBe('critical');
  expect(await store.mutes(EVERYTHING)).toMatchObject([{ reason: 'Known since the upgrade' }]);
  const [{ id }] = (await store.snapshots(EVERYTHING)).snapshots;
  expect(await store.snapshot(EVERYTHING, id)).toMatchObject({
    note: 'Before the repair',
    frozen: [{ resource: { findings: expect.arrayContaining([expect.anything()]) } }],
  });
});

test('an export of that release opens whole', async () => {
  const { settings } = await resolveConfig({});
  const { restored, warnings } = await judgeCapture([{ name: 'demo', bytes }], { settings });
  const store = await openForTest({ dataDir: temporaryFolder() });
  for (const { identity, batches } of restored) {
    const writer = await store.openSource(identity);
    await commitCapture(writer, batches).finally(() => writer.close());
  }
  expect(warnings).toEqual([]);
  await expectHistoryIn(store);
});
