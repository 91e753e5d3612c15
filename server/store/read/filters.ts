import { sql } from 'kysely';
import type { RawBuilder } from 'kysely';
import type { Topic } from '@/lib/api/overview';
import type { Filter } from '@/lib/api/queries';
import { parseLabelSelector } from '@/lib/model/label-selector';
import { SEVERITIES } from '@/lib/model/verdict';
import type { Severity } from '@/lib/model/verdict';
import { UserError } from '@/server/common/user-error';
import type { Condition } from '../database/database';
import { keyable } from '../database/text';
import { meetsRequirement } from '../label-sets';
import { ALL_RANKS, decodeRank, GONE } from '../rank';
import { allOf, wholeOf } from './view';
import type { View } from './view';
import { RULES_TELLING_OF_OTHERS } from './withheld';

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
