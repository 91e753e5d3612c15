// A CRD names the fields that `kubectl get` shows beside each name. It gives them in Kubernetes' own
// dialect of JSONPath, which the libraries do not read: `\.` escapes a dot in a key. Only what CRDs
// use is read here: keys, indexes, `*`, and filters that compare one field with a value.
import { asText, isObject, objectsIn } from './json';
import type { Json } from './json';

export interface PrinterColumn {
  name: string;
  /** `date` is shown as an age. */
  type: string;
  path: string;
}

const MOST_COLUMNS = 10;
const LONGEST_CELL = 200;
const LONGEST_PATH = 500;

const STEP = /\.((?:\\.|[^.[\\])+)|\.?\[((?:'[^']*'|"[^"]*"|[^\]'"])*)\]/gy;
const FILTER = /^\?\(\s*@(\S+?)\s*([=!]=)\s*(.*?)\s*\)$/;

/** As `kubectl get` does, this leaves out those with a priority, which are for `-o wide`. */
export function readPrinterColumns(declared: Json | undefined): PrinterColumn[] {
  const columns = objectsIn(declared).flatMap((column) => {
    // apiextensions.k8s.io/v1beta1 spelt it `JSONPath`.
    const [name, path] = [asText(column.name), asText(column.jsonPath ?? column.JSONPath)];
    return name && path && !column.priority ? { name, type: asText(column.type) ?? '', path } : [];
  });
  return columns.slice(0, MOST_COLUMNS);
}

const unquoted = (text: string): string => text.replace(/^(['"])(.*)\1$/, '$2');
const asWords = (value: Json): string =>
  typeof value === 'string' ? value : JSON.stringify(value);

function child(parent: Json, escaped: string): Json[] {
  if (!isObject(parent)) return [];
  if (escaped === '*') return Object.keys(parent).flatMap((key) => [parent[key] ?? null]);
  const key = escaped.replace(/\\(.)/g, '$1');
  return Object.hasOwn(parent, key) ? [parent[key] ?? null] : [];
}

function items(parent: Json, selector: string): Json[] {
  if (!Array.isArray(parent)) return child(parent, unquoted(selector));
  const [, field, operator, wanted = ''] = FILTER.exec(selector) ?? [];
  if (field) {
    return parent.filter((item) =>
      valuesAt(item, field).some(
        (value) => (asWords(value) === unquoted(wanted)) === (operator === '=='),
      ),
    );
  }
  if (selector === '*') return parent;
  const [, from, colon, to] = /^(-?\d*)(:?)(-?\d*)$/.exec(selector) ?? [];
  if (from === undefined) return [];
  return colon
    ? parent.slice(Number(from), to ? Number(to) : undefined)
    : [parent.at(Number(from)) ?? null];
}

function valuesAt(root: Json, path: string): Json[] {
  const steps = path.length > LONGEST_PATH ? [] : [...path.matchAll(STEP)];
  if (steps.map(([text]) => text).join('') !== path) return [];
  let found = [root];
  for (const [, key, selector = ''] of steps) {
    found = found.flatMap((parent) => (key ? child(parent, key) : items(parent, selector)));
  }
  return found.filter((value) => value !== null);
}

/** By the column's name. As in `kubectl get`, a path with several matches shows the first. */
export function printerCells(object: Json, columns: PrinterColumn[]): Record<string, string> {
  const cells = columns.flatMap(({ name, path }) => {
    const [value] = valuesAt(object, path);
    return value === undefined ? [] : [[name, asWords(value).slice(0, LONGEST_CELL)] as const];
  });
  return Object.fromEntries(cells);
}
