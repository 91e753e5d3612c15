// The inbox lists problems. A problem is the rows of `problem_members` that share an id: the resources
// whose troubles have one cause. See problems/place.ts for how those rows are kept.
import { sql } from 'kysely';
import type { Inbox, Problem } from '@/lib/api/overview';
import type { InboxQuery } from '@/lib/api/queries';
import { groupBy } from '@/lib/model/group-by';
import { formatTime, HOUR } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { SEVERITIES } from '@/lib/model/verdict';
import { HARM } from '@/lib/problems/group';
import { labelOf } from '@/lib/problems/tree';
import type { Quote } from '@/lib/problems/trouble';
import { wholeProblemIn } from '@/lib/share/report';
import type { View } from '../access/view';
import { withholdTitles } from '../access/withheld';
import { allOf, countRows, isIn } from '../database/bulk';
import type { Condition } from '../database/database';
import type { ProblemMemberRow } from '../database/tables';
import { fromJson } from '../database/text';
import { LISTED_RESOURCES, LONGSTANDING, summariseProblem, titlesFor } from '../problems/summary';
import { findingCondition, IS_MUTED, IS_OPEN } from '../resources/filter';
import { presentName } from '../resources/present';
import { loadResources } from '../resources/rows';

/** Counting dependants is costly, so only this many problems beyond the limit can rise by them. */
const RUNNERS_UP = 200;
/** One statement saves a round trip for each problem. SQLite takes at most 500 parts. */
const LARGEST_UNION = 100;

interface Candidate {
  problem: string;
  severity: number;
  since: Time;
  /** How long before the present of its source it began. */
  age: number;
  count: number;
  /** 1 if a member has the rule `HARM`. */
  hasHarm: number;
  /** Of all problems. */
  total: number;
}

async function findCandidates(view: View, where: Condition, limit: number): Promise<Candidate[]> {
  const { rows } = await sql<Candidate>`
    with problems as (
      select problem, min(severity) as severity, min(since) as since, count(*) as count,
        min(place_id) as place_id, max(case when rule = ${sql.lit(HARM)} then 1 else 0 end) as "hasHarm"
      from problem_members where ${where} group by problem
      having count(rule) > 0 or min(severity) < ${sql.lit(SEVERITIES.indexOf('info'))}
    ), aged as (
      select problems.*, ${view.presentOfPlace()} - since as age
      from problems join places on places.id = problems.place_id
    )
    select *, (select count(*) from problems) as total from aged
    order by age > ${LONGSTANDING}, severity, (${HOUR} + abs(age)) / count, problem
    limit ${limit}`.execute(view.db);
  return rows;
}

/** By problem, how many visible resources name one of its members. */
async function countDependants(view: View, members: Condition): Promise<Map<string, number>> {
  const isVisible = view.inPlaces(
    sql`(select place_id from resources where id = links.resource_id)`,
  );
  const { rows } = await sql<{ problem: string; dependants: number }>`
    select problem, count(distinct links.resource_id) as dependants
    from problem_members
      join resources as target on target.id = problem_members.resource_id
      join links on target_place = target.place_id and target_name = target.name
    where links.resource_id != target.id and ${allOf([members, isVisible])}
    group by problem`.execute(view.db);
  return new Map(rows.map(({ problem, dependants }) => [problem, dependants]));
}

/** A problem that affects twice as many resources ranks with one half as old. An hour counts as new. */
function urgency({ age, count }: Candidate, dependants: number): number {
  return (count + dependants) / (HOUR + Math.max(0, age));
}

/** The members that a row names, and those that its title may speak of. */
async function firstMembers(
  view: View,
  where: Condition,
  problems: Candidate[],
): Promise<ProblemMemberRow[]> {
  const query = view.db.selectFrom('problem_members').selectAll().where(where);
  const small = problems
    .filter(({ count }) => count <= LISTED_RESOURCES)
    .map(({ problem }) => problem);
  const large = problems
    .filter(({ count }) => count > LISTED_RESOURCES)
    .flatMap(({ problem, hasHarm }) => {
      const ordered = query
        .where('problem', '=', problem)
        .orderBy('precedence')
        .orderBy('resource_id');
      const harm = hasHarm ? [ordered.where('rule', '=', HARM).limit(1)] : [];
      return [ordered.limit(LISTED_RESOURCES), ...harm];
    });
  const parts = [query.where(isIn(view, 'problem', small)), ...large].map(
    (part) => sql`select * from ${part} as part`,
  );
  const members: ProblemMemberRow[] = [];
  while (parts.length > 0) {
    const union = sql.join(parts.splice(0, LARGEST_UNION), sql` union all `);
    members.push(...(await sql<ProblemMemberRow>`${union}`.execute(view.db)).rows);
  }
  const distinct = new Map(members.map((row) => [`${row.problem} ${row.resource_id}`, row]));
  return [...distinct.values()].sort(
    (a, b) => a.precedence - b.precedence || a.resource_id - b.resource_id,
  );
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
  const sources = new Map(rows.map(({ id, source }) => [id, source]));
  const membersOf = groupBy(await withholdTitles(view, members, rows), (member) => member.problem);
  return ranked.map(({ problem, severity, since, count, age }) => {
    const listed = membersOf.get(problem) ?? [];
    const { rule = null, summary = '', title = '', quote, resource_id = 0 } = listed[0] ?? {};
    const resources = listed.flatMap((member) => names.get(member.resource_id) ?? []);
    const order = listed.flatMap((member) => {
      const name = names.get(member.resource_id);
      return name ? { ...member, name: labelOf(name) } : [];
    });
    const words = { summary, title, quote: quote ? fromJson<Quote>(quote) : undefined };
    return {
      id: problem,
      type: rule ? 'finding' : 'failure',
      rule,
      severity: SEVERITIES[severity] ?? 'info',
      ...titlesFor(view, sources.get(resource_id) ?? '', words, order),
      since: formatTime(since),
      count,
      dependants: dependants.get(problem) ?? 0,
      longstanding: age > LONGSTANDING,
      resources: resources.slice(0, LISTED_RESOURCES),
    };
  });
}

export async function inbox(view: View, { limit, problem, ...filter }: InboxQuery): Promise<Inbox> {
  const hasMuted = sql<boolean>`problem_members.resource_id in
    (select resource_id from findings where ${IS_OPEN} and ${IS_MUTED})`;
  const where = allOf([
    problem === undefined ? undefined : sql`problem = ${problem}`,
    filter.muted ? hasMuted : undefined,
    findingCondition(view, 'problem_members', filter),
  ]);
  const candidates = await findCandidates(view, where, limit + RUNNERS_UP);
  const muted = allOf([
    IS_OPEN,
    IS_MUTED,
    findingCondition(view, 'findings', { ...filter, problem }),
  ]);
  // A link to one problem must still say what it was, after it was repaired, muted or merged.
  const linked = wholeProblemIn({ problem, ...filter });
  const unlisted = linked && candidates.length === 0 && (await summariseProblem(view, linked));
  return {
    problems: unlisted ? [unlisted.problem] : await rankedProblems(view, where, candidates, limit),
    total: unlisted ? 1 : (candidates[0]?.total ?? 0),
    muted: await countRows(view, 'findings', muted),
  };
}
