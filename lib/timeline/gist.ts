import type { ApiActivity, ApiEvidence } from '@/lib/api/resource';
import { headline } from '@/lib/logs/headline';
import { LogReader } from '@/lib/logs/log-reader';
import type { LogRecord } from '@/lib/logs/record';
import { isObject } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';

/** Fields that every line of a logger or of controller-runtime has. The whole line still shows them. */
const BOOKKEEPING =
  /^(@?(ts|time|timestamp)|level|severity|v|logger|caller|stack(trace)?|errorVerbose|controller(Group|Kind)?|name|namespace|reconcileID)$/i;

/** How controller-runtime names the resource that it is reconciling. */
const isObjectName = (value: Json | undefined): boolean =>
  isObject(value) && Object.keys(value).every((key) => key === 'name' || key === 'namespace');

function fieldsOf({ fields, message, error }: LogRecord): string[] {
  return Object.entries(fields)
    .filter(([key, value]) => !BOOKKEEPING.test(key) && !isObjectName(value))
    .filter(([, value]) => value !== message && value !== error)
    .map(([key, value]) => {
      const isWord = typeof value === 'string' && /^\S+$/.test(value);
      return `${key}=${isWord ? value : JSON.stringify(value)}`;
    });
}

/** What an Event or a log line says, and then the line's own fields. */
function partsOf({ source, reason, text, lastAt }: ApiActivity): [string, ...string[]] {
  if (source === 'event') return [reason ? `${reason}: ${text}` : text];
  const reader = new LogReader(() => Date.parse(lastAt));
  const finished = text.split('\n').map((line) => reader.push({ text: line }));
  const record = finished.find(Boolean) ?? reader.flush();
  if (!record || (record.message === '' && record.error === undefined)) return [text];
  return [headline(record), ...fieldsOf(record)];
}

/** Its message, its error and its own fields. */
export function gistOf(item: ApiActivity): string {
  return partsOf(item).join(' ');
}

/** An Event or a log line as a finding would quote it. */
export function asEvidence(item: ApiActivity): ApiEvidence {
  const { source, lastAt, origin, count } = item;
  return { source, at: lastAt, text: partsOf(item)[0], origin, count };
}
