import type { KindProfile } from '@/lib/profiles/schema';
import type { LogLevel, LogMeaning, LogRecord } from './record';
import { remembering } from './remembering';
import * as wording from './wording';

/** What a line means shows in its start, and the root cause of an error in its end. */
const READ_LENGTH = 1000;
const EVENT_LOGGER = /(?:^|\.)events$/;

function readable(text: string): string {
  const isLong = text.length > 2 * READ_LENGTH;
  return (
    isLong ? `${text.slice(0, READ_LENGTH)} ${text.slice(-READ_LENGTH)}` : text
  ).toLowerCase();
}

function meaningOfFailure(text: string): LogMeaning {
  if (wording.STOPPED.test(text)) return 'stalled';
  if (wording.LIST_OR_LEASE_FAILURE.test(text)) {
    return wording.REFUSAL.test(text) ? 'stalled' : 'retry';
  }
  return wording.ROUTINE.test(text) ? 'retry' : 'error';
}

function meaningOfStatement(text: string): LogMeaning {
  if (wording.SUSPENDED.test(text) && !wording.NOT_SUSPENDED.test(text)) return 'suspended';
  if (wording.SUCCESS.test(text) && !wording.PARTIAL.test(text)) return 'success';
  return wording.BYSTANDER.test(text) ? 'other' : 'work';
}

/** The lower the level, the more plainly the words must say it. */
function isFailure(text: string, level: LogLevel): boolean {
  if (level === 'error') return true;
  if (level === 'debug') return false;
  const pattern = level === 'warning' ? wording.MENTIONS_FAILURE : wording.ANNOUNCES_FAILURE;
  return pattern.test(text.replace(wording.NO_FAILURE, '')) || wording.STOPPED.test(text);
}

function readerAt(level: LogLevel): (text: string) => LogMeaning {
  return remembering((written) => {
    const text = readable(written);
    if (wording.EVENT_ECHO.test(text)) return 'echo';
    if (wording.MACHINERY.test(text)) return 'other';
    return isFailure(text, level) ? meaningOfFailure(text) : meaningOfStatement(text);
  });
}

const READERS = {
  debug: readerAt('debug'),
  info: readerAt('info'),
  warning: readerAt('warning'),
  error: readerAt('error'),
};

function meaningByPhrases(text: string, phrases: KindProfile['phrases']): LogMeaning | undefined {
  if (!phrases) return undefined;
  const lower = readable(text);
  const says = (list?: string[]): boolean =>
    list?.some((phrase) => lower.includes(phrase.toLowerCase())) ?? false;
  if (says(phrases.ignore)) return 'other';
  if (says(phrases.suspended)) return 'suspended';
  return says(phrases.success) ? 'success' : undefined;
}

export function meaningOf(record: LogRecord, phrases?: KindProfile['phrases']): LogMeaning {
  const { message, error, logger, fields } = record;
  if (fields.reason !== undefined && logger && EVENT_LOGGER.test(logger)) return 'echo';
  const text = error === undefined ? message : `${message}: ${error}`;
  const meaning = READERS[error === undefined ? record.level : 'error'](text);
  return meaning === 'echo' ? meaning : (meaningByPhrases(text, phrases) ?? meaning);
}
