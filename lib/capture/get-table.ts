import type { JsonObject } from '@/lib/model/json';
import { parseAge } from './event-table';
import { subjectOf } from './kubectl-command';
import { LIMITS } from './limits';
import type { Piece } from './piece';
import { ELISION } from './section';
import type { SectionContext, SectionType } from './section';

/** By the column's name. An empty cell is left out. */
type Row = Partial<Record<string, string>>;

const HEADER = /^(?:NAMESPACE\s+)?NAME(?:\s+[A-Z][A-Z\d()%/_.-]*(?:\([a-z]+\))?)+\s*$/;
const GAP = / *\t *| {2,}/;
/** Where a browser has squeezed the gaps to one space, these are the names of two words. */
const SQUEEZED_NAME = /(?:SYNC|HEALTH|LAST|NOMINATED|READINESS|ACCESS|CREATED|DESIRED) \S+|\S+/g;
const AGE = /^(?:\d+[smhdy])+$/;
const OBJECT_NAME = /^[a-z\d*<][\w.:/*<>-]*(?:\s|$)/;
/** A row of pods is known by its shape, even where `grep` has taken the header away. */
const POD_ROW =
  /^(?:([a-z\d-]+)\s+)?[a-z][\w./-]+\s+\d+\/\d+\s+[A-Z]\S+\s+\d+(?: \(\w+ ago\))?\s+(?:\d+[smhdy])+\s*$/;
const POD_HEADER = 'NAME  READY  STATUS  RESTARTS  AGE';
const FREE_TEXT = ['MESSAGE', 'RESTARTS', 'STATUS', 'REASON'];
const TRUTH = /^(?:true|false|unknown)$/i;

/** The columns that give a built-in kind away, where no command or prefix names the kind. */
const BUILT_IN_COLUMNS: [string, string[]][] = [
  ['pod', ['READY', 'STATUS', 'RESTARTS']],
  ['daemonset', ['DESIRED', 'UP-TO-DATE']],
  ['deployment', ['READY', 'UP-TO-DATE', 'AVAILABLE']],
  ['replicaset', ['DESIRED', 'CURRENT', 'READY']],
  ['job', ['COMPLETIONS']],
  ['service', ['CLUSTER-IP']],
  ['secret', ['TYPE', 'DATA']],
  ['configmap', ['DATA']],
  ['node', ['ROLES', 'VERSION']],
  ['persistentvolume', ['RECLAIM POLICY', 'CLAIM']],
  ['persistentvolumeclaim', ['VOLUME', 'ACCESS MODES']],
];

function columnsOf(header: string): string[] {
  return GAP.test(header) ? header.split(GAP) : (header.match(SQUEEZED_NAME) ?? []);
}

/** Only its place shows which cell is empty. Undefined where someone's edit has lost the places. */
function cellsByPlace(line: string, header: string): string[] | undefined {
  const starts = [0, ...[...header.matchAll(/ {2,}/g)].map((gap) => gap.index + gap[0].length)];
  const isAligned = starts.slice(1).every((start) => line.slice(start - 2, start).trim() === '');
  if (starts.length === 1 || !isAligned) return undefined;
  const cells = starts.map((start, index) => line.slice(start, starts[index + 1]).trimEnd());
  return cells.some((cell) => cell.startsWith(' ')) ? undefined : cells;
}

function cellsByWord(line: string, columns: string[]): string[] {
  const words = line.split(/\s+/);
  const at = FREE_TEXT.map((name) => columns.indexOf(name)).find((index) => index >= 0);
  if (at === undefined || words.length <= columns.length) return words;
  const end = at + 1 + words.length - columns.length;
  return [...words.slice(0, at), words.slice(at, end).join(' '), ...words.slice(end)];
}

function rowOf(line: string, header: string): Row | undefined {
  const columns = columnsOf(header);
  const ways = [
    cellsByPlace(line, header),
    line.split(GAP),
    GAP.test(line) ? undefined : cellsByWord(line, columns),
  ];
  const cells = ways.find((way) => way?.length === columns.length);
  const filled = columns.map((column, index) => [column, cells?.[index]] as const);
  return cells && Object.fromEntries(filled.filter(([, cell]) => cell && cell !== '<none>'));
}

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
const typeOfColumn = (column: string): string =>
  column
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .map(capitalised)
    .join('');

/** Printer columns are named after the fields and conditions that they show. */
function fieldsOf(row: Row): JsonObject {
  const { NAME, NAMESPACE, AGE, LABELS, SUSPENDED, SUSPEND, PAUSED, REASON, MESSAGE, ...rest } =
    row;
  const status: JsonObject = {};
  const conditions: JsonObject[] = [];
  for (const [column, cell = ''] of Object.entries(rest)) {
    const type = typeOfColumn(column);
    const [, part] = /^(SYNC|HEALTH) STATUS$/.exec(column) ?? [];
    if (part) status[part.toLowerCase()] = { status: cell };
    else if (!TRUTH.test(cell) || /^(?:PHASE|STATE)$/.test(column))
      status[type.charAt(0).toLowerCase() + type.slice(1)] = /^\d+$/.test(cell) ? +cell : cell;
    else {
      const truth = capitalised(cell.toLowerCase());
      conditions.push({ type: column === 'STATUS' ? 'Ready' : type, status: truth });
    }
  }

  const main = conditions.find(({ type }) => type === 'Ready') ?? conditions[0];
  // Beside a condition, STATUS is that condition's reason or message.
  const text = main && typeof status.status === 'string' ? status.status : undefined;
  const isWord = text !== undefined && !text.includes(' ');
  const explanation = {
    reason: REASON ?? (isWord ? text : undefined),
    message: MESSAGE ?? (isWord ? undefined : text),
  };
  Object.assign(main ?? status, explanation);
  if (main) Object.assign(status, { conditions, status: undefined });

  const spec: JsonObject = {};
  if ([SUSPENDED, SUSPEND, PAUSED].some((cell) => /^true$/i.test(cell ?? ''))) spec.suspend = true;
  const [ready, replicas] = readyCounts(row);
  if (replicas !== undefined) {
    const counts = { readyReplicas: ready, availableReplicas: ready };
    Object.assign(status, { ready: undefined, replicas, ...counts });
    spec.replicas = replicas;
  }
  const hasStatus = Object.values(status).some((value) => value !== undefined);
  return { spec, status: hasStatus ? status : undefined };
}

function readyCounts(row: Row): number[] {
  return (
    /^(\d{1,4})\/(\d{1,4})$/
      .exec(row.READY ?? '')
      ?.slice(1)
      .map(Number) ?? []
  );
}

function podFields(row: Row): JsonObject {
  const [ready = 0, containers = 1] = readyCounts(row);
  const reason = row.STATUS?.replace(/^Init:/, '') ?? '';
  const phases: Row = { Completed: 'Succeeded', Evicted: 'Failed', Pending: 'Pending' };
  const containerStatuses = Array.from({ length: containers }, (_, index) => ({
    name: `container-${index + 1}`,
    ready: index < ready,
    restartCount: index === containers - 1 ? parseInt(row.RESTARTS ?? '0') : 0,
    state: index < ready || reason === 'Running' ? { running: {} } : { waiting: { reason } },
  }));
  const conditions = [{ type: 'Ready', status: ready === containers ? 'True' : 'False' }];
  return { status: { phase: phases[reason] ?? 'Running', conditions, containerStatuses } };
}

function readRow(line: string, header: string, number: number, table: SectionContext): Piece {
  const { command } = table;
  const row = rowOf(line, header);
  if (!row?.NAME) {
    const text = 'a row does not line up with the header of its table, and was left out';
    return { type: 'problem', line: number, text };
  }
  const columns = columnsOf(header);
  const [builtIn] =
    BUILT_IN_COLUMNS.find(([, names]) => names.every((name) => columns.includes(name))) ?? [];
  const [name, prefix] = row.NAME.split('/').reverse();
  const kind = prefix ?? subjectOf(command).kind ?? builtIn;
  const namespace = row.NAMESPACE ?? command?.namespace;
  const fields = /^(?:po|pods?)$/.test(kind ?? '') ? podFields(row) : fieldsOf(row);
  // Only a command shows that a table is all of a listing.
  const isListing = command?.verb === 'get' && !command.isSelective && namespace !== undefined;
  return {
    type: 'partial',
    form: 'row',
    kind,
    name,
    namespace,
    fields,
    age: parseAge(row.AGE),
    table,
    isListing,
  };
}

function isRow(line: string, header: string): boolean {
  if (line.length > LIMITS.searchedLine || !OBJECT_NAME.test(line)) return false;
  if (GAP.test(header)) return GAP.test(line.trimEnd());
  const words = line.trimEnd().split(' ');
  return header.includes(' AGE')
    ? words.some((word) => AGE.test(word))
    : words.length >= columnsOf(header).length;
}

/** The table that `kubectl get` prints. */
export const getTableSection: SectionType = {
  open(line, { inLog, command }) {
    const isOtherTool = (command?.verb || 'get') !== 'get' || /\sCHART\s/.test(line);
    if (inLog || isOtherTool || line.length > LIMITS.searchedLine) return undefined;
    if (POD_ROW.test(line)) return () => false;
    return HEADER.test(line) ? (row) => ELISION.test(row) || isRow(row, line.trimEnd()) : undefined;
  },
  read(lines, context) {
    const [first = '', ...rows] = lines.map((line) => line.trimEnd());
    const pod = POD_ROW.exec(first);
    if (pod) {
      const header = pod[1] ? `NAMESPACE  ${POD_HEADER}` : POD_HEADER;
      return [readRow(first.replace(/\s+/g, ' '), header.replace(/\s+/g, ' '), 1, context)];
    }
    return rows.flatMap((row, index) =>
      ELISION.test(row) ? [] : readRow(row, first, index + 2, context),
    );
  },
};
