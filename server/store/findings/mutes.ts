import { randomUUID } from 'node:crypto';
import type { Mute, MuteRequest } from '@/lib/api/mutes';
import { coversResource } from '@/lib/model/mutes';
import { MINUTE } from '@/lib/model/time';
import { UserError } from '@/server/common/user-error';
import { openView, userOf } from '../access/view';
import type { View } from '../access/view';
import { ChangeLog } from '../changes';
import { deleteRows, insertRows, isIn } from '../database/bulk';
import type { Database, Tx } from '../database/database';
import type { MuteRow } from '../database/tables';
import { digest } from '../database/text';
import { keyOfRow, loadMutes, selectResources } from '../resources/rows';
import { reapplyMutesTo } from '../resources/write';
import type { Grant, Scope } from '../scope';
import { presentOf } from '../sources/liveness';
import { lockSources } from '../sources/locks';
import type { Writing } from '../sources/locks';

/** What a mute is about, in each source that it applies to. */
function reachOf(view: View, mute: MuteRequest): Grant[] {
  const { cluster, group = '*', kind = '*', namespace = '*' } = mute;
  const named = [...view.sources.values()].filter(
    (source) => cluster === undefined || source.cluster === cluster,
  );
  // An upload can take any cluster's name. That must not decide who may mute the real cluster.
  const watched = named.filter((source) => source.upload_bytes === null);
  return (watched.length > 0 ? watched : named).map(({ key }) => ({
    source: key,
    group,
    kind,
    namespace,
  }));
}

/** To add or remove a mute, one must see all that it can silence. */
function coversMute(view: View, mute: MuteRequest): boolean {
  if (view.scope.everything) return true;
  const reach = reachOf(view, mute);
  const isOnlyUploads = reach.every(({ source }) => view.source(source).upload_bytes !== null);
  if (reach.length === 0 || (isOnlyUploads && mute.cluster === undefined)) return false;
  return reach.every((grant) => view.covers(grant));
}

/** A mute is listed for those whom it may affect, unless it would tell them an object's name. */
function isVisible(view: View, mute: Mute): boolean {
  if (view.scope.everything) return true;
  const namesObject = mute.name !== undefined;
  return reachOf(view, mute).some((grant) =>
    namesObject ? view.covers(grant) : view.overlaps(grant),
  );
}

export async function listMutes(view: View): Promise<Mute[]> {
  return (await loadMutes(view)).filter((mute) => isVisible(view, mute));
}

export function hasExpired({ expires }: MuteRequest): boolean {
  return expires !== undefined && Date.parse(expires) <= Date.now();
}

/** Rewrites the resources that the mutes which were `edited` can apply to. */
async function reapplyMutes(tx: Writing, edited: MuteRequest[]): Promise<void> {
  const { source } = tx;
  const rules = edited.flatMap(({ rule }) => rule ?? []);
  const problems = edited.flatMap(({ problem }) => problem ?? []);
  const ofSource = selectResources(tx).where('places.source', '=', source.key);
  const withRule = await ofSource
    .innerJoin('findings', 'findings.resource_id', 'resources.id')
    .where('findings.closed_at', 'is', null)
    .where(isIn(tx, 'findings.rule', rules))
    .execute();
  const inProblem = await ofSource
    .innerJoin('troubles', 'troubles.resource_id', 'resources.id')
    .where('troubles.closed_at', 'is', null)
    .where(isIn(tx, 'troubles.problem', problems))
    .execute();
  const covered = [...withRule, ...inProblem].filter((row) =>
    edited.some((mute) =>
      coversResource(mute, { cluster: source.cluster, ...keyOfRow(row), problem: mute.problem }),
    ),
  );
  await reapplyMutesTo(
    tx,
    covered.map(({ id }) => id),
  );
}

interface MuteEdit {
  add?: (Pick<MuteRow, 'id' | 'origin' | 'created_by'> & { request: MuteRequest })[];
  remove?: Mute[];
}

/** Returns the mutes afterwards, or undefined if `decide` changes nothing. */
function editMutes(
  database: Database,
  decide: (tx: Tx, mutes: Mute[]) => MuteEdit | Promise<MuteEdit>,
): Promise<Mute[] | undefined> {
  return database.write(async (tx) => {
    const sources = await lockSources(tx);
    const { add = [], remove = [] } = await decide(tx, await loadMutes(tx));
    if (add.length === 0 && remove.length === 0) return undefined;

    const removed = remove.map(({ id }) => id);
    await deleteRows(tx, 'mutes', 'id', removed);
    const rows = add.map((mute) => ({
      ...mute,
      created_at: Date.now(),
      renewed_at: null,
      request: JSON.stringify(mute.request),
    }));
    await insertRows(tx, 'mutes', rows, 'on conflict do nothing');

    const [mutes, log] = [await loadMutes(tx), new ChangeLog(null)];
    const edited = [...add.map(({ request }) => request), ...remove];
    for (const source of sources)
      await reapplyMutes({ ...tx, source, at: presentOf(source), mutes, log }, edited);
    log.note('mutes');
    await log.publish(tx);
    return mutes;
  });
}

export async function addMute(
  database: Database,
  scope: Scope,
  request: MuteRequest,
): Promise<Mute | undefined> {
  if (hasExpired(request))
    throw new UserError(`The mute's expiry, ${request.expires}, has passed.`);
  const id = randomUUID();
  const mutes = await editMutes(database, async (tx) => {
    if (!coversMute(await openView(tx, scope), request)) return {};
    return { add: [{ id, origin: 'dashboard', created_by: userOf(scope), request }] };
  });
  return mutes?.find((mute) => mute.id === id);
}

/** A mute from the config file can only be removed there. */
export async function removeMute(database: Database, scope: Scope, id: string): Promise<boolean> {
  const mutes = await editMutes(database, async (tx, stored) => {
    const view = await openView(tx, scope);
    const named = stored.filter((mute) => mute.id === id && mute.from === 'dashboard');
    return { remove: named.filter((mute) => coversMute(view, mute)) };
  });
  return mutes !== undefined;
}

/** Long enough for a process to restart without its mutes being lifted meanwhile. */
const CONFIG_MUTES_LAST = 3 * MINUTE;

/**
 * Puts one process's mutes in force, and must be repeated every minute to keep them so. Processes
 * that share a database may have different files, so a mute is lifted only once none renews it.
 */
export async function setConfigMutes(database: Database, requests: MuteRequest[]): Promise<void> {
  const inForce = requests.filter((request) => !hasExpired(request));
  const wanted = new Map(inForce.map((request) => [digest(JSON.stringify(request)), request]));
  const { add, lapsed } = await database.write(async (tx) => {
    const now = Date.now();
    const isWanted = isIn(tx, 'id', [...wanted.keys()]);
    await tx.db.updateTable('mutes').set({ renewed_at: now }).where(isWanted).execute();
    const rows = await tx.db
      .selectFrom('mutes')
      .selectAll()
      .where('origin', '=', 'config')
      .execute();
    // Only one process can have a SQLite database open.
    const keptSince = tx.dialect.name === 'sqlite' ? Infinity : now - CONFIG_MUTES_LAST;
    return {
      add: [...wanted].filter(([id]) => !rows.some((row) => row.id === id)),
      lapsed: rows.filter(
        (row) => !wanted.has(row.id) && (row.renewed_at ?? row.created_at) < keptSince,
      ),
    };
  });
  if (add.length === 0 && lapsed.length === 0) return;
  await editMutes(database, (_, stored) => ({
    add: add.map(([id, request]) => ({ id, origin: 'config', created_by: null, request })),
    remove: stored.filter((mute) => lapsed.some(({ id }) => id === mute.id)),
  }));
}

export async function liftExpiredMutes(database: Database): Promise<void> {
  await editMutes(database, (_, stored) => ({ remove: stored.filter(hasExpired) }));
}
