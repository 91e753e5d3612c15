import type { ApiActivity } from '@/lib/api/resource';
import { headline } from '@/lib/logs/headline';
import { LogReader } from '@/lib/logs/log-reader';

/** What a log line or an event says. A structured line buries that behind its bookkeeping. */
export function gistOf({ source, reason, text, lastAt }: ApiActivity): string {
  if (source === 'event') return reason ? `${reason}: ${text}` : text;
  const reader = new LogReader(() => Date.parse(lastAt));
  const finished = text.split('\n').map((line) => reader.push({ text: line }));
  const record = finished.find(Boolean) ?? reader.flush();
  return record ? headline(record) : text;
}
