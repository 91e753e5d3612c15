// Puts troubles into problems after a commit. Only the troubles that changed, and those that can follow
// from them, are placed again, so the work follows the change and not the size of the cluster.
import { groupBy } from '@/lib/model/group-by';
import { SEVERITIES } from '@/lib/model/verdict';
import { placeTroubles, precedence } from '@/lib/problems/group';
import type { Trouble } from '@/lib/problems/trouble';
import { deleteRows, insertRows, isIn, upsertRows } from '../database/bulk';
import { toFlag } from '../database/tables';
import type { ProblemMemberRow, TroubleRow } from '../database/tables';
import type { Writing } from '../sources/locks';
import { identifyProblems } from './identity';
import type { Move } from './identity';
import { loadOpenTroubles, troubleOf } from './rows';
import type { TroubleChanges } from './write';

type Loaded = Trouble & { row: TroubleRow };

const withTrouble = (row: TroubleRow): Loaded => ({ ...troubleOf(row), row });

/** Adds the troubles that have one of the names on this `side`, and so on from those, to `found`. */
async function spread(
  tx: Writing,
  found: Map<number, Loaded>,
  side: 'seeks' | 'offers',
  start: Iterable<string>,
): Promise<void> {
  const asked = new Set<string>();
  for (let names = [...new Set(start)]; names.length > 0;) {
    for (const name of names) asked.add(name);
    const ids = tx.db
      .selectFrom('trouble_names')
      .select('trouble_id')
      .where(isIn(tx, 'name', names))
      .where('seeks', '=', toFlag(side === 'seeks'));
    const rows = await tx.db.selectFrom('troubles').selectAll().where('id', 'in', ids).execute();
    const troubles = rows.map((row) => found.get(row.id) ?? withTrouble(row));
    for (const trouble of troubles) found.set(trouble.row.id, trouble);
    const next = troubles.flatMap((trouble) => (side === 'seeks' ? trouble.offers : trouble.seeks));
    names = [...new Set(next)].filter((name) => !asked.has(name));
  }
}

/** The inbox has one row for each resource of a problem: its trouble that is nearest to the cause. */
function memberRows(troubles: TroubleRow[]): ProblemMemberRow[] {
  const listed = troubles.filter((row) => row.listed).sort((a, b) => a.precedence - b.precedence);
  return [...groupBy(listed.map(withTrouble), ({ row }) => row.problem)].flatMap(
    ([problem, all]) => {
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
    },
  );
}

async function writeMembers(tx: Writing, { resources }: TroubleChanges): Promise<void> {
  const ids = [...resources.keys()];
  await deleteRows(tx, 'problem_members', 'resource_id', ids);
  const open = await loadOpenTroubles(tx, ids);
  await insertRows(tx, 'problem_members', [...open.values()].flatMap(memberRows));
  for (const row of resources.values())
    tx.log.noteResource(row.place_id, troubleOf(row).resource, ['findings']);
}

async function loadAffected(tx: Writing, changes: TroubleChanges): Promise<Map<number, Loaded>> {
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
  const known = await loadAffected(tx, changes);
  const affected = [...known.values()];
  await spread(
    tx,
    known,
    'offers',
    affected.flatMap(({ seeks }) => seeks),
  );
  const placements = placeTroubles([...known.values()]);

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
    placed.push({ ...row, ...place });
    changes.resources.set(row.resource_id, row);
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
  return remuted;
}
