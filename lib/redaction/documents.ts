// Strings in a spec often hold whole files: Helm values, patches, Terraform, scripts. JSON and YAML
// are parsed and redacted field by field. Of any other text, only the lines that can be shown to be
// safe are kept.
import { CORE_SCHEMA, SCALAR_STYLE, eventsToAst, parseEvents, present } from 'js-yaml';
import type { Node, ScalarNode } from 'js-yaml';
import { asObject } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import { isSensitive, roleOf, roleWithin } from './field-roles';
import type { Role } from './field-roles';
import { redactText } from './redact-text';
import { MASK, MASKS, isCredential, isPlain, withheld } from './values';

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

/** Keeps the lines of free-form text that are plainly safe, and withholds the others. */
export function withholdUnsafeLines(text: string): string {
  const lines = redactText(text).split('\n');
  const starts = unsafeLines(lines);
  if (starts.every((start) => start === undefined)) return lines.join('\n');
  const shown = new Set(lines.filter((_, index) => starts[index] === undefined));
  const mask = withheld(
    text
      .split('\n')
      .filter((line) => !shown.has(line))
      .join('\n'),
  );
  const result = lines.map((line, index) =>
    starts[index] === undefined ? line : starts[index] + mask,
  );
  return result
    .filter((line, index) => line.trim() !== mask || result[index - 1]?.trim() !== mask)
    .join('\n');
}
