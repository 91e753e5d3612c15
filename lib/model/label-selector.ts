/** One term of a selector. Without `values`, it asks only whether the label is there. */
export interface LabelRequirement {
  key: string;
  values?: string[];
  negated: boolean;
}

const KEY = String.raw`[\w][\w./-]*`;
const VALUE = String.raw`[\w.-]*`;
const EXISTS = new RegExp(String.raw`^(!?)\s*(${KEY})$`);
const EQUALS = new RegExp(String.raw`^(${KEY})\s*(==?|!=)\s*(${VALUE})$`);
const IN_SET = new RegExp(String.raw`^(${KEY})\s+(in|notin)\s*\(([\w.,\s-]*)\)$`);
const COMMA_OUTSIDE_SET = /,(?![^(]*\))/;

function parseRequirement(term: string): LabelRequirement | undefined {
  const [, not, label] = EXISTS.exec(term) ?? [];
  if (label !== undefined) return { key: label, negated: not === '!' };

  const [, key, operator, list = ''] = EQUALS.exec(term) ?? IN_SET.exec(term) ?? [];
  if (key === undefined) return undefined;
  const values = list.split(',').map((value) => value.trim());
  return { key, values, negated: operator === '!=' || operator === 'notin' };
}

/** Reads a selector as `kubectl -l` does: `a=b,c!=d,e,!f,g in (h,i)`. Undefined if malformed. */
export function parseLabelSelector(text: string): LabelRequirement[] | undefined {
  if (text.trim() === '') return [];
  const requirements = text.split(COMMA_OUTSIDE_SET).map((term) => parseRequirement(term.trim()));
  return requirements.every((requirement) => requirement !== undefined) ? requirements : undefined;
}

export function matchesLabels(
  requirements: readonly LabelRequirement[],
  labels: Record<string, string> = {},
): boolean {
  return requirements.every(({ key, values, negated }) => {
    const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
    const found = value !== undefined && (values?.includes(value) ?? true);
    return found !== negated;
  });
}
