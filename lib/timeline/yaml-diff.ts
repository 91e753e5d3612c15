import { structuredPatch } from 'diff';
import { dump } from 'js-yaml';
import { asObject, isObject } from '@/lib/model/json';

export interface DiffLine {
  change: 'added' | 'removed' | 'same';
  text: string;
}

export interface Hunk {
  /** The keys that enclose its first line, such as `status.conditions`. */
  path: string;
  lines: DiffLine[];
}

const CHANGES: Record<string, DiffLine['change']> = { '+': 'added', '-': 'removed' };
const CONTEXT_LINES = 2;
/** Diffing is quadratic in the number of changed lines. Past this, all of both is shown. */
const MOST_EDITS = 2000;

function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, withSortedKeys(value[key])]));
}

/** As `kubectl get -o yaml` prints it: keys sorted, long lines whole, no managed fields. */
export function toYaml(object: Record<string, unknown>): string {
  const { managedFields, ...metadata } = asObject(object.metadata) ?? {};
  return dump(withSortedKeys({ ...object, metadata }), { lineWidth: -1, noRefs: true });
}

/** For a diff: without the resource version, which always differs, or the `ignored` metadata. */
export function toComparableYaml(object: Record<string, unknown>, ...ignored: string[]): string {
  const fields = Object.entries(asObject(object.metadata) ?? {});
  const kept = fields.filter(([name]) => name !== 'resourceVersion' && !ignored.includes(name));
  return toYaml({ ...object, metadata: Object.fromEntries(kept) });
}

function pathTo(lines: string[], index: number): string {
  const keys: string[] = [];
  let depth = lines[index]?.search(/\S/) ?? 0;
  for (const line of lines.slice(0, index).reverse()) {
    const indent = line.search(/\S/);
    if (indent < 0 || indent >= depth) continue;
    depth = indent;
    if (line.endsWith(':')) keys.unshift(line.slice(indent, -1).replace(/^- /, ''));
  }
  return keys.join('.');
}

function linesOf(yaml: string, change: DiffLine['change']): DiffLine[] {
  const lines = yaml.trimEnd().split('\n');
  return lines.map((text) => ({ change, text }));
}

export function diffYaml(before: string, after: string): Hunk[] {
  const options = { context: CONTEXT_LINES, maxEditLength: MOST_EDITS };
  const patch = structuredPatch('', '', before, after, '', '', options);
  if (!patch) {
    return [{ path: '', lines: [...linesOf(before, 'removed'), ...linesOf(after, 'added')] }];
  }
  const oldLines = before.split('\n');
  return patch.hunks.map(({ oldStart, lines }) => ({
    path: pathTo(oldLines, oldStart - 1),
    lines: lines.map((line) => ({
      change: CHANGES[line.charAt(0)] ?? 'same',
      text: line.slice(1),
    })),
  }));
}
