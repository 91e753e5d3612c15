import { sql } from 'kysely';
import type { RawBuilder } from 'kysely';
import type { Topic } from '@/lib/api/overview';
import type { Filter, ResourceQuery } from '@/lib/api/queries';
import { parseLabelSelector } from '@/lib/model/label-selector';
import { SEVERITIES } from '@/lib/model/verdict';
import type { Severity } from '@/lib/model/verdict';
import { UserError } from '@/server/common/user-error';
import { allOf, wholeOf } from '../access/view';
import type { View } from '../access/view';
import { RULES_TELLING_OF_OTHERS } from '../access/withheld';
import type { Condition } from '../database/database';
import { keyable } from '../database/text';
import { meetsRequirement } from './labels';
import { ALL_RANKS, decodeRank, GONE, QUIET } from './rank';

const MANY = 4000;

export const IS_OPEN = sql<boolean>`closed_at is null`;

export async function hasManyFindings({ db }: View): Promise<boolean> {
  const beyond = sql`select 1 from findings where ${IS_OPEN} limit 1 offset ${MANY}`;
  return (await beyond.execute(db)).rows.length > 0;
}

/**
 * `IS_OPEN`, for a query that reads the rows and not only the index. SQLite would fetch them place
 * by place. By resource is nearer the order in which they are stored, and ten times as quick.
 */
export async function isOpenToRead(view: View): Promise<Condition> {
  const goesByResource = view.dialect.name === 'sqlite' && (await hasManyFindings(view));
  return goesByResource ? sql`resource_id > 0 and closed_at + 0 is null` : IS_OPEN;
}

export const isGiven = (condition: Condition | undefined): condition is Condition =>
  condition !== undefined;

function equals(column: string, value: string | undefined): Condition | undefined {
  return value === undefined ? undefined : sql`${sql.ref(column)} = ${keyable(value)}`;
}

/** Whether any of the columns holds the text, in which `%` and `_` are ordinary characters. */
export function mentions({ dialect }: View, columns: string[], text: string): Condition {
  const escaped = text.replace(/[\\%_]/g, '\\$&');
  const tests = columns.map(
    (column) => sql`${sql.ref(column)} ${dialect.like} ${`%${escaped}%`} escape '\\'`,
  );
  return sql`(${sql.join(tests, sql` or `)})`;
}

/** A search would reveal what is withheld, so it reads such summaries only with full sight. */
export function summaryMentions(
  view: View,
  table: 'findings' | 'problem_members',
  text: string,
): Condition {
  const isMentioned = mentions(view, [`${table}.summary`], text);
  if (view.scope.everything) return isMentioned;
  const { dialect } = view;
  const rule = sql`coalesce(${sql.ref(`${table}.rule`)}, '')`;
  const seenWhole = [...view.sources.keys()].filter((key) => view.covers(wholeOf(key)));
  const isInFullSight = sql`${sql.ref(`${table}.place_id`)} in
    (select places.id from places where ${dialect.among(sql`places.source`, seenWhole)})`;
  const tellsOfOthers = dialect.among(rule, RULES_TELLING_OF_OTHERS);
  return sql`(${isMentioned} and (not (${tellsOfOthers}) or ${isInFullSight}))`;
}

/** The part of a filter that is about the table `places`. */
export function placeConditions(filter: Filter): Condition[] {
  const { cluster, controller } = filter;
  return [
    equals('places.source', filter.source),
    equals('places.api_group', filter.group),
    equals('places.kind', filter.kind),
    equals('places.namespace', filter.namespace),
    cluster === undefined
      ? undefined
      : sql<boolean>`places.source in (select key from sources where cluster = ${cluster})`,
    controller === undefined
      ? undefined
      : sql<boolean>`(places.kind, places.api_group, places.source) in
          (select kind, api_group, source from kinds where controller_id = ${controller})`,
  ].filter(isGiven);
}

function isAsBad(severity: Severity | null, least: Severity): boolean {
  return severity !== null && SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(least);
}

export function asksOfStatus({ state, pending, configuration }: Filter): boolean {
  return state !== undefined || pending !== undefined || configuration !== undefined;
}

/** The part of a filter that a resource's rank answers. */
export function rankCondition(filter: Filter, withGone = false): Condition | undefined {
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

/** A query for the ids of the sets of labels that meet a selector. Undefined if it asks nothing. */
export function labelSetsMeeting(
  view: View,
  selector: string | undefined,
): RawBuilder<number> | undefined {
  const requirements = parseLabelSelector(selector ?? '');
  if (!requirements) {
    throw new UserError(`"${selector}" is not a label selector, such as team=a,tier!=web,owner.`);
  }
  if (requirements.length === 0) return undefined;
  const met = allOf(requirements.map((requirement) => meetsRequirement(view, requirement)));
  return sql`select id from label_sets where ${met}`;
}

/** Adding zero keeps SQLite from starting at the index of labels, and fetching each row from there. */
export function hasLabelSet(view: View, labelSets: RawBuilder<number>): Condition {
  const labelSet = sql.raw(`resources.label_set${view.dialect.name === 'sqlite' ? ' + 0' : ''}`);
  return sql`${labelSet} in (${labelSets})`;
}

/** Tests of the table `resources` for a name, labels and a problem. */
export function identityConditions(view: View, { name, labels, problem }: Filter): Condition[] {
  const labelSets = labelSetsMeeting(view, labels);
  return [
    equals('resources.name', name),
    labelSets && hasLabelSet(view, labelSets),
    problem === undefined
      ? undefined
      : sql<boolean>`resources.id in (select resource_id from problem_members where problem = ${problem})`,
  ].filter(isGiven);
}

/** Tests of a table that has a row for each finding, under its name. */
export function findingConditions(table: string, { rule, severity }: Filter): Condition[] {
  return [
    equals(`${table}.rule`, rule),
    severity && sql<boolean>`${sql.ref(`${table}.severity`)} <= ${SEVERITIES.indexOf(severity)}`,
  ].filter(isGiven);
}

export const IS_MUTED = sql<boolean>`findings.mute_id is not null`;

export function placeMentions(view: View, text: string): Condition {
  return mentions(view, ['places.namespace', 'places.kind'], text);
}

/** The topics of the changes that can alter which findings a filter selects. */
export function topicsOf(filter: Filter): Topic[] {
  const { controller, labels } = filter;
  const topics: Topic[] = ['findings', 'sources'];
  if (asksOfStatus(filter) || controller !== undefined) topics.push('kinds');
  if (labels !== undefined) topics.push('resources');
  return topics;
}

/** A problem with more members than this is tested for, rather than listed. */
const FEW_MEMBERS = 1000;
const FEW_LABEL_SETS = 1000;

/** A filter on the table `resources`, in the parts that totals can and cannot answer. */
export interface Matching {
  places: Condition[];
  rank?: Condition;
  others: Condition[];
  /** The ids of the sets of labels that one of `others` tests for. */
  labelSets?: RawBuilder<number>;
}

/** How many resources are in the places and of the rank. */
export async function sumTotals(
  view: View,
  { places, rank }: Omit<Matching, 'others'>,
): Promise<number> {
  const { total } = await view.db
    .selectFrom('totals')
    .select(sql<number>`coalesce(sum(count), 0)`.as('total'))
    .where(allOf([view.inPlaces('place_id', places), rank]))
    .executeTakeFirstOrThrow();
  return total;
}

async function findingCondition(view: View, filter: Filter): Promise<Condition> {
  const conditions = [
    ...findingConditions('findings', filter),
    filter.muted ? IS_MUTED : undefined,
  ];
  // Adding zero keeps the database from fetching the row of each.
  const id = sql.raw((await hasManyFindings(view)) ? 'resources.id + 0' : 'resources.id');
  return sql`${id} in (select resource_id from findings where ${allOf([IS_OPEN, ...conditions])})`;
}

async function problemCondition(view: View, problem: string): Promise<Condition> {
  const members = sql`select resource_id from problem_members where problem = ${problem}`;
  const beyondFew = await sql`${members} limit 1 offset ${FEW_MEMBERS}`.execute(view.db);
  return beyondFew.rows.length === 0
    ? sql`resources.id in (${members})`
    : sql`rank < ${sql.lit(QUIET)} and exists (${members} and resource_id = resources.id)`;
}

/**
 * PostgreSQL guesses that a third of the sets meet any selector, and so reads every resource to find
 * a few. A list of the sets tells it better.
 */
async function findLabelSets(view: View, selector?: string): Promise<Matching['labelSets']> {
  const query = labelSetsMeeting(view, selector);
  if (!query || view.dialect.name !== 'postgres') return query;
  const { rows } = await sql<{ id: number }>`${query} limit ${FEW_LABEL_SETS}`.execute(view.db);
  if (rows.length === FEW_LABEL_SETS) return query;
  // SQL has no empty list.
  return rows.length === 0 ? sql`null` : sql.join<number>(rows.map(({ id }) => id));
}

/** Every resource is put to this test, so it leaves out each part that none or all would meet. */
async function textCondition(
  view: View,
  text: string,
  { places, rank }: Omit<Matching, 'others'>,
): Promise<Condition | undefined> {
  const isNamed = placeMentions(view, text);
  const byPlace = await sumTotals(view, { places: [...places, isNamed], rank });
  if (byPlace === (await sumTotals(view, { places, rank }))) return undefined;

  const inSummary = allOf([await isOpenToRead(view), summaryMentions(view, 'findings', text)]);
  const summarised = sql`select resource_id from findings where ${inSummary}`;
  const some = await view.cached(['findings'], sql`${summarised} limit 1`);
  const tests = [
    mentions(view, ['resources.name'], text),
    byPlace > 0 ? view.inPlaces('resources.place_id + 0', [isNamed]) : undefined,
    some.length > 0 ? sql<boolean>`resources.id + 0 in (${summarised})` : undefined,
  ];
  return sql`(${sql.join(tests.filter(isGiven), sql` or `)})`;
}

export async function matching(view: View, filter: Filter, deleted = false): Promise<Matching> {
  const { q, problem, name, labels, rule, muted, severity } = filter;
  const asksOfFindings = rule !== undefined || muted === true;
  const places = placeConditions(filter);
  const rank = rankCondition(
    { ...filter, severity: asksOfFindings ? undefined : severity },
    deleted,
  );
  const labelSets = await findLabelSets(view, labels);
  const others = [
    ...identityConditions(view, { name }),
    labelSets && hasLabelSet(view, labelSets),
    problem === undefined ? undefined : await problemCondition(view, problem),
    asksOfFindings ? await findingCondition(view, filter) : undefined,
    q ? await textCondition(view, q, { places, rank }) : undefined,
  ];
  return { places, rank, others: others.filter(isGiven), labelSets };
}

/** The whole filter as a test of the index of labels. Undefined if that lacks something it asks. */
export function labelIndexCondition(
  view: View,
  { places, others, labelSets }: Matching,
  query: ResourceQuery,
): Condition | undefined {
  if (!labelSets || others.length > 1 || asksOfStatus(query) || query.severity) return undefined;
  return allOf([
    sql`resources.label_set in (${labelSets})`,
    view.inPlaces('resources.place_id + 0', places),
    query.deleted ? undefined : sql`resources.deleted_at is null`,
  ]);
}

/** Adding zero keeps SQLite from starting at the index of places. PostgreSQL has statistics. */
export function matchCondition(
  view: View,
  { places, rank, others }: Matching,
  startsAtPlaces: boolean,
): Condition {
  const mayStartAtPlaces = startsAtPlaces || view.dialect.name === 'postgres';
  const column = mayStartAtPlaces ? 'resources.place_id' : 'resources.place_id + 0';
  return allOf([view.inPlaces(column, places), rank, ...others]);
}

const FEW_NAMES = 2000;

/** A table with a row for each finding. */
type Table = 'findings' | 'problem_members';

function ofResource(table: Table, condition: Condition): Condition {
  const isOwner = sql`resources.id = ${sql.ref(`${table}.resource_id`)}`;
  return sql`exists (select 1 from resources where ${isOwner} and ${condition})`;
}

/** Among many findings, one search of all names is quicker than fetching the resource of each. */
async function nameCondition(view: View, table: Table, text: string): Promise<Condition> {
  const inName = mentions(view, ['resources.name'], text);
  if (!(await hasManyFindings(view))) return ofResource(table, inName);
  const named = sql<{ id: number }>`select id from resources where ${inName} limit ${FEW_NAMES}`;
  const ids = (await view.cached(['sources'], named)).map(({ id }) => id);
  if (ids.length === FEW_NAMES) return ofResource(table, inName);
  return view.dialect.among(sql`${sql.ref(`${table}.resource_id`)} + 0`, ids);
}

async function rowTextCondition(view: View, table: Table, text: string): Promise<Condition> {
  return sql`(${view.inPlaces(`${table}.place_id + 0`, [placeMentions(view, text)])}
    or ${summaryMentions(view, table, text)} or ${await nameCondition(view, table, text)})`;
}

/** Rule, severity and text are asked of the row itself, and the rest of its resource. */
export async function rowConditions(view: View, table: Table, filter: Filter): Promise<Condition> {
  const { q } = filter;
  const rank = rankCondition({ ...filter, severity: undefined }, true);
  const resource = [...identityConditions(view, filter), rank].filter(isGiven);
  return allOf([
    view.inPlaces(`${table}.place_id + 0`, placeConditions(filter)),
    ...findingConditions(table, filter),
    resource.length > 0 ? ofResource(table, allOf(resource)) : undefined,
    q ? await rowTextCondition(view, table, q) : undefined,
  ]);
}
