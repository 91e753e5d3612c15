import { CORE_SCHEMA, YAMLException, load, mergeTag } from 'js-yaml';
import { isObject } from '@/lib/model/json';
import { LIMITS, MIB } from './limits';
import { problemAt } from './read-document';
import type { Parsed } from './read-document';

/** The core schema has no timestamps, so times stay as they were written. */
const OPTIONS = { schema: CORE_SCHEMA.withTags(mergeTag), maxDepth: LIMITS.nesting };

/** Redactors and people put these in without quotes, where YAML reads `*` as an alias. */
const MASKED_VALUE = /^( *(?:- +)*(?:[^\s"'#].*?: +)?)(\*{3}.*?) *$/;
const MASKED_KEY = /^( *(?:- +)*)(\*{3}\S*?):(?= |$)/;
const ELISION = /^ *(?:- )?(?:\.{3,}|…|[[(<](?:\.{3}|…|snip)[\])>]) *$/;

/** Each costs another parse of the document. */
const MOST_REINDENTED = 200;

export function parseYaml(text: string): Parsed {
  let parsed = parseStrictly(text);
  if ('value' in parsed) return parsed;
  const lines = text.split('\n').map(repairLine);
  // Keys that differed only in what was masked are now the same.
  const masked = text.includes('***');
  if (masked || lines.join('\n') !== text) parsed = parseStrictly(lines.join('\n'), masked);

  // Inside brackets and quotes, kubectl takes less indentation than the specification does.
  const first = parsed;
  for (let tries = 0; tries < MOST_REINDENTED && text.length < MIB; tries++) {
    if ('value' in parsed || !parsed.problem.text.endsWith('deficient indentation')) break;
    const index = parsed.problem.line - 1;
    if (index >= lines.length) break;
    lines[index] = ' '.repeat(LIMITS.nesting) + lines[index];
    parsed = parseStrictly(lines.join('\n'), masked);
  }
  return 'value' in parsed ? parsed : first;
}

function repairLine(line: string): string {
  if (line.length > LIMITS.searchedLine) return line;
  return line
    .replace(MASKED_KEY, (_, lead: string, key: string) => `${lead}${JSON.stringify(key)}:`)
    .replace(MASKED_VALUE, (_, lead: string, value: string) => lead + JSON.stringify(value))
    .replace(ELISION, '');
}

function parseStrictly(text: string, keysMayRepeat = false): Parsed {
  try {
    const value = load(`${text}\n`, { ...OPTIONS, json: keysMayRepeat });
    const excess = settleValues(value, text.length + LIMITS.aliasedValues);
    return excess ? problemAt(1, excess) : { value };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return problemAt((error.mark?.line ?? 0) + 1, `invalid YAML: ${error.reason}`);
  }
}

/** Gives conditions back the `True` that lost its quotes, and says if aliases exceed a limit. */
function settleValues(root: unknown, mostValues: number): string | undefined {
  let visited = 0;
  const visit = (value: unknown, depth: number): string | undefined => {
    // A long text counts for many values, as it is copied wherever its alias stands.
    visited += typeof value === 'string' ? 1 + (value.length >> 6) : 1;
    if (visited > mostValues) {
      return `YAML aliases expand past the limit of ${LIMITS.aliasedValues.toLocaleString('en')} values`;
    }
    if (typeof value !== 'object' || value === null) return undefined;
    if (depth > LIMITS.nesting)
      return `YAML aliases nest past the limit of ${LIMITS.nesting} levels`;
    if (isObject(value) && typeof value.status === 'boolean' && typeof value.type === 'string') {
      value.status = value.status ? 'True' : 'False';
    }
    for (const child of Object.values(value)) {
      const excess = visit(child, depth + 1);
      if (excess) return excess;
    }
    return undefined;
  };
  return visit(root, 0);
}
