// Gives problems their ids. A problem keeps its id while it is open, even if its cause is reworded or a
// deeper one is found. A cause that comes back later is a new problem, so a link in a post-mortem never
// shows another incident.
import { sql } from 'kysely';
import { groupBy } from '@/lib/model/group-by';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { insertRows, isIn } from '../database/bulk';
import type { TroubleRow } from '../database/tables';
import { digest } from '../database/text';
import type { Writing } from '../sources/locks';
import { troubleOf } from './rows';

/** A controller that retries passes through "progressing" each time, and that is still one incident. */
const REOPENS_WITHIN = 10 * MINUTE;

/** Where one trouble was, and the cause that it has now. */
export interface Move {
  was: TroubleRow;
  /** Absent for a wait that no longer leads to a problem. */
  cause?: string;
  depth: number;
}

interface Stored {
  id: string;
  cause: string | null;
}

function loadProblems(tx: Writing, column: 'id' | 'cause', values: string[]): Promise<Stored[]> {
  const query = tx.db
    .selectFrom('problems')
    .select(['id', 'cause'])
    .where(isIn(tx, column, values));
  return values.length === 0 ? Promise.resolve([]) : query.execute();
}

/** By cause, the problems that are open or closed only a moment ago. Older ones give their cause up. */
async function presentProblems(tx: Writing, causes: string[]): Promise<Map<string, string>> {
  const recently: Time = tx.at - REOPENS_WITHIN;
  const isOver = sql<boolean>`not exists (select 1 from troubles where problem = problems.id and closed_at is null)
    and not exists (select 1 from troubles where problem = problems.id and closed_at >= ${recently})`;
  await tx.db
    .updateTable('problems')
    .set({ cause: null })
    .where(isIn(tx, 'cause', causes))
    .where(isOver)
    .execute();
  const stored = await loadProblems(tx, 'cause', causes);
  return new Map(stored.map(({ id, cause }) => [cause ?? '', id]));
}

/**
 * By id, the problems that live on under another cause, because all their troubles have moved and their
 * root was not repaired. A root that no longer lacks what it lacked was repaired, though it fails on.
 */
async function heirsOf(
  tx: Writing,
  moves: Move[],
  idOfCause: Map<string, string>,
): Promise<Map<string, string>> {
  const leaving = moves.filter(
    ({ was, cause }) => was.problem && idOfCause.get(cause ?? '') !== was.problem,
  );
  const byProblem = groupBy(leaving, ({ was }) => was.problem ?? '');
  if (byProblem.size === 0) return new Map();
  const open = await tx.db
    .selectFrom('troubles')
    .select(['problem', sql<number>`count(*)`.as('count')])
    .where(isIn(tx, 'problem', [...byProblem.keys()]))
    .where('closed_at', 'is', null)
    .groupBy('problem')
    .execute();
  const kept = new Set(idOfCause.values());
  const heirs = new Map<string, string>();
  for (const { problem, count } of open) {
    const left = byProblem.get(problem ?? '') ?? [];
    const root = left.find(
      ({ was, depth }) => !was.follows && (depth > 0 || !troubleOf(was).isBlocked),
    );
    if (problem && root?.cause && left.length === count && !kept.has(problem))
      heirs.set(problem, root.cause);
  }
  return heirs;
}

async function merge({ db }: Writing, id: string, into: string): Promise<void> {
  await db
    .updateTable('problems')
    .set({ cause: null, merged_into: into })
    .where((problem) => problem.or({ id, merged_into: id }))
    .execute();
  await db.updateTable('troubles').set({ problem: into }).where('problem', '=', id).execute();
}

/** The first problem of a cause has the cause's digest as its id. */
async function openProblems(tx: Writing, causes: string[]): Promise<Stored[]> {
  const taken = new Set((await loadProblems(tx, 'id', causes)).map(({ id }) => id));
  const rows = causes.map((cause) => ({
    id: taken.has(cause) ? digest(`${cause} ${tx.at} ${Date.now()}`) : cause,
    cause,
  }));
  // The collector of another cluster may be opening the same problem.
  await insertRows(tx, 'problems', rows, 'on conflict do nothing');
  return loadProblems(tx, 'cause', causes);
}

interface Identities {
  idOfCause: Map<string, string>;
  /** The problems that were merged into others. */
  absorbed: Set<string>;
}

export async function identifyProblems(tx: Writing, moves: Move[]): Promise<Identities> {
  const causes = [...new Set(moves.flatMap(({ cause }) => cause ?? []))];
  const absorbed = new Set<string>();
  if (causes.length === 0) return { idOfCause: new Map(), absorbed };
  const idOfCause = await presentProblems(tx, causes);
  for (const [id, cause] of await heirsOf(tx, moves, idOfCause)) {
    const into = idOfCause.get(cause);
    if (into) {
      await merge(tx, id, into);
      absorbed.add(id);
    } else {
      await tx.db.updateTable('problems').set({ cause }).where('id', '=', id).execute();
      idOfCause.set(cause, id);
    }
  }
  const opened = await openProblems(
    tx,
    causes.filter((cause) => !idOfCause.has(cause)),
  );
  for (const { id, cause } of opened) idOfCause.set(cause ?? '', id);
  return { idOfCause, absorbed };
}
