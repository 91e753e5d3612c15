// Strings in a spec often hold whole files: Helm values, patches, Terraform, scripts. JSON and YAML
// are parsed and redacted field by field. Of any other text, only the lines that can be shown to be
// safe are kept.
import { CORE_SCHEMA, SCALAR_STYLE, eventsToAst, parseEvents, present } from 'js-yaml';
import type { Node, ScalarNode } from 'js-yaml';
import { asObject } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import { isSensitive, isSetting, roleOf, roleWithin } from './field-roles';
import type { Role } from './field-roles';
import { redactText } from './redact-text';
import { MASK, MASKS, isCredential, isPlain, isUncommonWord, withheld } from './values';

type Redact = (value: Json) => Json;

function redactJson(text: string, redact: Redact): string | undefined {
  let parsed: Json;
  try {
    parsed = JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
  const redacted = redact(parsed);
  if (redacted === parsed) return text;
  return JSON.stringify(redacted, null, text.trim().includes('\n') ? 2 : 0);
}

/** Prose and scripts may parse as YAML by accident, with their words as keys. */
const FIELD_NAME = /^[^\s=@]+$/;
const COMMENTS = /(?<!\S)#.*/g;

/** Works on the syntax tree, so that `1.20` stays as it was written and aliases are not expanded. */
class YamlTree {
  isChanged = false;
  private readonly anchors = new Map<string, Node>();
  private readonly aliased = new Map<Node, ScalarNode>();
  private readonly written = new Map<ScalarNode, string>();

  /** Throws if a key is repeated or is no field's name. */
  read(node: Node): Json {
    if (node.kind === 'alias') {
      const target = this.anchors.get(node.anchor);
      if (target?.kind !== 'scalar') return null;
      this.aliased.set(node, target);
      // The start is enough to judge it by, and a long text may have many aliases.
      return this.written.get(target)?.slice(0, 400) ?? null;
    }
    if (node.anchor) this.anchors.set(node.anchor, node);
    if (node.kind === 'sequence') {
      const items = node.items.map((item) => this.read(item));
      // In text that was redacted before, a mask with no quotes reads as a list.
      const only = items.length === 1 ? items[0] : undefined;
      if (typeof only === 'string' && only.startsWith('withheld-'))
        throw new SyntaxError('not a document');
      if (only !== 'redacted') return items;
      Object.assign(node, { kind: 'scalar', value: '' });
      return MASK;
    }
    if (node.kind === 'scalar') {
      this.written.set(node, node.value);
      return node.value;
    }
    const fields = new Map<string, Json>();
    for (const { key, value } of node.items) {
      if (key.kind !== 'scalar' || !FIELD_NAME.test(key.value) || fields.has(key.value)) {
        throw new SyntaxError('not a document');
      }
      fields.set(key.value, this.read(value));
    }
    return Object.fromEntries(fields);
  }

  /** A field that the redactor left out is masked. */
  write(node: Node, value: Json | undefined): void {
    if (node.kind === 'sequence') {
      node.items.forEach((item, index) =>
        this.write(item, Array.isArray(value) ? value[index] : undefined),
      );
    } else if (node.kind === 'mapping') {
      for (const item of node.items)
        this.write(item.value, asObject(value)?.[(item.key as ScalarNode).value]);
    } else if (node.kind === 'scalar') {
      this.set(node, typeof value === 'string' ? value : MASK);
    } else {
      const target = this.aliased.get(node);
      if (target && (value === MASK || value === undefined)) this.set(target, MASK);
    }
  }

  private set(node: ScalarNode, value: string): void {
    if (node.value === value) return;
    const style = value.includes('\n') ? SCALAR_STYLE.LITERAL_BLOCK : SCALAR_STYLE.SINGLE_QUOTED;
    Object.assign(node, { value, style, tag: 'tag:yaml.org,2002:str', tagged: false });
    this.isChanged = true;
  }
}

function redactYaml(text: string, redact: Redact): string | undefined {
  const tree = new YamlTree();
  try {
    const documents = eventsToAst(parseEvents(text, {}), { source: text, schema: CORE_SCHEMA });
    const roots = documents.flatMap(({ contents }) => contents ?? []);
    if (roots.length === 0 || roots.some((root) => root.kind === 'scalar' && root.value !== ''))
      return undefined;
    for (const root of roots) tree.write(root, redact(tree.read(root)));
    // Old passwords are often left in comments, which writing the document anew drops.
    if (!tree.isChanged && (text.match(COMMENTS) ?? []).every(isSafeText)) return text;
    return present(documents, { schema: CORE_SCHEMA, lineWidth: -1 });
  } catch {
    return undefined;
  }
}

/** Undefined if the text is not a JSON or YAML document. */
export function redactDocument(text: string, redact: Redact): string | undefined {
  const isBracketed = /^\s*[{[](?!redacted|withheld)/.test(text);
  const json = isBracketed ? redactJson(text, redact) : undefined;
  return json ?? (isBracketed || text.includes('\n') ? redactYaml(text, redact) : undefined);
}

/** A line of INI, TOML, HCL, a properties file, a shell script or templated YAML. */
const ASSIGNMENT = /^(\s*(?:- |export )?["']?([\w./[\]-]{1,200})["']?(?:\s*=\s*|:\s+|:$))(.*)$/;
const SECTION = /^\s*\[+([\w. "-]{1,200})\]+\s*$/;
const LONGEST_LINE = 2000;

function mentionsCredential(line: string): boolean {
  const names = line.replace(MASKS, '').match(/[\w.-]+/g) ?? [];
  return names.some(
    (name) => /[a-z]/i.test(name) && (isSensitive(roleOf(name)) || /^identified$/i.test(name)),
  );
}

/** A name whose value is masked, and has plainly ended. */
const MASKED_PAIR = /[\w.-]{1,80}["']?[ :=]{1,3}["']?\[redacted\](?=["',;&]|$| -| \S{1,80}[/=])/g;

/** A credential follows its name, so the last word may be such a name. */
function isSafeText(text: string): boolean {
  const rest = text.includes(MASK) ? text.trimEnd().replace(MASKED_PAIR, '') : text.trimEnd();
  return !mentionsCredential(rest.replace(/ \w{1,20}$/, '')) && isPlain(rest.replace(MASKS, ''));
}

function isSafeValue(role: Role, written: string): boolean {
  const value = written
    .trim()
    .replace(/[,;]$/, '')
    .replace(/^(["'])(.*)\1$/, '$2');
  if (!/\w/.test(value)) return true;
  if (role === 'identifier' && !/\s/.test(value)) return true;
  if (isSensitive(role) || role === 'reference') return !isCredential(role, value);
  return /\s/.test(value) ? isSafeText(value) : isPlain(value.replace(MASKS, ''));
}

/** The start of each line that is unsafe, and undefined for a line that may be shown whole. */
function unsafeLines(lines: string[]): (string | undefined)[] {
  let section: Role = 'other';
  // The last line that spoke of a credential. What is indented under it may be that credential.
  let heading: { indent: number; role: Role } | undefined;
  return lines.map((line, index) => {
    const indent = line.search(/\S/);
    if (!/[A-Za-z0-9]/.test(line.replace(MASKS, ''))) return undefined;
    if (line.length > LONGEST_LINE) return '';
    if (heading && indent <= heading.indent) heading = undefined;
    const title = SECTION.exec(line)?.[1];
    if (title && isPlain(title)) {
      section = roleOf(title);
      return undefined;
    }
    const outer = heading?.role ?? section;
    const [, start, name, value = ''] = ASSIGNMENT.exec(line.trimEnd()) ?? [];
    if (name === undefined) {
      if (index < lines.length - 1 && mentionsCredential(line))
        heading ??= { indent, role: 'secret-or-name' };
      return !isSensitive(outer) && isSafeText(line) ? undefined : line.slice(0, indent);
    }
    const role = roleWithin(outer, name);
    if (isSensitive(role)) heading ??= { indent, role };
    return isSafeValue(role, value) ? undefined : start;
  });
}

/** A word by itself: no part of a path, flag, variable or dotted name, and not a field or function. */
const LONE_WORD = /(?<![\w$./-])[A-Za-z]{6,}\d{0,4}(?![\w/(=-]|\.\w|["']? ?[:=]| \{)/g;
const NAME_BEFORE = /([\w.-]{1,80})["']?(?: {0,40}[:=] {0,40}| )["']?$/;
const COMMENT = /^\s*(?:#|\/\/|-- )/;

/** A password can be a plain word, which only its place in a command or a file gives away. */
function withholdArguments(line: string, mask: string): string {
  if (COMMENT.test(line)) return line;
  return line.replace(LONE_WORD, (word, index: number) => {
    if (!isUncommonWord(word)) return word;
    const before = line.slice(Math.max(0, index - 170), index);
    const isProgram = /(?:^|[;|&])\s*$/.test(before) && line[index + word.length] === ' ';
    const name = NAME_BEFORE.exec(before)?.[1] ?? '';
    const isLabelled = name.startsWith('--') || /[:=]\W*$/.test(before);
    const isPublic =
      isLabelled && (['identifier', 'reference'].includes(roleOf(name)) || isSetting(name));
    return isProgram || isPublic ? word : mask;
  });
}

/** One line with none of these is a phrase, and not a command or a statement. */
const CODE = /\n.|["=|;]|\B'|<<|\w\(| -\w/;
/** Stands where the checksum will be, which is known only at the end. */
const PENDING = '[withheld-?]';

/** Keeps what is plainly safe in free-form text, and withholds the other lines and words. */
export function withholdUnsafeText(text: string): string {
  const lines = redactText(text).split('\n');
  const isCode = CODE.test(text);
  const kept = unsafeLines(lines).map((start, index) => {
    const line = lines[index] ?? '';
    if (start !== undefined) return start + PENDING;
    return isCode ? withholdArguments(line, PENDING) : line;
  });
  // One checksum covers it all, because one for each word would help to guess that word.
  const shown = new Set(kept);
  const hidden = text.split('\n').filter((line) => !shown.has(line));
  return kept
    .filter((line, index) => line.trim() !== PENDING || kept[index - 1]?.trim() !== PENDING)
    .join('\n')
    .replaceAll(PENDING, withheld(hidden.join('\n')));
}
