import { DAY, parseDuration } from '@/lib/model/time';
import { LIMITS } from './limits';
import type { EventRowPiece, Piece } from './piece';
import type { SectionType } from './section';

const HEADER = /^(?:NAMESPACE\s+)?LAST SEEN\s+TYPE\s+REASON\s+OBJECT\s/;
const AGE = String.raw`(?:(?:\d+[smhdy])+|<unknown>|<invalid>)`;
/** `5m`, or `5m (x12 over 1h)`. */
export const AGES = String.raw`(?<last>${AGE})(?: \(x(?<count>\d+) over (?<first>${AGE})\))?`;
const ROW = new RegExp(
  String.raw`^(?:(?<namespace>[a-z0-9-]+)\s+)??${AGES}\s+(?<type>[A-Z]\w+)\s+(?:(?<reason>\S.{0,128}?)\s+)??(?<kind>[\w.]+)/(?<name>\S+)(?<rest>.*)$`,
);
const WIDE_ENDING = new RegExp(String.raw`\s(?<first>${AGE})\s+(?<count>\d+)\s+\S+$`);

/** Undefined for `<unknown>`. `<invalid>` is what kubectl prints for a moment just ahead of its clock. */
export function parseAge(text: string | undefined): number | undefined {
  if (text === '<invalid>') return 0;
  const [, years = '0', rest] = /^(?:(\d+)y)?(.*)$/.exec(text ?? '<unknown>') ?? [];
  const length = parseDuration(rest || '0');
  return length === undefined ? undefined : length + Number(years) * 365 * DAY;
}

/** Reads the groups of `AGES`. An event of unknown age cannot be placed, so is no evidence. */
export function readAges(
  groups: Partial<Record<string, string>>,
): Pick<EventRowPiece, 'lastAge' | 'firstAge' | 'count'> | undefined {
  const lastAge = parseAge(groups.last);
  if (lastAge === undefined) return undefined;
  return { lastAge, firstAge: parseAge(groups.first) ?? lastAge, count: Number(groups.count ?? 1) };
}

export const searchedPart = (line: string): string => line.slice(0, LIMITS.searchedLine).trimEnd();
const isRow = (line: string): boolean => ROW.test(searchedPart(line));

function readRow(line: string, header: string, namespace: string | undefined): Piece[] {
  const row = ROW.exec(searchedPart(line))?.groups;
  if (!row) return [];
  const wide = header.includes('FIRST SEEN') ? WIDE_ENDING.exec(row.rest ?? '') : null;
  const ages = readAges({ ...row, ...wide?.groups });
  if (!ages) return [];

  const rest = (row.rest ?? '').slice(0, wide?.index).trim();
  // In a wide table the subobject and the source, either of which may be empty, come first.
  const cells = wide ? rest.split(/\s{2,}/) : [rest];
  return [
    {
      type: 'event-row',
      about: { kind: row.kind ?? '', name: row.name ?? '', namespace: row.namespace ?? namespace },
      eventType: row.type ?? '',
      reason: row.reason ?? '',
      message: cells.at(-1) ?? '',
      reporter: cells.at(-2),
      ...ages,
    },
  ];
}

/** The tables of `kubectl get events` and `kubectl events`. */
export const eventTableSection: SectionType = {
  open(line) {
    // A message with a line break in it goes on below its row.
    return HEADER.test(line)
      ? (row, next) => !HEADER.test(row) && (isRow(row) || isRow(next))
      : undefined;
  },
  read: ([header = '', ...rows], { command }) =>
    rows.flatMap((row) => readRow(row, header, command?.namespace)),
};
