// Turns the API's filter into SQL, within the reader's scope. The same filter selects resources,
// findings and members of problems.
import { sql } from 'kysely';
import type { Topic } from '@/lib/api/overview';
import type { Filter } from '@/lib/api/queries';
import { SEVERITIES } from '@/lib/model/verdict';
import type { Severity } from '@/lib/model/verdict';
import { wholeOf } from '../access/view';
import type { View } from '../access/view';
import { RULES_TELLING_OF_OTHERS } from '../access/withheld';
import { allOf, isIn, mentions } from '../database/bulk';
import type { Condition } from '../database/database';
import { keyable } from '../database/text';
import { hasLabels } from './labels';
import { membersOf } from '../problems/rows';
import { ALL_RANKS, decodeRank, GONE } from './rank';

/** A table with a row for each finding. */
type FindingTable = 'findings' | 'problem_members';

export const IS_OPEN = sql<boolean>`closed_at is null`;
export const IS_MUTED = sql<boolean>`findings.mute_id is not null`;

const given = (conditions: (Condition | false | undefined)[]): Condition[] =>
  conditions.filter((condition) => condition !== undefined && condition !== false);

function equals(column: string, value: string | undefined): Condition | undefined {
  return value === undefined ? undefined : sql`${sql.ref(column)} = ${keyable(value)}`;
}

/** The key of an upload also selects each of its clusters: see `uploadKeyOf`. */
function isOfSource(key: string): Condition {
  const prefix = keyable(`${key}.`);
  return sql`places.source in (select key from sources
    where key = ${keyable(key)} or substr(key, 1, ${sql.lit(prefix.length)}) = ${prefix})`;
}

/** The part of a filter that is about the table `places`. */
export function placeConditions(filter: Filter): Condition[] {
  const { source, cluster, controller } = filter;
  return given([
    source !== undefined && isOfSource(source),
    equals('places.api_group', filter.group),
    equals('places.kind', filter.kind),
    equals('places.namespace', filter.namespace),
    cluster !== undefined &&
      sql`places.source in (select key from sources where cluster = ${cluster})`,
    controller !== undefined &&
      sql`(places.kind, places.api_group, places.source) in
        (select kind, api_group, source from kinds where controller_id = ${controller})`,
  ]);
}

function asksOfStatus({ state, pending, configuration }: Filter): boolean {
  return state !== undefined || pending !== undefined || configuration !== undefined;
}

function isAsBad(severity: Severity | null, least: Severity): boolean {
  return severity !== null && SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(least);
}

/** The part of a filter that a resource's rank answers. */
function rankCondition(filter: Filter, withGone: boolean): Condition | undefined {
  const { state, severity, pending, configuration } = filter;
  if (!asksOfStatus(filter) && !severity)
    return withGone ? undefined : sql`rank < ${sql.lit(GONE)}`;
  const ranks = ALL_RANKS.filter((rank) => {
    const decoded = decodeRank(rank);
    return (
      (withGone || rank < GONE) &&
      (!state || decoded.state === state) &&
      (!severity || isAsBad(decoded.severity, severity)) &&
      (pending === undefined || decoded.isPending === pending) &&
      (configuration === undefined || decoded.isConfiguration === configuration)
    );
  });
  return ranks.length === 0 ? sql`1 = 0` : sql`rank in (${sql.join(ranks.map(sql.lit))})`;
}

/** Tests of the table `resources` for a name, labels and a problem. */
function identityConditions(view: View, { name, labels, problem }: Filter): Condition[] {
  return given([
    equals('resources.name', name),
    hasLabels(view, labels),
    problem !== undefined && sql`resources.id in (${membersOf(problem)})`,
  ]);
}

function ruleConditions(table: FindingTable, { rule, severity }: Filter): Condition[] {
  return given([
    equals(`${table}.rule`, rule),
    severity && sql`${sql.ref(`${table}.severity`)} <= ${SEVERITIES.indexOf(severity)}`,
  ]);
}

/** A search would reveal a withheld summary, so it reads those only in a source that is seen whole. */
function summaryMentions(view: View, table: FindingTable, text: string): Condition {
  const isMentioned = mentions(view, [`${table}.summary`], text);
  if (view.scope.everything) return isMentioned;
  const seenWhole = [...view.sources.keys()].filter((key) => view.covers(wholeOf(key)));
  const isSeenWhole = sql`${sql.ref(`${table}.place_id`)} in
    (select places.id from places where ${isIn(view, 'places.source', seenWhole)})`;
  const rule = sql`coalesce(${sql.ref(`${table}.rule`)}, '')`;
  const tellsOfOthers = view.dialect.among(rule, RULES_TELLING_OF_OTHERS);
  return sql`(${isMentioned} and (not (${tellsOfOthers}) or ${isSeenWhole}))`;
}

function placeMentions(view: View, column: string, text: string): Condition {
  const isMentioned = mentions(view, ['places.namespace', 'places.kind'], text);
  return sql`${sql.ref(column)} in (select id from places where ${isMentioned})`;
}

/** Also finds a name as we print it: `shop/orders`, or `Shovel shop/orders`, or any part of those. */
function nameMentions(view: View, text: string): Condition {
  const [, kind, namespace, name] = /^(?:(\S+) +)?(?:([^\s/]*)\/)?([^\s/]*)$/.exec(text) ?? [];
  if (name === undefined || name === text) return mentions(view, ['resources.name'], text);
  const place = allOf([
    mentions(view, ['kind'], kind ?? ''),
    mentions(view, ['namespace'], namespace ?? ''),
  ]);
  return sql`(${mentions(view, ['resources.name'], name)}
    and resources.place_id in (select id from places where ${place}))`;
}

function failureMentions(view: View, text: string): Condition {
  return sql`resources.id in (select resource_id from problem_members
    where rule is null and severity < ${sql.lit(SEVERITIES.indexOf('info'))} and ${mentions(view, ['summary'], text)})`;
}

function hasOpenFinding(conditions: (Condition | false | undefined)[]): Condition {
  const where = allOf([IS_OPEN, ...given(conditions)]);
  return sql`resources.id in (select resource_id from findings where ${where})`;
}

/** A filter on the table `resources`, in the parts that the table `totals` can and cannot answer. */
interface ResourceFilter {
  places: Condition[];
  rank?: Condition;
  others: Condition[];
}

export function splitFilter(view: View, filter: Filter, withGone = false): ResourceFilter {
  const { q, rule, muted = false, severity } = filter;
  const asksOfFindings = rule !== undefined || muted;
  const others = given([
    ...identityConditions(view, filter),
    asksOfFindings && hasOpenFinding([...ruleConditions('findings', filter), muted && IS_MUTED]),
    !!q &&
      sql`(${nameMentions(view, q)} or ${failureMentions(view, q)}
        or ${placeMentions(view, 'resources.place_id', q)}
        or ${hasOpenFinding([summaryMentions(view, 'findings', q)])})`,
  ]);
  const ranked = { ...filter, severity: asksOfFindings ? undefined : severity };
  return { places: placeConditions(filter), rank: rankCondition(ranked, withGone), others };
}

/** The whole filter, as a test of the table `resources`. */
export function resourceCondition(view: View, filter: Filter, withGone = false): Condition {
  const { places, rank, others } = splitFilter(view, filter, withGone);
  return allOf([view.inPlaces(sql`resources.place_id`, places), rank, ...others]);
}

/** The rule, severity and summary are asked of the row itself, and the rest of its resource. */
export function findingCondition(view: View, table: FindingTable, filter: Filter): Condition {
  const { q } = filter;
  const ofResource = (conditions: Condition[]): Condition => sql`exists (select 1 from resources
    where resources.id = ${sql.ref(`${table}.resource_id`)} and ${allOf(conditions)})`;
  const rank = rankCondition({ ...filter, severity: undefined }, true);
  const resource = given([...identityConditions(view, filter), rank]);
  return allOf(
    given([
      view.inPlaces(sql.ref(`${table}.place_id`), placeConditions(filter)),
      ...ruleConditions(table, filter),
      resource.length > 0 && ofResource(resource),
      !!q &&
        sql`(${placeMentions(view, `${table}.place_id`, q)} or ${summaryMentions(view, table, q)}
          or ${ofResource([nameMentions(view, q)])})`,
    ]),
  );
}

/** The topics of the changes that can alter which findings a filter selects. */
export function findingTopics(filter: Filter): Topic[] {
  const topics: Topic[] = ['findings', 'sources'];
  if (asksOfStatus(filter) || filter.controller !== undefined) topics.push('kinds');
  if (filter.labels !== undefined) topics.push('resources');
  return topics;
}
