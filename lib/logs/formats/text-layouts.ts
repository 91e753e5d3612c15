import type { LogRecord } from '../record';
import { severityOf } from './levels';
import type { Severity } from './levels';
import { splitContext } from './message-context';
import { errorIn } from './structured';
import { TIMESTAMP, timeOf } from './times';

const LEADING_TIME = new RegExp(
  `\\[?(${TIMESTAMP}|\\d\\.\\d+e\\+09|\\d\\d:\\d\\d:\\d\\d[.,]\\d{3})\\]?[ :|-]*`,
  'y',
);

const LEVEL =
  '(?<level>TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL|PANIC|DBG|INF|WRN|ERR)(?:[+-]\\d+)?';
const THREAD = '(?:\\[(?![a-z0-9-]+/)[^\\]]{1,100}\\] *)';
const LOGGER = '(?<logger>[\\w$.:/-]{1,200})';
const DOTTED_LOGGER = '(?<logger>[\\w$-]{1,80}(?:(?:\\.|::)[\\w$-]{1,80}){1,20})';

/** What may stand between the time and the message, most particular first. */
const LAYOUTS = [
  // capnslog
  '(?<level>[CEWNIDT]) \\| (?:(?<logger>[\\w./-]{1,80}): )?',
  // logrus on a terminal
  `(?<level>TRAC|DEBU|INFO|WARN|ERRO|FATA|PANI)\\[(?:\\d+|(?<time>${TIMESTAMP}))\\] *`,
  // Python's default
  `${LEVEL}:(?<logger>[\\w.]{1,200}):`,
  // Spring Boot
  `${LEVEL} +\\d+ --- ${THREAD}{1,2}${LOGGER} *: `,
  // Quarkus
  `${LEVEL} +\\[${LOGGER}\\] \\([^)]{1,100}\\) `,
  // Log4j and Logback
  `${THREAD}?${LEVEL} +${THREAD}?${LOGGER} +- `,
  // kopf, and layouts that name the logger first
  `${THREAD}?(?:${LOGGER} +)?\\[(?<level>[A-Za-z]{3,8}) *\\]:? *`,
  `${LOGGER} +(?:[-|] )?${LEVEL}(?: +[-|] |:? +)`,
  // .NET
  '(?<level>dbug|info|warn|fail|crit): (?<logger>[\\w.]{1,200})\\[\\d+\\] *',
  // Rust's env_logger
  `${LEVEL} +${LOGGER}\\] `,
  // Rust's tracing, and any other line with a level
  `${THREAD}?${LEVEL}(?: +[-|] |:? +)(?:${DOTTED_LOGGER}:? +)?`,
  '(?<level>[Ww]arning|[Ee]rror|panic|fatal)(?: error)?: ',
].map((source) => new RegExp(source, 'y'));

interface Header {
  severity: Severity;
  logger?: string;
  time?: string;
  end: number;
}

function headerAt(text: string, from: number): Header | undefined {
  for (const layout of LAYOUTS) {
    layout.lastIndex = from;
    const groups = layout.exec(text)?.groups;
    const severity = severityOf(groups?.level);
    if (severity)
      return { severity, logger: groups?.logger, time: groups?.time, end: layout.lastIndex };
  }
  return undefined;
}

/** A line that starts with a time, a level or both. */
export function parseTextLine(text: string): LogRecord | undefined {
  LEADING_TIME.lastIndex = 0;
  const time = LEADING_TIME.exec(text)?.[1];
  const afterTime = LEADING_TIME.lastIndex;
  const header = headerAt(text, afterTime);
  if (!time && !header) return undefined;
  const { message, fields } = splitContext(text.slice(header?.end ?? afterTime));
  return {
    at: timeOf(time ?? header?.time),
    level: header?.severity.level ?? 'info',
    isFatal: header?.severity.isFatal,
    logger: header?.logger,
    message,
    error: errorIn(fields),
    fields,
    raw: text,
  };
}
