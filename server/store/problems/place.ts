// Puts troubles into problems after a commit. Only the troubles that changed, and those that can follow
// from them, are placed again, so the work follows the change and not the size of the cluster.
import { sql } from 'kysely';
import type { RawBuilder } from 'kysely';
import { groupBy } from '@/lib/model/group-by';
import { SEVERITIES } from '@/lib/model/verdict';
import { placeTroubles, precedence } from '@/lib/problems/group';
import { deleteRows, insertRows, isIn, upsertRows } from '../database/bulk';
import { toFlag } from '../database/tables';
import type { ProblemMemberRow, TroubleRow } from '../database/tables';
import type { Writing } from '../sources/locks';
import { identifyProblems } from './identity';
import type { Move } from './identity';
import { loadOpenTroubles } from './rows';
import { nameRows, WAIT_RANK, withTrouble } from './write';
import type { LoadedTrouble, TroubleChanges } from './write';

/** A trouble follows the best that is not of its own resource, so a few are enough. */
const BEST_OFFERS = 10;

/**
 * Selects the ids of the troubles that have one of the names. A pool's thousands of members all offer
 * one name, and only the best can be followed. How good a wait is depends on what it waits for, so
 * where there are only waits, all are read.
 */
function havingNames(tx: Writing, side: 'seeks' | 'offers', names: string[]): RawBuilder<number> {
  const named = sql`from trouble_names where ${isIn(tx, 'name', names)} and seeks = ${sql.lit(toFlag(side === 'seeks'))}`;
  if (side === 'seeks') return sql`(select trouble_id ${named})`;
  return sql`(select trouble_id from (
      select trouble_id, row_number() over by_rank as place, min(rank) over by_rank as best ${named}
      window by_rank as (partition by name order by rank rows unbounded preceding)
    ) as offers where place <= ${sql.lit(BEST_OFFERS)} or best > ${sql.lit(WAIT_RANK)})`;
}

/** Adds the troubles that have one of the names on this `side`, and so on from those, to `found`. */
async function spread(
  tx: Writing,
  found: Map<number, LoadedTrouble>,
  side: 'seeks' | 'offers',
  start: Iterable<string>,
): Promise<void> {
  const asked = new Set<string>();
  for (let names = [...new Set(start)]; names.length > 0;) {
    for (const name of names) asked.add(name);
    const ids = havingNames(tx, side, names);
    const rows = await tx.db.selectFrom('troubles').selectAll().where('id', 'in', ids).execute();
    const troubles = rows.map((row) => found.get(row.id) ?? withTrouble(row));
    for (const trouble of troubles) found.set(trouble.row.id, trouble);
    const next = troubles.flatMap((trouble) => (side === 'seeks' ? trouble.offers : trouble.seeks));
    names = [...new Set(next)].filter((name) => !asked.has(name));
  }
}

/** The inbox has one row for each resource of a problem: its trouble that is nearest to the cause. */
function memberRows(troubles: LoadedTrouble[]): ProblemMemberRow[] {
  const listed = troubles
    .filter(({ row }) => row.listed)
    .sort((a, b) => a.row.precedence - b.row.precedence);
  return [...groupBy(listed, ({ row }) => row.problem)].flatMap(([problem, all]) => {
    if (!problem || !all[0]) return [];
    const { row, rule, summary, title, quote } = all[0];
    return {
      problem,
      resource_id: row.resource_id,
      place_id: row.place_id,
      rule,
      severity: Math.min(...all.map(({ severity }) => SEVERITIES.indexOf(severity))),
      since: Math.min(...all.map(({ since }) => since)),
      summary,
      title,
      precedence: row.precedence,
      quote: quote ? JSON.stringify(quote) : null,
    };
  });
}

/** Must be called before the new troubles are inserted, as it takes those from `added`. */
async function writeMembers(tx: Writing, { resources, added }: TroubleChanges): Promise<void> {
  const ids = [...resources.keys()];
  await deleteRows(tx, 'problem_members', 'resource_id', ids);
  const stored = await loadOpenTroubles(tx, ids);
  const rows = [...resources].flatMap(([id, { resource }]) =>
    memberRows([...(stored.get(id) ?? []).map(withTrouble), ...(added.get(resource) ?? [])]),
  );
  await insertRows(tx, 'problem_members', rows);
  for (const { row, resource } of resources.values())
    tx.log.noteResource(row.place_id, resource, ['findings']);
}

async function insertAdded(tx: Writing, added: LoadedTrouble[]): Promise<void> {
  if (added.length === 0) return;
  await insertRows(
    tx,
    'troubles',
    added.map(({ row: { id, ...row } }) => row),
  );
  const rows = await tx.db
    .selectFrom('troubles')
    .select(['id', 'resource_id', 'key'])
    .where(
      isIn(
        tx,
        'resource_id',
        added.map(({ row }) => row.resource_id),
      ),
    )
    .where('closed_at', 'is', null)
    .execute();
  const ids = new Map(rows.map(({ id, resource_id, key }) => [`${resource_id} ${key}`, id]));
  const names = added.flatMap((trouble) =>
    nameRows(trouble, ids.get(`${trouble.row.resource_id} ${trouble.row.key}`) ?? 0),
  );
  await insertRows(tx, 'trouble_names', names, 'on conflict do nothing');
}

async function loadAffected(
  tx: Writing,
  changes: TroubleChanges,
): Promise<Map<number, LoadedTrouble>> {
  const ids = [...changes.before.keys()];
  const query = tx.db
    .selectFrom('troubles')
    .selectAll()
    .where(isIn(tx, 'id', ids));
  const rows = ids.length > 0 ? await query.execute() : [];
  const found = new Map(rows.map((row) => [row.id, withTrouble(row)]));
  await spread(tx, found, 'seeks', changes.names);
  return found;
}

/** Returns the resources that entered or left a muted problem. */
export async function placeChanged(tx: Writing, changes: TroubleChanges): Promise<number[]> {
  const added = [...changes.added.values()].flat();
  const known = await loadAffected(tx, changes);
  const affected = [...known.values(), ...added];
  await spread(
    tx,
    known,
    'offers',
    affected.flatMap(({ seeks }) => seeks),
  );
  const placements = placeTroubles([...known.values(), ...added]);

  const moves = affected.map((trouble): Move => {
    const { root, depth = 0 } = placements.get(trouble) ?? {};
    return { was: changes.before.get(trouble.row.id) ?? trouble.row, cause: root?.cause, depth };
  });
  const { idOfCause, absorbed } = await identifyProblems(tx, moves);

  const muted = new Set(tx.mutes.map(({ problem }) => problem));
  const placed: TroubleRow[] = [];
  const left: Omit<TroubleRow, 'id'>[] = [];
  const remuted: number[] = [];
  for (const trouble of affected) {
    const { row, isWait } = trouble;
    const { root, follows, depth = 0 } = placements.get(trouble) ?? {};
    const problem = (root && idOfCause.get(root.cause)) ?? null;
    const isMuted = row.mute_id !== null || (isWait && root?.row.mute_id !== null);
    const place = {
      problem,
      follows: follows?.resource ?? null,
      precedence: precedence(trouble, depth),
      listed: toFlag(problem !== null && !isMuted),
    };
    const columns = Object.keys(place) as (keyof typeof place)[];
    if (!problem && !row.problem) continue;
    if (columns.every((column) => place[column] === row[column])) continue;
    trouble.row = { ...row, ...place };
    if (row.id) placed.push(trouble.row);
    changes.resources.set(row.resource_id, trouble);
    if (problem === row.problem) continue;
    if ([problem, row.problem].some((id) => id && muted.has(id))) remuted.push(row.resource_id);
    if (row.problem && !absorbed.has(row.problem)) {
      // The problem that it leaves keeps it, in the words that it had there.
      const { id, ...was } = changes.before.get(row.id) ?? row;
      left.push({ ...was, closed_at: Math.max(tx.at, was.since), resolution: 'fixed' });
    }
  }
  await upsertRows(tx, 'troubles', ['id'], placed, ['problem', 'follows', 'precedence', 'listed']);
  await insertRows(tx, 'troubles', left);
  await writeMembers(tx, changes);
  await insertAdded(tx, added);
  return remuted;
}
