import { redactText } from '@/lib/redaction/redact-text';
import type { LogRecord } from './record';

const MAX_LENGTH = 500;
const MAX_READ_LENGTH = 4000;

/** The message and the error on one line. It is redacted first: a cut could hide a credential's end. */
export function headline({ message, error, raw }: LogRecord): string {
  const parts = error === undefined || message.includes(error) ? [message] : [message, error];
  const text = parts.filter((part) => part !== '').join(': ') || raw;
  const line = redactText(text).slice(0, MAX_READ_LENGTH).replace(/\s+/g, ' ').trim();
  return line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH - 1)}…` : line;
}

const UUID = /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi;
/** Numbers, times, addresses, durations and ids: words with a digit, and what joins them. */
const VARYING = /[\wµ]*\d[\wµ]*(?:[-.:+][\wµ]*\d[\wµ]*)*/g;

/** Equal for repeats of one entry. */
export function fingerprint(record: LogRecord): string {
  return headline(record).replace(UUID, '#').replace(VARYING, '#');
}
