import { hash } from 'node:crypto';
import { sql } from 'kysely';
import type { LabelRequirement } from '@/lib/model/label-selector';
import type { Condition, Tx } from '../database/database';
import type { Tables } from '../database/tables';

/** Labels are stored as `,key=value,key=value,`, once for all the resources that share them. */
export function labelsText(labels: Record<string, string> = {}): string {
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

/** 52 bits of a hash, so that storing a set needs no look-up. */
export function labelSetId(source: string, text: string): number {
  return parseInt(hash('sha256', source + text, 'hex').slice(0, 13), 16);
}

export function meetsRequirement(tx: Tx, { key, values, negated }: LabelRequirement): Condition {
  const parts = values?.map((value) => `,${key}=${value},`) ?? [`,${key}=`];
  const tests = parts.map((part) => sql`${tx.dialect.position(sql.ref('labels'), part)} > 0`);
  const found = sql<boolean>`(${sql.join(tests, sql` or `)})`;
  return negated ? sql<boolean>`not ${found}` : found;
}

/** Gives sets of labels their ids, and collects those that the database may not have yet. */
export class LabelSets {
  readonly unstored: Tables['label_sets'][] = [];
  private readonly ids = new Map<string, number>();

  constructor(private readonly source: string) {}

  /** `storedId` is that of the set which the resource had before. */
  idOf(labels: Record<string, string> | undefined, storedId: number | undefined): number {
    const text = labelsText(labels);
    const known = this.ids.get(text);
    if (known !== undefined) return known;
    const id = labelSetId(this.source, text);
    this.ids.set(text, id);
    if (id !== storedId) this.unstored.push({ id, source: this.source, labels: text });
    return id;
  }
}
