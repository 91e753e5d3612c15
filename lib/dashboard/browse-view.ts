import { createLoader, createParser, parseAsString, parseAsStringLiteral } from 'nuqs/server';
import type { inferParserType } from 'nuqs/server';
import type { Source } from '@/lib/api/overview';
import type { Filter, ResourceQuery } from '@/lib/api/queries';
import { formatTime, parseDuration, parseTime } from '@/lib/model/time';
import { REPORTED_STATES, RULE_IDS, SEVERITIES } from '@/lib/model/verdict';
import { withQuery } from './links';
import { parseAsText, withoutNulls } from './url-params';

/** Everything that a browsing page keeps in its URL. */
export interface BrowseView extends Filter {
  sort?: ResourceQuery['sort'];
  reverse?: boolean;
  deleted?: boolean;
  /** How many rows to fetch. */
  limit?: number;
  /** The ids of the rows that are open, with commas between them. */
  open?: string;
  /** A duration that ends at the present, such as `6h`. */
  last?: string;
  from?: string;
  to?: string;
}

export const MOST_ROWS = 1000;

export const SORT_LABELS: Record<ResourceQuery['sort'], string> = {
  worst: 'Worst first',
  name: 'Name',
  kind: 'Kind',
  namespace: 'Namespace',
  changed: 'Last changed',
};

const parseAsFlag = createParser({ parse: (text) => text === 'true' || null, serialize: String });

const parseAsTrueOrFalse = createParser({
  parse: (text) => (['true', 'false'].includes(text) ? text === 'true' : null),
  serialize: String,
});

const parseAsTimestamp = createParser({
  parse(text) {
    const time = parseTime(text);
    return time === undefined ? null : formatTime(time);
  },
  serialize: String,
});

const FILTER_PARAMS = {
  q: parseAsText,
  cluster: parseAsText,
  source: parseAsText,
  // The core group's name is empty.
  group: parseAsString,
  kind: parseAsText,
  namespace: parseAsText,
  name: parseAsText,
  state: parseAsStringLiteral(REPORTED_STATES),
  pending: parseAsTrueOrFalse,
  configuration: parseAsTrueOrFalse,
  rule: parseAsStringLiteral(RULE_IDS),
  severity: parseAsStringLiteral(SEVERITIES),
  labels: parseAsText,
  controller: parseAsText,
  problem: parseAsText,
  muted: parseAsFlag,
} satisfies Record<keyof Filter, unknown>;

export const BROWSE_PARAMS = {
  ...FILTER_PARAMS,
  sort: parseAsStringLiteral(Object.keys(SORT_LABELS) as ResourceQuery['sort'][]),
  reverse: parseAsFlag,
  deleted: parseAsFlag,
  limit: createParser({
    parse: (text) => (/^[1-9]\d*$/.test(text) ? Math.min(MOST_ROWS, Number(text)) : null),
    serialize: String,
  }),
  open: parseAsText,
  last: createParser({
    parse: (text) => (/^\d{1,4}[mhd]$/.test(text) && parseDuration(text) ? text : null),
    serialize: String,
  }),
  from: parseAsTimestamp,
  to: parseAsTimestamp,
};

/** Values that mean nothing, such as an empty search, become null. */
export function toParams(view: BrowseView): inferParserType<typeof BROWSE_PARAMS> {
  return createLoader(BROWSE_PARAMS)(withQuery('', { ...view }));
}

export function decodeView(query: string): BrowseView {
  return withoutNulls(createLoader(BROWSE_PARAMS)(new URLSearchParams(query)));
}

/** The query string, with its `?`. One view always gives the same text. */
export function encodeView(view: BrowseView): string {
  return withQuery('', toParams(view));
}

export function filterOf(view: BrowseView): Filter {
  return withoutNulls(createLoader(FILTER_PARAMS)(encodeView(view)));
}

export function isFiltered(view: BrowseView): boolean {
  return Object.keys(filterOf(view)).length > 0;
}

/** The clusters of one upload have the keys `UPLOAD.1`, `UPLOAD.2` and so on. No other key has a dot. */
export function uploadKeyOf(source: string): string {
  return source.replace(/\.\d+$/, '');
}

/** Whether something is from a source and a cluster that the view asks about. */
export function belongsInView(
  { source, cluster }: { source: string; cluster: string },
  view: BrowseView,
): boolean {
  return (
    [undefined, source, uploadKeyOf(source)].includes(view.source) &&
    cluster === (view.cluster ?? cluster)
  );
}

export function isInView({ key, cluster }: Source, view: BrowseView): boolean {
  return belongsInView({ source: key, cluster }, view);
}

/** As a change to a view, takes every filter off. */
export const NO_FILTER: Filter = Object.fromEntries(
  Object.keys(FILTER_PARAMS).map((name) => [name, undefined]),
);
