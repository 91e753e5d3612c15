import { writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { createColors } from 'picocolors';
import { pino } from 'pino';
import type { Logger } from 'pino';

type LogLevel = keyof typeof LABELS;

interface Entry {
  time: string;
  level: LogLevel;
  msg: string;
  cluster?: string;
  err?: { stack?: string };
}

interface LogOptions {
  logLevel?: LogLevel;
  logFormat?: string;
  logsToStderr?: boolean;
}

const STANDARD_OUTPUT = 1;
const STANDARD_ERROR = 2;
const isTerminal = isatty(STANDARD_OUTPUT);
const { dim, red, yellow } = createColors(isTerminal && !process.env.NO_COLOR);
const LABELS = { debug: dim('debug '), info: '', warn: yellow('warning '), error: red('error ') };

function asText(line: string): string {
  const { time, level, msg, cluster, err } = JSON.parse(line) as Entry;
  const clock = new Date(time).toTimeString().slice(0, 'hh:mm:ss'.length);
  const stack = err?.stack ? `\n${dim(err.stack)}` : '';
  return `${dim(clock)} ${LABELS[level]}${cluster ? `${cluster}: ` : ''}${msg}${stack}\n`;
}

function write(descriptor: number, text: string): void {
  try {
    writeSync(descriptor, text);
  } catch {
    // A full disk or a closed pipe must not stop the dashboard.
  }
}

/** Text on a terminal, and JSON lines elsewhere. Each thread makes its own. */
export function createLog({ logLevel = 'info', logFormat, logsToStderr }: LogOptions): Logger {
  const descriptor = logsToStderr ? STANDARD_ERROR : STANDARD_OUTPUT;
  const isText = logFormat ? logFormat === 'text' : isTerminal;
  return pino(
    {
      level: logLevel,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      // An error's other fields can hold a request, and its credentials.
      serializers: { err: (error: unknown) => ({ stack: (error as Error | undefined)?.stack }) },
    },
    { write: (line) => write(descriptor, isText ? asText(line) : line) },
  );
}
