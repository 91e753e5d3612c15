import { asText } from '@/lib/model/json';
import type { KindProfile } from '@/lib/profiles/schema';
import { refusalIn } from './refusal';
import type { Classification, LogLevel, LogMeaning, LogRecord } from './record';
import { remembering } from './remembering';
import { controllerWords, squashed } from './subjects/kind-words';
import * as wording from './wording';

/** What a line means shows in its start, and the root cause of an error in its end. */
const READ_LENGTH = 1000;
const EVENT_LOGGER = /(?:^|[./])events$/;

/** What the words alone say. Whether a `part` such as a Secret is the resource depends on its kind. */
type Reading = LogMeaning | { part: string };

function readable(text: string): string {
  const isLong = text.length > 2 * READ_LENGTH;
  const read = isLong ? `${text.slice(0, READ_LENGTH)} ${text.slice(-READ_LENGTH)}` : text;
  return read.toLowerCase();
}

function readFailure(text: string, level: LogLevel): Reading {
  if (wording.STOPPED.test(text)) return 'stalled';
  if (wording.LIST_OR_LEASE_FAILURE.test(text)) {
    return wording.REFUSAL.test(text) ? 'stalled' : 'retry';
  }
  if (wording.RACE.test(text)) return 'retry';
  if (wording.WAIT.test(text) && !wording.REFUSAL.test(text)) return 'retry';
  if (level === 'info' && wording.PASSED_OVER.test(text)) return 'retry';
  return level !== 'error' && wording.TOLERATED.test(text) ? 'retry' : 'error';
}

function readSuccess(text: string): Reading | undefined {
  if (wording.SUCCESS.test(text)) return 'success';
  const match = wording.SUCCESS_OF.exec(text);
  if (!match) return undefined;
  const part = wording.PART.exec(match.slice(1).join(''))?.[0];
  return part === undefined ? 'success' : { part: squashed(part) };
}

function readStatement(text: string): Reading {
  if (wording.SUSPENDED.test(text) && !wording.NOT_SUSPENDED.test(text)) return 'suspended';
  const success = readSuccess(text);
  if (success && !wording.QUALIFIED.test(text)) return success;
  return wording.BYSTANDER.test(text) ? 'other' : 'work';
}

/** The lower the level, the more plainly the words must say it. */
function saysFailure(text: string, level: LogLevel): boolean {
  if (level === 'debug') return false;
  if (level === 'error' || wording.STOPPED.test(text)) return true;
  const pattern = level === 'warning' ? wording.MENTIONS_FAILURE : wording.ANNOUNCES_FAILURE;
  return pattern.test(text) && pattern.test(text.replace(wording.NO_FAILURE, ''));
}

type Reader = (text: string) => Reading;

function readersAt(level: LogLevel): { plain: Reader; withError: Reader } {
  const reader = (hasError: boolean): Reader =>
    remembering((written) => {
      const text = readable(written);
      if (wording.EVENT_ECHO.test(text)) return 'echo';
      if (wording.MACHINERY.test(text)) return 'other';
      return hasError || saysFailure(text, level) ? readFailure(text, level) : readStatement(text);
    });
  return { plain: reader(false), withError: reader(true) };
}

const READERS = {
  debug: readersAt('debug'),
  info: readersAt('info'),
  warning: readersAt('warning'),
  error: readersAt('error'),
};

/** "Reconciled secret" is the whole job of an ExternalSecret's controller, and one step of others'. */
function isWholeJob(part: string, record: LogRecord): boolean {
  const kind = asText(record.fields.controllerKind ?? record.fields.kind);
  const words = kind ? [squashed(kind)] : controllerWords(record);
  return words.some((word) => word.endsWith(part));
}

function meaningByPhrases(text: string, phrases: KindProfile['phrases']): LogMeaning | undefined {
  if (!phrases) return undefined;
  const lower = readable(text);
  const says = (list?: string[]): boolean =>
    list?.some((phrase) => lower.includes(phrase.toLowerCase())) ?? false;
  if (says(phrases.ignore)) return 'other';
  if (says(phrases.suspended)) return 'suspended';
  return says(phrases.success) ? 'success' : undefined;
}

/** A policy that turns something down is working. */
function isVerdictOnOthers({ level, fields }: LogRecord, text: string): boolean {
  const judge = fields.policy ?? fields.rule ?? fields.constraint;
  return level !== 'error' && judge !== undefined && wording.VERDICT_ON_OTHERS.test(readable(text));
}

export function meaningOf(record: LogRecord, phrases?: KindProfile['phrases']): LogMeaning {
  const { message, error, logger, fields } = record;
  if (fields.reason !== undefined && logger && EVENT_LOGGER.test(logger)) return 'echo';
  const text = error === undefined ? message : `${message}: ${error}`;
  const readers = READERS[record.level];
  const reading = error === undefined ? readers.plain(text) : readers.withError(text);
  if (reading === 'echo') return reading;
  const phrased = meaningByPhrases(text, phrases);
  if (phrased) return phrased;
  if (reading === 'error' && isVerdictOnOthers(record, text)) return 'other';
  if (typeof reading === 'string') return reading;
  return isWholeJob(reading.part, record) ? 'success' : 'work';
}

export { refusalIn };

const FINAL = /terminal error|giving up|out of the queue/i;

export function classify(record: LogRecord, phrases?: KindProfile['phrases']): Classification {
  const text = `${record.message}: ${record.error ?? ''}`;
  const meaning = meaningOf(record, phrases);
  const isFinal = meaning === 'error' && FINAL.test(text);
  if (record.message === 'problem running manager')
    return { meaning: 'fatal', basis: 'declared', isFinal };
  if (meaning === 'error' && refusalIn(text)?.subresource === 'status') {
    return { meaning: 'status-refused', basis: 'declared', isFinal };
  }
  const isDeclared =
    record.level === 'error' ||
    record.error !== undefined ||
    meaning === 'stalled' ||
    meaningByPhrases(text, phrases) !== undefined;
  return { meaning, basis: isDeclared ? 'declared' : 'guessed', isFinal };
}
