import type { LogLevel, LogRecord } from '../record';

export type Severity = Pick<LogRecord, 'level' | 'isFatal'>;

const WORDS: [Severity, string][] = [
  [{ level: 'debug' }, 'd t debug debu dbug dbg trace trac trc fine finer finest verbose level'],
  [{ level: 'info' }, 'i n info inf information notice log config'],
  [{ level: 'warning' }, 'w warn warning wrn'],
  [{ level: 'error' }, 'e c error erro err fail dpanic critical crit severe alert'],
  [{ level: 'error', isFatal: true }, 'f fatal fata ftl panic pani'],
];

const SEVERITIES = new Map(
  WORDS.flatMap(([severity, words]) => words.split(' ').map((word) => [word, severity] as const)),
);

/** slog writes a level between two named ones as `ERROR+4`, and zap a verbosity as `Level(-2)`. */
const OFFSET = /[+-]\d+$|\(-\d+\)$/;

/** Numbers from 10 up are pino's and bunyan's levels. Those below are verbosities. */
function levelOfNumber(level: number): LogLevel {
  if (level >= 50) return 'error';
  if (level >= 40) return 'warning';
  return level === 30 || level === 0 ? 'info' : 'debug';
}

export function severityOf(value: unknown): Severity | undefined {
  if (typeof value === 'number') return { level: levelOfNumber(value), isFatal: value === 60 };
  if (typeof value !== 'string') return undefined;
  return SEVERITIES.get(value.toLowerCase().replace(OFFSET, ''));
}
