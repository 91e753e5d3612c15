// Says what a problem is, open or closed, from only those of its troubles that the reader may see. A
// reader who cannot see its root gets the title of the deepest trouble that they can.
import { sql } from 'kysely';
import type { Problem } from '@/lib/api/overview';
import { DAY, formatTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { SEVERITIES } from '@/lib/model/verdict';
import { HARM, titleOf } from '@/lib/problems/group';
import type { Ranked } from '@/lib/problems/group';
import { labelOf } from '@/lib/problems/tree';
import type { Trouble } from '@/lib/problems/trouble';
import type { View } from '../access/view';
import { plainTitle } from '../access/withheld';
import { allOf } from '../database/bulk';
import type { TroubleRow } from '../database/tables';
import { presentName } from '../resources/present';
import { loadResources } from '../resources/rows';
import type { PlacedResource } from '../resources/rows';
import { presentOf } from '../sources/liveness';
import { presentId, troubleOf } from './rows';

export const LONGSTANDING = 7 * DAY;
export const LISTED_RESOURCES = 5;
/** So many are read from the end that is nearest to the cause, and so many from the other. */
const MOST_READ = { nearest: 900, furthest: 100 };

export interface Member {
  row: TroubleRow;
  resource: PlacedResource;
  /** In the words that the reader may see. */
  trouble: Trouble;
}

export function maySee(view: View, source: string, quote: Trouble['quote']): boolean {
  return quote !== undefined && (!quote.needs || view.allows(source, quote.needs));
}

export function titlesFor(
  view: View,
  source: string,
  { summary, title, quote }: Pick<Trouble, 'summary' | 'title' | 'quote'>,
  members: Ranked[],
): Pick<Problem, 'title' | 'plainTitle'> {
  const plain = titleOf({ summary, title }, members);
  if (!maySee(view, source, quote)) return { title: plain };
  return { title: titleOf({ summary, title, quote }, members), plainTitle: plain };
}

function withhold(view: View, source: string, trouble: Trouble): Trouble {
  const { rule, needs } = trouble;
  if (!rule) return trouble;
  const evidence = needs?.map((right) => ({ text: '', needs: right }));
  const plain = plainTitle(
    view,
    source,
    rule,
    evidence && [{ rule, summary: '', command: '', evidence }],
  );
  return plain ? { ...trouble, summary: plain, title: plain, isBlocked: false } : trouble;
}

interface Summary {
  problem: Problem;
  /** Open ones first, and then the nearest to the cause. A resource can have several. */
  members: [Member, ...Member[]];
  /** How many resources have been part of it. */
  total: number;
}

export async function summariseProblem(view: View, id: string): Promise<Summary | undefined> {
  const troubles = view.db
    .selectFrom('troubles')
    .where(allOf([sql`problem = ${presentId(id)}`, view.inPlaces(sql`troubles.place_id`)]));
  const { total, open, since, closedAt } = await troubles
    .select([
      sql<number>`count(distinct resource_id)`.as('total'),
      sql<number>`count(distinct case when closed_at is null then resource_id end)`.as('open'),
      sql<Time>`min(since)`.as('since'),
      sql<Time>`max(closed_at)`.as('closedAt'),
    ])
    .executeTakeFirstOrThrow();
  const read = (end: 'asc' | 'desc', limit: number): Promise<TroubleRow[]> =>
    troubles
      .selectAll()
      .orderBy((row) => row('closed_at', 'is', null), 'desc')
      .orderBy('precedence', end)
      .orderBy('resource_id', end)
      .orderBy('id', 'desc')
      .limit(limit)
      .execute();
  const nearest = await read('asc', MOST_READ.nearest);
  const furthest = nearest.length < MOST_READ.nearest ? [] : await read('desc', MOST_READ.furthest);
  const rows = [...new Map([...nearest, ...furthest].map((row) => [row.id, row])).values()];
  const resources = await loadResources(view, [...new Set(rows.map((row) => row.resource_id))]);
  const byId = new Map(resources.map((resource) => [resource.id, resource]));
  const [lead, ...others] = rows.flatMap((row): Member[] => {
    const resource = byId.get(row.resource_id);
    return resource
      ? [{ row, resource, trouble: withhold(view, resource.source, troubleOf(row)) }]
      : [];
  });
  if (!lead) return undefined;

  const members: Summary['members'] = [lead, ...others];
  const present = members.filter(({ row }) => open === 0 || row.closed_at === null);
  const { source } = lead.resource;
  const { rule } = lead.trouble;
  const count = open || total;
  const severity = SEVERITIES.find((level) =>
    present.some(({ trouble }) => trouble.severity === level),
  );
  const next = present.find(({ resource }) => resource !== lead.resource);
  const pools = present.filter(
    ({ resource, trouble }) => resource !== lead.resource && trouble.rule === HARM,
  );
  const ranked = [lead, ...(next ? [next] : []), ...pools].map(({ row, resource, trouble }) => ({
    name: labelOf(presentName(view, resource)),
    rule: trouble.rule,
    summary: trouble.summary,
    precedence: row.precedence,
  }));
  const problem: Problem = {
    id: lead.row.problem ?? id,
    type: rule ? 'finding' : 'failure',
    rule,
    severity: severity ?? 'info',
    ...titlesFor(view, source, lead.trouble, ranked),
    since: formatTime(since),
    closed:
      open > 0
        ? undefined
        : { at: formatTime(closedAt), resolution: lead.row.resolution ?? 'fixed' },
    count,
    dependants: 0,
    longstanding: open > 0 && presentOf(view.source(source)) - since > LONGSTANDING,
    resources: resources.slice(0, LISTED_RESOURCES).map((row) => presentName(view, row)),
  };
  return { problem, members, total };
}
