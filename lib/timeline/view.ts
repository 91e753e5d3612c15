import { createLoader, createParser, createSerializer, parseAsStringLiteral } from 'nuqs/server';
import type { inferParserType } from 'nuqs/server';
import type { FindingRecord } from '@/lib/api/resource';
import { escapeQuery, parseAsText, parseAsTime, withoutNulls } from '@/lib/dashboard/url-params';
import type { Time } from '@/lib/model/time';
import { rangeOfFinding } from './chart';
import { episodeKey } from './evidence-key';
import { SHORTEST_RANGE, zoom } from './range';
import type { TimeRange } from './range';

export const TABS = ['activity', 'conditions', 'changes', 'object'] as const;
export type Tab = (typeof TABS)[number];

/** What a link to a resource page carries. What is absent takes its default. */
export interface View {
  range?: TimeRange;
  cursor?: Time;
  tab?: Tab;
  /** The key of a piece of evidence, or of a group of log lines or events. */
  evidence?: string;
  /** Text to find in log lines and events. */
  search?: string;
  /** The id of the same resource in another cluster. */
  compare?: string;
  /** Tells apart revisions that have the same time. */
  revision?: number;
}

export const VIEW_PARAMS = {
  from: parseAsTime,
  to: parseAsTime,
  at: parseAsTime,
  tab: parseAsStringLiteral(TABS),
  evidence: parseAsText,
  find: parseAsText,
  compare: parseAsText,
  revision: createParser({
    parse: (text) => (/^\d{1,9}$/.test(text) ? Number(text) : null),
    serialize: String,
  }),
};

type ViewParams = inferParserType<typeof VIEW_PARAMS>;

export function fromParams({ from, to, at, find, ...same }: ViewParams): View {
  const isRange = from !== null && to !== null && from <= to;
  const range = isRange ? { from, to: Math.max(to, from + SHORTEST_RANGE) } : null;
  return withoutNulls({ ...same, range, cursor: at, search: find });
}

export function toParams(view: View): ViewParams {
  return {
    from: view.range?.from ?? null,
    to: view.range?.to ?? null,
    at: view.cursor ?? null,
    tab: view.tab ?? null,
    evidence: view.evidence || null,
    find: view.search || null,
    compare: view.compare ?? null,
    revision: view.revision ?? null,
  };
}

/** Opens a closed finding's evidence, with a little time on each side of it. */
export function viewOfClosed(finding: FindingRecord): View {
  return { evidence: episodeKey(finding), range: zoom(rangeOfFinding(finding), 1.5, 0.5) };
}

export function parseView(query: string): View {
  return fromParams(createLoader(VIEW_PARAMS)(new URLSearchParams(query)));
}

/** A query string with no `?`. */
export function formatView(view: View): string {
  return escapeQuery(createSerializer(VIEW_PARAMS)(toParams(view)));
}
