import type { Resource } from '@/lib/api/resource';
import { groupBy } from '@/lib/model/group-by';
import type { Unchecked } from '@/lib/model/verdict';
import { NO_HISTORY } from '@/server/engine/judging/verdict';
import { firstFew } from './plain-text';

export interface Inconclusive {
  headline: string;
  /** One for each reason, commonest first. */
  gaps: string[];
  commands: string[];
}

/** Nearly every capture is of one moment, and that alone does not make it inconclusive. */
export function inconclusiveOf(resources: Resource[]): Inconclusive | undefined {
  const affected = resources.filter(({ unchecked }) =>
    unchecked.some(({ what }) => what !== NO_HISTORY.what),
  );
  if (affected.length === 0) return undefined;
  const all = affected
    .flatMap(({ unchecked }) => unchecked)
    .filter(({ what }) => what !== NO_HISTORY.what);

  const share =
    resources.length === 1 ? 'the resource' : `${affected.length} of ${resources.length} resources`;
  const gapOf = (same: Unchecked[]): string =>
    `${firstFew(commonestFirst(same.map(({ what }) => what)), 2).join(', ')}: ${same[0]?.why}`;
  return {
    headline: `Inconclusive: ${share} could not be checked in full`,
    gaps: largestGroups(all, ({ why }) => why).map(gapOf),
    commands: commonestFirst(all.flatMap(({ command }) => command ?? [])),
  };
}

function largestGroups<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  return [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length);
}

function commonestFirst(texts: string[]): string[] {
  return largestGroups(texts, (text) => text).map(([text = '']) => text);
}
