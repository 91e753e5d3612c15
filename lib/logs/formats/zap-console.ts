import type { LogRecord } from '../record';
import { parseJsonFields } from './json-fields';
import { severityOf } from './levels';
import { errorIn } from './structured';
import { timeOf } from './times';

const CALLER = /\.go:\d+$/;
const MAX_COLUMNS = 8;

/** `TIME⇥LEVEL⇥[logger⇥][caller⇥]message[⇥{fields}]` */
export function parseZapConsoleLine(text: string): LogRecord | undefined {
  const fieldsStart = text.indexOf('\t{');
  const fields = fieldsStart < 0 ? undefined : parseJsonFields(text.slice(fieldsStart + 1));
  const head = fields ? text.slice(0, fieldsStart) : text;
  const [time, levelWord, ...columns] = head.split('\t', MAX_COLUMNS);
  const severity = severityOf(levelWord);
  if (!severity || columns.length === 0) return undefined;

  const [first = ''] = columns;
  const hasLogger = columns.length > 1 && !CALLER.test(first) && !first.includes(' ');
  const logger = hasLogger ? columns.shift() : undefined;
  if (columns.length > 1 && CALLER.test(columns[0] ?? '')) columns.shift();
  return {
    at: timeOf(time),
    level: severity.level,
    isFatal: severity.isFatal,
    logger,
    message: columns.join(' '),
    error: fields && errorIn(fields),
    fields: fields ?? {},
    raw: text,
  };
}
