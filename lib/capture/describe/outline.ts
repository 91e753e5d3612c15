import { ELISION, indentOf, isBlank } from '../section';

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
/** Under these, kubectl prints whatever fields a custom resource has. */
const FREE_FORM = ['Spec', 'Status'];
const TOP_LABELS = ['Metadata', 'Spec', 'Status', 'IP', 'Containers', 'Conditions', 'Volumes'];
const DEEPEST = 100;

export function outlineOf(lines: string[]): Entry {
  const root: Entry = { value: '', text: '', padded: false, children: [] };
  const open = [{ indent: -1, entry: root }];
  for (const [index, line] of lines.entries()) {
    if (isBlank(line) || ELISION.test(line)) continue;
    const indent = indentOf(line);
    const entry = entryOf(line.slice(indent));
    const last = open.at(-1);
    if (last && continuesValue(open, { indent, entry }, isBlank(lines[index - 1] ?? ''))) {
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

/** kubectl capitalises a key, unless it has something other than letters and dashes in it. */
function isKubectlLabel(label: string | undefined): boolean {
  return label !== undefined && /^(?:[A-Z][A-Za-z -]*|\S*[^A-Za-z\s-]\S*)$/.test(label);
}

/**
 * kubectl prints a value's line breaks as they are, so its later lines may begin anywhere. The
 * value goes on until a line is written as kubectl writes a field, where a field could stand.
 */
function continuesValue(open: Placed[], { indent, entry }: Placed, afterBlank: boolean): boolean {
  const { indent: lastIndent = 0, entry: last } = open.at(-1) ?? {};
  if (!last || lastIndent <= 0 || (last.value === '' && !last.padded)) return false;
  const isProse = /(?:Message|Error)$/.test(last.label ?? '');
  if (!isProse && !FREE_FORM.includes(open[1]?.entry.label ?? ''))
    return indent === 0 && !entry.label;

  const isMultiLine = /\n|^\S+:$/.test(last.value.slice(0, 300));
  if (last.value === '' && indent > lastIndent) return false;
  // The next item of a list.
  if (indent === lastIndent && !PADDED.test(last.text)) return false;
  if (!open.some((outer) => outer.indent === indent) || !isKubectlLabel(entry.label)) return true;
  if (indent === 0 && TOP_LABELS.includes(entry.label ?? '')) return false;
  // A paste may have lost the padding of every field, and then its absence says nothing.
  if (entry.value !== '') return !PADDED.test(entry.text) && PADDED.test(last.text);
  // A document ends with a line break, so `s3:` right after one of its lines is another of them.
  const isOwnHeading = /^[A-Z][A-Za-z -]*$/.test(entry.label ?? '') && indent > 0;
  return (isMultiLine || isProse) && !afterBlank && !isOwnHeading && (isMultiLine || indent === 0);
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
