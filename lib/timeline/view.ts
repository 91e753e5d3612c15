import { formatTime, parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { SHORTEST_RANGE } from './range';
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

const VIEW_PARAMS = ['from', 'to', 'at', 'tab', 'evidence', 'find', 'compare', 'revision'] as const;
type ViewParams = Record<(typeof VIEW_PARAMS)[number], string | null>;

function parseRange(params: ViewParams): TimeRange | undefined {
  const from = parseTime(params.from);
  const to = parseTime(params.to);
  if (from === undefined || to === undefined || to < from) return undefined;
  return { from, to: Math.max(to, from + SHORTEST_RANGE) };
}

/** Chats cut links short and people edit them, so what cannot be read is left at its default. */
function fromParams(params: ViewParams): View {
  return {
    range: parseRange(params),
    cursor: parseTime(params.at),
    tab: TABS.find((tab) => tab === params.tab),
    evidence: params.evidence || undefined,
    search: params.find || undefined,
    compare: params.compare || undefined,
    revision: /^\d{1,9}$/.test(params.revision ?? '') ? Number(params.revision) : undefined,
  };
}

function toParams(view: View): ViewParams {
  const timeParam = (time?: Time): string | null => (time === undefined ? null : formatTime(time));
  return {
    from: timeParam(view.range?.from),
    to: timeParam(view.range?.to),
    at: timeParam(view.cursor),
    tab: view.tab ?? null,
    evidence: view.evidence || null,
    find: view.search || null,
    compare: view.compare ?? null,
    revision: view.revision?.toString() ?? null,
  };
}

export function parseView(query: string): View {
  const search = new URLSearchParams(query);
  const entries = VIEW_PARAMS.map((name) => [name, search.get(name)]);
  return fromParams(Object.fromEntries(entries) as ViewParams);
}

/** A query string with no `?`. Colons stay as they are, so that times can be read in a link. */
export function formatView(view: View): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(toParams(view))) {
    if (value !== null) search.set(name, value);
  }
  return search.toString().replaceAll('%3A', ':');
}
