import { TOPICS } from '@/lib/api/overview';
import { emptyChange } from '@/server/engine/batch';
import type { ResourceChange } from '@/server/engine/batch';
import type { Selection } from '@/server/sources/source';
import { openView } from '../access/view';
import { ChangeLog } from '../changes';
import type { Database, Tx } from '../database/database';
import { toFlag } from '../database/tables';
import type { SourceRow } from '../database/tables';
import { resourcePages } from '../resources/recall';
import { findingOfRow, keyOfRow, loadOpenFindings, loadResources } from '../resources/rows';
import { writeResources } from '../resources/write';
import type { Scope } from '../scope';
import { rememberUploadAccess } from '../snapshots/shelf';
import { presentOf } from './liveness';
import { lockSources } from './locks';

/** Only its owner may share an upload, and only an admin change any other source. */
function editSource(
  database: Database,
  scope: Scope,
  key: string,
  right: 'mayEdit' | 'mayRemove',
  edit: (tx: Tx, source: SourceRow) => Promise<boolean>,
): Promise<boolean> {
  return database.write(async (tx) => {
    const [source] = await lockSources(tx, key);
    if (!source || !(await openView(tx, scope))[right](source)) return false;
    return edit(tx, source);
  });
}

async function update(tx: Tx, key: string, columns: Partial<SourceRow>): Promise<void> {
  await tx.db.updateTable('sources').set(columns).where('key', '=', key).execute();
}

/** For a change to who may see what. Those who have just lost access must hear of it too. */
async function announceEverything(tx: Tx): Promise<true> {
  const log = new ChangeLog(null);
  log.note(...TOPICS);
  await log.publish(tx);
  return true;
}

export function setSelection(
  database: Database,
  scope: Scope,
  key: string,
  selection: Selection | null,
): Promise<boolean> {
  return editSource(database, scope, key, 'mayEdit', async (tx, source) => {
    if (source.type === 'capture') return false;
    await update(tx, key, { selection: selection && JSON.stringify(selection) });
    const log = new ChangeLog(key);
    log.note('sources');
    await log.publish(tx);
    return true;
  });
}

export function shareUpload(
  database: Database,
  scope: Scope,
  key: string,
  shared: boolean,
): Promise<boolean> {
  return editSource(database, scope, key, 'mayEdit', async (tx, source) => {
    if (source.upload_bytes === null) return false;
    await update(tx, key, { shared: toFlag(shared) });
    return announceEverything(tx);
  });
}

async function deleteCapture(tx: Tx, source: SourceRow): Promise<void> {
  const { key } = source;
  await rememberUploadAccess(tx, source);
  const places = tx.db.selectFrom('places').select('id').where('source', '=', key);
  await tx.db.deleteFrom('resources').where('place_id', 'in', places).execute();
  await tx.db.deleteFrom('sources').where('key', '=', key).execute();
}

/**
 * Does what the cluster's engine would, as there may be none running. One that is running can commit
 * no more, because what it remembers no longer matches what is stored.
 */
async function retire(tx: Tx, source: SourceRow): Promise<void> {
  const at = presentOf(source);
  const writing = { ...tx, source, at, mutes: [], log: new ChangeLog(source.key) };
  for (const ids of await resourcePages(tx, source.key, 'live')) {
    const open = await loadOpenFindings(tx, ids);
    const endings = (await loadResources(tx, ids)).map((row): ResourceChange => {
      const findings = (open.get(row.id) ?? []).map(findingOfRow);
      return {
        ...emptyChange({ id: row.public_id, key: keyOfRow(row) }),
        closed: findings.map(({ rule, target }) => ({
          rule,
          target,
          at,
          resolution: 'unobserved',
        })),
        goneAt: at,
        isUnwatched: true,
      };
    });
    await writeResources(writing, endings);
  }
  await tx.db.deleteFrom('claims').where('source', '=', source.key).execute();
  await update(tx, source.key, { retired: 1, writer: null });
}

export function removeSource(database: Database, scope: Scope, key: string): Promise<boolean> {
  return editSource(database, scope, key, 'mayRemove', async (tx, source) => {
    if (source.retired) return false;
    await (source.type === 'cluster' ? retire(tx, source) : deleteCapture(tx, source));
    return announceEverything(tx);
  });
}
