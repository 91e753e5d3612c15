import type { ApiActivity, ApiEvidence } from '@/lib/api/resource';
import { headline, ownFields } from '@/lib/logs/headline';
import { LogReader } from '@/lib/logs/log-reader';
import { MERGED_LINES } from '@/lib/model/history';

const prefaceOf = ({ text }: ApiActivity): string =>
  Object.values(MERGED_LINES).find((preface) => text.startsWith(preface)) ?? '';

/** What an Event or a log line says, and then the line's own fields. */
function partsOf(item: ApiActivity): [string, ...string[]] {
  const { source, reason, lastAt } = item;
  const text = item.text.slice(prefaceOf(item).length);
  if (source === 'event') return [reason ? `${reason}: ${text}` : text];
  const reader = new LogReader(() => Date.parse(lastAt));
  const finished = text.split('\n').map((line) => reader.push({ text: line }));
  const record = finished.find(Boolean) ?? reader.flush();
  if (!record || (record.message === '' && record.error === undefined)) return [text];
  return [headline(record), ...ownFields(record)];
}

/** Its message, its error and its own fields. */
export function gistOf(item: ApiActivity): string {
  return prefaceOf(item) + partsOf(item).join(' ');
}

/** An Event or a log line as a finding would quote it. */
export function asEvidence(item: ApiActivity): ApiEvidence {
  const { source, lastAt, origin, count } = item;
  return { source, at: lastAt, text: partsOf(item)[0], origin, count };
}
