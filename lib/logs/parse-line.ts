import type { Time } from '@/lib/model/time';
import { parseAnsibleBanner } from './formats/ansible';
import { parseKlogLine } from './formats/klog';
import { parseJsonLine, parseLogfmtLine } from './formats/structured';
import { parseTextLine } from './formats/text-layouts';
import { parseZapConsoleLine } from './formats/zap-console';
import type { LogRecord } from './record';

export interface ParsedLine {
  record: LogRecord;
  /** Whether its format lets a message run on over further lines. */
  runsOn: boolean;
}

/** Undefined for a line in no known format, which may be part of the record before it. */
export function parseLine(text: string, now: () => Time): ParsedLine | undefined {
  const whole = text[0] === '{' ? parseJsonLine(text) : parseLogfmtLine(text);
  if (whole) return { record: whole, runsOn: false };
  const record =
    parseKlogLine(text, now) ??
    parseZapConsoleLine(text) ??
    parseTextLine(text) ??
    parseAnsibleBanner(text);
  return record && { record, runsOn: true };
}
