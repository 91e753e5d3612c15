import { hash } from 'node:crypto';
import { sql } from 'kysely';
import { parseLabelSelector } from '@/lib/model/label-selector';
import type { LabelRequirement } from '@/lib/model/label-selector';
import { UserError } from '@/server/common/user-error';
import { allOf, unindexed } from '../database/bulk';
import type { Condition, Tx } from '../database/database';
import type { Tables } from '../database/tables';

/** Labels are stored as `,key=value,key=value,`, once for all the resources that share them. */
function labelsText(labels: Record<string, string> = {}): string {
  let text = ',';
  for (const [key, value] of Object.entries(labels)) text += `${escape(key)}=${escape(value)},`;
  return text;
}

export function labelsOfText(text: string): Record<string, string> {
  const pairs = text.split(',').filter((pair) => pair !== '');
  return Object.fromEntries(pairs.map((pair) => pair.split('=') as [string, string]));
}

/** Only a capture can hold a label with a separator in it, and no selector can name one. */
function escape(text: string): string {
  return text.includes(',') || text.includes('=') ? text.replace(/[,=]/g, ' ') : text;
}

/** The id is 52 bits of a hash, so that storing a set needs no look-up. */
export function labelSetOf(source: string, labels?: Record<string, string>): Tables['label_sets'] {
  const text = labelsText(labels);
  return {
    id: parseInt(hash('sha256', source + text, 'hex').slice(0, 13), 16),
    source,
    labels: text,
  };
}

function meetsRequirement(tx: Tx, { key, values, negated }: LabelRequirement): Condition {
  const parts = values?.map((value) => `,${key}=${value},`) ?? [`,${key}=`];
  const tests = parts.map((part) => sql`${tx.dialect.position(sql.ref('labels'), part)} > 0`);
  const found = sql<boolean>`(${sql.join(tests, sql` or `)})`;
  return negated ? sql<boolean>`not ${found}` : found;
}

/** A label selector as a test of the table `resources`. Undefined if it asks nothing. */
export function hasLabels(tx: Tx, selector = ''): Condition | undefined {
  const requirements = parseLabelSelector(selector);
  if (!requirements) {
    throw new UserError(`"${selector}" is not a label selector, such as team=a,tier!=web,owner.`);
  }
  if (requirements.length === 0) return undefined;
  const met = allOf(requirements.map((requirement) => meetsRequirement(tx, requirement)));
  // The index of labels lacks the rank, so starting there would fetch the row of each match.
  return sql`${unindexed(tx, 'resources.label_set')} in (select id from label_sets where ${met})`;
}
