import { asText } from '@/lib/model/json';
import type { LogRecord } from './record';

/** An Event, as its recorder wrote it to the log. */
export interface Echo {
  isWarning: boolean;
  reason: string;
  message: string;
}

/** client-go's wording. Other recorders use keys. */
const IN_TEXT = /type: '(\w+)' reason: '([^']*)' ?(.*)/;

export function readEcho({ message, fields }: LogRecord): Echo | undefined {
  const keyed = [fields.type, fields.reason, fields.message ?? message].map(asText);
  const [type, reason, told = ''] = IN_TEXT.exec(message)?.slice(1) ?? keyed;
  return type && reason ? { isWarning: type === 'Warning', reason, message: told } : undefined;
}
