import type { LogRecord } from '../record';
import { levelOf } from './levels';
import { splitContext } from './message-context';
import { errorIn } from './structured';
import { TIMESTAMP, timeOf } from './times';

const LEADING_TIME = new RegExp(
  `^\\[?(${TIMESTAMP}|\\d\\.\\d+e\\+09|\\d\\d:\\d\\d:\\d\\d[.,]\\d{3})\\]?[ :|-]*`,
);

const LEVEL =
  '(?<level>TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL|PANIC|DBG|INF|WRN|ERR)';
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
].map((layout) => new RegExp(layout, 'y'));

function matchLayout(text: string, from: number): RegExpExecArray | undefined {
  for (const layout of LAYOUTS) {
    layout.lastIndex = from;
    const match = layout.exec(text);
    if (match && levelOf(match.groups?.level)) return match;
  }
  return undefined;
}

/** A line that starts with a time, a level or both. */
export function parseTextLine(text: string): LogRecord | undefined {
  const time = LEADING_TIME.exec(text);
  const afterTime = time?.[0].length ?? 0;
  const header = matchLayout(text, afterTime);
  if (!time && !header) return undefined;
  const { message, fields } = splitContext(text.slice(afterTime + (header?.[0].length ?? 0)));
  return {
    at: timeOf(time?.[1] ?? header?.groups?.time),
    level: levelOf(header?.groups?.level) ?? 'info',
    logger: header?.groups?.logger,
    message,
    error: errorIn(fields),
    fields,
    raw: text,
  };
}
