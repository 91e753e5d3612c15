import { indentOf, isBlank } from '../section';

/** A line of `kubectl describe`, with the lines indented below it. */
export interface Entry {
  /** Undefined for an item of a list, or a row of a table. */
  label?: string;
  value: string;
  /** The whole line, less its indentation. */
  text: string;
  /** Spaces after the colon tell an empty text from an empty map. */
  padded: boolean;
  children: Entry[];
}

interface Placed {
  indent: number;
  entry: Entry;
}

/** kubectl pads a value by two spaces or more; only labels of its own may have one. */
const PADDED = /^(\S.{0,300}?):(?:\s{2,}(.*)|\s?)$/s;
const TITLED = /^([A-Z][\w-]*(?: [\w-]+){0,8}):\s(.*)$/;
const FIELD_LABEL = /^(?:[A-Z][A-Za-z -]*|\S+)$/;
const TOP_LABELS = ['Metadata', 'Spec', 'Status', 'IP', 'Containers', 'Conditions', 'Volumes'];
const DEEPEST = 100;

export function outlineOf(lines: string[]): Entry {
  const root: Entry = { value: '', text: '', padded: false, children: [] };
  const open = [{ indent: -1, entry: root }];
  for (const line of lines) {
    if (isBlank(line)) continue;
    const indent = indentOf(line);
    const entry = entryOf(line.slice(indent));
    const last = open.at(-1);
    if (last && continuesValue(last, { indent, entry })) {
      last.entry.value += `\n${line}`;
      continue;
    }
    while ((open.at(-1)?.indent ?? -1) >= indent || open.length > DEEPEST) open.pop();
    open.at(-1)?.entry.children.push(entry);
    open.push({ indent, entry });
  }
  return root;
}

function entryOf(text: string): Entry {
  const [, label, value = ''] = PADDED.exec(text) ?? TITLED.exec(text) ?? [];
  const padded = text.endsWith(' ');
  const line = text.trimEnd();
  return {
    label,
    value: label === undefined ? line : value.trimEnd(),
    text: line,
    padded,
    children: [],
  };
}

/** A value's own line breaks are printed as they are, so its later lines begin anywhere. */
function continuesValue(last: Placed, { indent, entry }: Placed): boolean {
  const { label, value } = last.entry;
  if (last.indent <= 0 || label === undefined || value === '') return false;
  if (indent === 0 && entry.label === undefined) return true;
  if (!/(?:Message|Error)$/.test(label)) return false;
  if (indent > last.indent || entry.label === undefined) return true;
  if (indent === 0) return !TOP_LABELS.includes(entry.label);
  return indent < last.indent && !(PADDED.test(entry.text) && FIELD_LABEL.test(entry.label));
}

export function childOf(entry: Entry | undefined, label: string): Entry | undefined {
  return entry?.children.find((child) => child.label === label);
}

/** Undefined for what kubectl prints in place of nothing. */
export function valueOf(entry: Entry | undefined, label: string): string | undefined {
  const value = childOf(entry, label)?.value;
  return value === undefined || /^(?:|<none>|<nil>|<unset>)$/.test(value) ? undefined : value;
}

/** Labels (`a=b`) and annotations (`a: b`), the first beside the heading and the rest below it. */
export function pairsOf(
  entry: Entry | undefined,
  separator: '=' | ':',
): Record<string, string> | undefined {
  if (!entry || entry.value === '<none>') return undefined;
  const pairs: [string, string][] = [];
  for (const { text, children } of [{ text: entry.value, children: [] }, ...entry.children]) {
    const [, key, value] =
      new RegExp(String.raw`^([\w./-]+)${separator}\s?([^]*)$`).exec(text) ?? [];
    const last = pairs.at(-1);
    // A long annotation stands on the lines below its key.
    if (key) pairs.push([key, value || children.map((child) => child.text).join('\n')]);
    else if (last) last[1] += last[1] === '' ? text : `\n${text}`;
  }
  return Object.fromEntries(pairs);
}
