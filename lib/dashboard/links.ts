import type { Filter } from '@/lib/api/queries';

// Paths of pages, less the base path: `next/link` and the router add that themselves.

export type QueryValues = Record<string, string | number | boolean | null | undefined>;

/** Leaves out null and undefined. An empty value stays: it is how the core group is named. */
export function withQuery(path: string, values: QueryValues = {}): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    if (value !== undefined && value !== null) query.set(name, String(value));
  }
  const text = query.toString();
  return text === '' ? path : `${path}?${text}`;
}

export const COVERAGE_PATH = '/coverage';
export const MUTES_PATH = '/mutes';
export const SNAPSHOTS_PATH = '/snapshots';

export function overviewPath(filter?: Filter): string {
  return withQuery('/', filter);
}

export function resourcesPath(filter?: Filter & { deleted?: boolean }): string {
  return withQuery('/resources', filter);
}

export function changesPath(query?: Filter & { from?: string; to?: string }): string {
  return withQuery('/changes', query);
}

export function resourcePath(id: string): string {
  return `/r/${encodeURIComponent(id)}`;
}

export function problemPath(id: string): string {
  return `/p/${encodeURIComponent(id)}`;
}

export function controllerPath(id: string): string {
  return `/controllers/${encodeURIComponent(id)}`;
}

export function snapshotPath(id: string): string {
  return `/s/${encodeURIComponent(id)}`;
}

/** `base` is the public URL, or an origin with the base path. */
export function absoluteUrl(base: string, path: string): string {
  return base.replace(/\/+$/, '') + path;
}
