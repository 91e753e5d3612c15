import type { Time } from '@/lib/model/time';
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

const ANSIBLE_BANNER =
  /^-{5,} (Ansible Task [\w ]+?)(?: \((.+Kind=\w+), ([^/]+)\/([^)]*)\))? -{5,}$/;

/**
 * Ansible's banner above a task's output. The output is not judged, because a task may fail and be
 * ignored or rescued; the runner logs a record of its own for a failure that counts.
 */
function parseAnsibleBanner(text: string): LogRecord | undefined {
  const [, message, gvk, name, namespace] = ANSIBLE_BANNER.exec(text) ?? [];
  if (!message) return undefined;
  return { level: 'debug', message, fields: gvk ? { gvk, name, namespace } : {}, raw: text };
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
