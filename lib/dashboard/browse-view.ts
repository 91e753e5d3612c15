import type { Source } from '@/lib/api/overview';
import type { Filter, ResourceQuery } from '@/lib/api/queries';
import { withQuery } from './links';
import { formatTime, parseDuration, parseTime } from '@/lib/model/time';
import { REPORTED_STATES, RULE_IDS, SEVERITIES } from '@/lib/model/verdict';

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

type Readers<Shape> = { [Name in keyof Shape]-?: (text: string) => Shape[Name] | undefined };

const anyText = (text: string): string | undefined => text || undefined;
const flag = (text: string): true | undefined => text === 'true' || undefined;
const trueOrFalse = (text: string): boolean | undefined => (text === 'false' ? false : flag(text));

function oneOf<Choice extends string>(choices: readonly Choice[]) {
  return (text: string) => choices.find((choice) => choice === text);
}

function moment(text: string): string | undefined {
  const time = parseTime(text);
  return time === undefined ? undefined : formatTime(time);
}

const FILTER_READERS: Readers<Filter> = {
  q: anyText,
  cluster: anyText,
  source: anyText,
  // The core group's name is empty.
  group: (text) => text,
  kind: anyText,
  namespace: anyText,
  name: anyText,
  state: oneOf(REPORTED_STATES),
  pending: trueOrFalse,
  configuration: trueOrFalse,
  rule: oneOf(RULE_IDS),
  severity: oneOf(SEVERITIES),
  labels: anyText,
  controller: anyText,
  problem: anyText,
  muted: flag,
};

const VIEW_READERS: Readers<BrowseView> = {
  ...FILTER_READERS,
  sort: oneOf(Object.keys(SORT_LABELS) as ResourceQuery['sort'][]),
  reverse: flag,
  deleted: flag,
  limit: (text) => (/^[1-9]\d*$/.test(text) ? Math.min(MOST_ROWS, Number(text)) : undefined),
  open: anyText,
  last: (text) => (/^\d{1,4}[mhd]$/.test(text) && parseDuration(text) ? text : undefined),
  from: moment,
  to: moment,
};

function read<Shape>(readers: Readers<Shape>, query: string): Shape {
  const params = new URLSearchParams(query);
  const shape: Partial<Shape> = {};
  for (const name of Object.keys(readers) as (keyof Shape & string)[]) {
    const text = params.get(name);
    const value = text === null ? undefined : readers[name](text);
    if (value !== undefined) shape[name] = value;
  }
  return shape as Shape;
}

/** A link that was mangled in a chat still opens: what makes no sense in it is left out. */
export function decodeView(query: string): BrowseView {
  return read(VIEW_READERS, query);
}

/** The query string, with its `?`. One view always gives the same text. */
export function encodeView(view: BrowseView): string {
  return withQuery('', { ...decodeView(withQuery('', { ...view })) });
}

export function filterOf(view: BrowseView): Filter {
  return read(FILTER_READERS, encodeView(view));
}

export function isFiltered(view: BrowseView): boolean {
  return Object.keys(filterOf(view)).length > 0;
}

/** Whether something is from a source and a cluster that the view asks about. */
export function belongsInView(
  { source, cluster }: { source: string; cluster: string },
  view: BrowseView,
): boolean {
  return source === (view.source ?? source) && cluster === (view.cluster ?? cluster);
}

export function isInView({ key, cluster }: Source, view: BrowseView): boolean {
  return belongsInView({ source: key, cluster }, view);
}

/** As a change to a view, takes every filter off. */
export const NO_FILTER: Filter = Object.fromEntries(
  Object.keys(FILTER_READERS).map((name) => [name, undefined]),
);
