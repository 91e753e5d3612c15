import { isObject } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import { redactText } from '@/lib/redaction/redact-text';
import { textOf } from './record';
import type { LogRecord } from './record';

const MAX_LENGTH = 500;
const MAX_READ_LENGTH = 4000;

const UUID = /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi;
/** Numbers, times, addresses, durations and ids: words with a digit, and what joins them. */
const VARYING = /\b[A-Za-z_]*\d[\wµ]*(?:[-.:+][A-Za-z_]*\d[\wµ]*)*/g;

/** The message and the error on one line, redacted. */
export function headline(record: LogRecord): string {
  // It is redacted before it is cut, because a cut could hide what marks a credential.
  const redacted = redactText(textOf(record) || record.raw);
  const line = redacted.slice(0, MAX_READ_LENGTH).replace(/\s+/g, ' ').trim();
  return line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH - 1)}…` : line;
}

/** Equal for the headlines of one entry's repeats, whatever their numbers, times and ids. */
export function fingerprint(line: string): string {
  return line.replace(UUID, '#').replace(VARYING, '#');
}

/** Fields that every line of a logger or of controller-runtime has. The whole line still shows them. */
const BOOKKEEPING =
  /^(@?(ts|time|timestamp)|level|severity|v|logger|caller|stack(trace)?|errorVerbose|controller(Group|Kind)?|name|namespace|reconcileID)$/i;

/** How controller-runtime names the resource that it is reconciling. */
const isObjectName = (value: Json | undefined): boolean =>
  isObject(value) && Object.keys(value).every((key) => key === 'name' || key === 'namespace');

/** The fields that are particular to an entry, each as `key=value`. They are not redacted. */
export function ownFields({ fields, message, error }: LogRecord): string[] {
  return Object.entries(fields)
    .filter(([key, value]) => !BOOKKEEPING.test(key) && !isObjectName(value))
    .filter(([, value]) => value !== message && value !== error)
    .map(([key, value]) => {
      const isWord = typeof value === 'string' && /^\S+$/.test(value);
      return `${key}=${isWord ? value : JSON.stringify(value)}`;
    });
}

/** What an entry says beyond its `headline`, redacted. */
export function detailsOf(record: LogRecord): string {
  const text = textOf(record);
  return redactText([...(text.length > MAX_LENGTH ? [text] : []), ...ownFields(record)].join(' '));
}
