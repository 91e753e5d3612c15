import type { KindInfo } from './kind';

/** Which kinds are resources. A pattern is a group, `plural.group`, or either with `*` in it. */
export interface Selection {
  /** Empty for every custom kind. */
  select: string[];
  exclude: string[];
}

type NamedKind = Pick<KindInfo, 'group' | 'plural'>;

/** `shovels.rabbitmq.com`, or `pods`: the name of a kind's CRD, and the pattern for that kind alone. */
export function resourceName({ group, plural }: NamedKind): string {
  return group === '' ? plural : `${plural}.${group}`;
}

/** As kubectl reads a kind: its name, plural or short name, and after a dot perhaps its group. */
export function isCalled(
  text: string,
  { kind, plural, group, shortNames = [] }: NamedKind & { kind: string; shortNames?: string[] },
): boolean {
  const [word = '', ...groupLabels] = text.toLowerCase().split('.');
  const isInGroup = groupLabels.length === 0 || groupLabels.join('.') === group;
  return isInGroup && [kind.toLowerCase(), plural, ...shortNames].includes(word);
}

/** Searches from left to right, so that no pattern can make it backtrack. */
function matchesGlob(pattern: string, text: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;

  let position = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.slice(position).endsWith(last);
}

export function matchesPattern(pattern: string, kind: NamedKind): boolean {
  const glob = pattern.toLowerCase();
  return matchesGlob(glob, kind.group) || matchesGlob(glob, resourceName(kind));
}

export function selects({ select, exclude }: Selection, kind: NamedKind): boolean {
  const matches = (pattern: string): boolean => matchesPattern(pattern, kind);
  return (select.length === 0 || select.some(matches)) && !exclude.some(matches);
}
