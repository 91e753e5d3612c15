import type { LogLevel } from '../record';

const WORDS: Record<LogLevel, string> = {
  debug: 'd t debug debu dbug dbg trace trac trc fine finer finest verbose',
  info: 'i n info inf information notice log config',
  warning: 'w warn warning wrn',
  error: 'e f c error erro err fail fatal fata ftl panic pani dpanic critical crit severe alert',
};

const LEVELS = new Map<string, LogLevel>();
for (const [level, words] of Object.entries(WORDS) as [LogLevel, string][]) {
  for (const word of words.split(' ')) LEVELS.set(word, level).set(word.toUpperCase(), level);
}

/** How zap and slog write logr's verbosities. */
const VERBOSITY = /^(?:level\(-\d+\)|debug[+-]\d+)$/i;

/** Numbers from 10 up are pino's and bunyan's levels; those below are verbosities. */
function levelOfNumber(level: number): LogLevel {
  if (level >= 50) return 'error';
  if (level >= 40) return 'warning';
  return level === 30 || level === 0 ? 'info' : 'debug';
}

export function levelOf(value: unknown): LogLevel | undefined {
  if (typeof value === 'number') return levelOfNumber(value);
  if (typeof value !== 'string') return undefined;
  const level = LEVELS.get(value) ?? LEVELS.get(value.toLowerCase());
  return level ?? (VERBOSITY.test(value) ? 'debug' : undefined);
}
