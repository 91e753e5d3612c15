import { asText } from '@/lib/model/json';
import type { Time } from '@/lib/model/time';
import type { LogRecord } from '../record';
import { severityOf } from './levels';
import { parsePairs, parseQuotedMessage } from './pairs';
import type { MessageWithFields } from './pairs';
import { errorIn } from './structured';
import { timeWithoutYear } from './times';

const HEADER = /^([IWEF])(\d{4} \d\d:\d\d:\d\d(?:\.\d+)?) +\d+ [^\s\]]+\] ?/;
/** klogr quotes its keys, and puts the logger's name first. */
const KLOGR = /^(?:([^\s"]+?):? +)?(?="(?:msg|level)"=)/;
const LOGGER_PREFIX = /^([\w-]+(?:\/[\w-]+)+): /;

function parseBody(body: string): MessageWithFields & { logger?: string } {
  const klogr = KLOGR.exec(body);
  if (klogr && body.includes('"msg"=')) {
    const fields = parsePairs(body, klogr[0].length);
    return { message: asText(fields.msg) ?? '', fields, logger: klogr[1] };
  }
  const structured = parseQuotedMessage(body);
  if (!structured) return { message: body, fields: {} };
  const { message, fields } = structured;
  return { message, fields, logger: asText(fields.logger) ?? LOGGER_PREFIX.exec(message)?.[1] };
}

export function parseKlogLine(text: string, now: () => Time): LogRecord | undefined {
  const header = HEADER.exec(text);
  if (!header) return undefined;
  const { message, fields, logger } = parseBody(text.slice(header[0].length));
  const severity = severityOf(header[1]);
  return {
    at: timeWithoutYear(header[2] ?? '', now()),
    level: severity?.level ?? 'info',
    isFatal: severity?.isFatal,
    logger,
    message,
    error: errorIn(fields),
    fields,
    raw: text,
  };
}
