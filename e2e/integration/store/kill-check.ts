import assert from 'node:assert/strict';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { asNumber, asObject } from '@/lib/model/json';
import { openStore } from '@/server/store/open-store';
import { EVERYTHING } from '@/server/store/scope';
import type { Store } from '@/server/store/store';
import { idOf } from './load';

/** Every batch moves each of this many resources to the next version. */
export const RESOURCES = 200;

export interface Seen {
  sequence: number;
  version: number;
  /** Problems in the inbox. */
  total: number;
}

export async function versionOf(store: Store, index: number): Promise<number | undefined> {
  const latest = await store.objectAt(EVERYTHING, idOf(index), {});
  return asNumber(asObject(latest?.object.status)?.version);
}

async function checkContents(store: Store, seen: Seen): Promise<void> {
  const version = (await versionOf(store, 0)) ?? -1;
  assert.ok(version >= seen.version, `version ${seen.version} was read, and ${version} is stored`);
  assert.ok((await store.sequence()) >= seen.sequence, 'the sequence went back');
  assert.equal(await versionOf(store, RESOURCES - 1), version, 'half a batch is stored');
  assert.equal((await store.inbox(EVERYTHING, { limit: 1 })).total, seen.total);

  const list = await store.resources(EVERYTHING, { sort: 'name', limit: 1000 });
  assert.deepEqual([list.total, list.resources.length], [RESOURCES, RESOURCES]);
  const timeline = await store.timeline(EVERYTHING, idOf(RESOURCES - 1), {});
  assert.equal(timeline?.conditions[0]?.spans.length, version + 1, 'a span was lost');
  const first = await store.objectAt(EVERYTHING, idOf(0), { revision: 1 });
  assert.equal(asObject(first?.object.status)?.version, 0, 'the history cannot be rebuilt');
}

/** Throws unless the database opens, is sound, and holds all that was seen before the kill. */
export async function checkSurvived(dataDir: string, seen: Seen | undefined): Promise<void> {
  const store = await openStore({ dataDir });
  try {
    if (seen) await checkContents(store, seen);
  } finally {
    await store.close();
  }
  const file = new DatabaseSync(join(dataDir, 'crosscheck.db'), { readOnly: true });
  const verdict = asObject(file.prepare('pragma integrity_check').get())?.integrity_check;
  file.close();
  assert.equal(verdict, 'ok');
}
