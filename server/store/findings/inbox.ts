import { sql } from 'kysely';
import type { Inbox, Problem, Topic } from '@/lib/api/overview';
import type { InboxQuery } from '@/lib/api/queries';
import { groupBy } from '@/lib/model/group-by';
import { DAY, formatTime, HOUR, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { SEVERITIES } from '@/lib/model/verdict';
import { allOf } from '../access/view';
import type { View } from '../access/view';
import { withholdTitles } from '../access/withheld';
import { isIn } from '../database/bulk';
import type { Condition } from '../database/database';
import type { ProblemMemberRow } from '../database/tables';
import { IS_MUTED, IS_OPEN, rowConditions, topicsOf } from '../resources/filter';
import { loadResources, presentName } from '../resources/present';
import { QUIET } from '../resources/rank';
import { presentOf } from '../sources/liveness';
import { countFindings } from './list';

const LONGSTANDING = 7 * DAY;
const LISTED_RESOURCES = 5;
/** Dependants are counted for this many problems beyond the limit, the next by all else. */
const RUNNERS_UP = 200;

interface ProblemRow {
  problem: string;
  source: string;
  severity: number;
  since: Time;
  count: number;
  /** Of all problems. */
  total: number;
}

interface Candidate extends ProblemRow {
  /** How long before the present of its source it began. */
  age: number;
}

/** They are picked by their age at the start of the minute, so that the result can be kept. */
async function findCandidates(
  view: View,
  where: Condition,
  topics: Topic[],
  limit: number,
): Promise<Candidate[]> {
  const query = sql<ProblemRow>`
    with problems as (
      select problem, min(severity) as severity, min(since) as since, count(*) as count,
        min(place_id) as place_id
      from problem_members where ${where} group by problem
    ), aged as (
      select problems.*, source, ${view.presentOfPlace(MINUTE)} - since as age
      from problems join places on places.id = problems.place_id
    )
    select *, (select count(*) from problems) as total from aged
    order by age > ${LONGSTANDING}, severity, (${HOUR} + abs(age)) / count, problem
    limit ${limit}`;
  const rows = await view.cached(topics, query);
  const presents = new Map([...view.sources].map(([key, source]) => [key, presentOf(source)]));
  return rows.map((row) => ({ ...row, age: (presents.get(row.source) ?? row.since) - row.since }));
}

/** The places that have resources in trouble, and resources that others name. */
async function placesDependedOn({ db }: View): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`
    select distinct place_id as id from totals where rank < ${QUIET} and count > 0
      and exists (select 1 from links where target_place = totals.place_id)`.execute(db);
  return rows.map(({ id }) => id);
}

/** It starts at the resources in trouble, whose index has the names that links go by. */
async function countDependants(view: View, members: Condition): Promise<Map<string, number>> {
  const places = await placesDependedOn(view);
  if (places.length === 0) return new Map();
  const isVisible = view.inPlaces('(select place_id from resources where id = links.resource_id)');
  const { rows } = await sql<{ problem: string; dependants: number }>`
    select problem, count(distinct links.resource_id) as dependants
    from resources as target cross join links cross join problem_members
    where target.rank < ${QUIET} and ${view.dialect.among(sql`target.place_id + 0`, places)}
      and target_place = target.place_id + 0 and target_name = target.name
      and links.resource_id != target.id and problem_members.resource_id = target.id
      and ${allOf([members, isVisible])}
    group by problem`.execute(view.db);
  return new Map(rows.map(({ problem, dependants }) => [problem, dependants]));
}

/** Twice the reach makes up for twice the age. Within the first hour, age hardly counts. */
function urgency({ age, count }: Candidate, dependants: number): number {
  return (count + dependants) / (HOUR + Math.max(0, age));
}

async function firstMembers(
  view: View,
  where: Condition,
  problems: Candidate[],
): Promise<ProblemMemberRow[]> {
  const query = view.db.selectFrom('problem_members').selectAll().where(where);
  const small = problems
    .filter(({ count }) => count <= LISTED_RESOURCES)
    .map(({ problem }) => problem);
  const members = await query
    .where(isIn(view, 'problem', small))
    .orderBy('problem')
    .orderBy('resource_id')
    .execute();
  for (const { problem } of problems.filter(({ count }) => count > LISTED_RESOURCES)) {
    const first = query
      .where('problem', '=', problem)
      .orderBy('resource_id')
      .limit(LISTED_RESOURCES);
    members.push(...(await first.execute()));
  }
  return members;
}

async function rankedProblems(
  view: View,
  where: Condition,
  candidates: Candidate[],
  limit: number,
): Promise<Problem[]> {
  const ids = candidates.map(({ problem }) => problem);
  const dependants = await countDependants(view, allOf([isIn(view, 'problem', ids), where]));
  const urgencyOf = (candidate: Candidate): number =>
    urgency(candidate, dependants.get(candidate.problem) ?? 0);
  const ranked = candidates
    .sort(
      (a, b) =>
        Number(a.age > LONGSTANDING) - Number(b.age > LONGSTANDING) ||
        a.severity - b.severity ||
        urgencyOf(b) - urgencyOf(a),
    )
    .slice(0, limit);

  const members = await firstMembers(view, where, ranked);
  const rows = await loadResources(
    view,
    members.map((member) => member.resource_id),
  );
  const names = new Map(rows.map((row) => [row.id, presentName(view, row)]));
  const membersOf = groupBy(await withholdTitles(view, members, rows), (member) => member.problem);
  return ranked.map(({ problem, severity, since, count, age }) => {
    const listed = membersOf.get(problem) ?? [];
    const rule = listed[0]?.rule ?? null;
    return {
      id: problem,
      type: rule ? 'finding' : 'failure',
      rule,
      severity: SEVERITIES[severity] ?? 'info',
      title: (count === 1 ? listed[0]?.summary : listed[0]?.title) ?? '',
      since: formatTime(since),
      count,
      dependants: dependants.get(problem) ?? 0,
      longstanding: age > LONGSTANDING,
      resources: listed.flatMap((member) => names.get(member.resource_id) ?? []),
    };
  });
}

export async function inbox(view: View, { limit, problem, ...filter }: InboxQuery): Promise<Inbox> {
  const hasMuted = sql<boolean>`problem_members.resource_id in
    (select resource_id from findings where ${IS_OPEN} and ${IS_MUTED})`;
  const where = allOf([
    problem === undefined ? undefined : sql`problem = ${problem}`,
    filter.muted ? hasMuted : undefined,
    await rowConditions(view, 'problem_members', filter),
  ]);
  const candidates = await findCandidates(view, where, topicsOf(filter), limit + RUNNERS_UP);
  const muted = allOf([
    IS_OPEN,
    IS_MUTED,
    await rowConditions(view, 'findings', { ...filter, problem }),
  ]);
  return {
    problems: await rankedProblems(view, where, candidates, limit),
    total: candidates[0]?.total ?? 0,
    muted: await countFindings(view, muted),
  };
}
