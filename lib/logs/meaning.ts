/**
 * What a log record means. The order of precedence is: an Event written to the log, the profile's
 * phrases, the end of the process, the libraries' own sentences, a failure, and last the wording of an
 * ordinary line. A level, an error key or a library's sentence makes a reading declared. Words alone
 * make it guessed.
 */
import { asText } from '@/lib/model/json';
import type { Basis } from '@/lib/model/verdict';
import type { KindProfile } from '@/lib/profiles/schema';
import * as conventions from './conventions';
import { causeOf, textOf } from './record';
import type { Classification, LogMeaning, LogRecord } from './record';
import { refusalIn } from './refusal';
import { controllerNameOf, squashed } from './subjects/kind-words';
import * as wording from './wording';

export type Phrases = KindProfile['phrases'];

/** What a line means shows in its start, and the root cause of an error in its end. */
const READ_LENGTH = 1000;
const EVENT_LOGGER = /(?:^|[./])events$/;
/** A name such as "deleted-items" must not be read as wording. */
const NAME = /(?<=^|[ "'[(])[\w.]+[/-](?!to-date|sync\b|reconcil)[\w./-]+/g;

function reading(meaning: LogMeaning, basis: Basis, isFinal = false): Classification {
  return { meaning, basis, isFinal };
}

function shortened(text: string): string {
  const isLong = text.length > 2 * READ_LENGTH;
  return isLong ? `${text.slice(0, READ_LENGTH)} ${text.slice(-READ_LENGTH)}` : text;
}

/** What follows a brace is a dump of some object, and not the controller's own words. */
function sentenceIn(text: string): string {
  return text.split('{', 1)[0] ?? '';
}

function byPhrases(text: string, phrases: NonNullable<Phrases>): LogMeaning | undefined {
  const says = (list: string[] = []): boolean =>
    list.some((phrase) => text.includes(phrase.toLowerCase()));
  if (says(phrases.ignore)) return 'other';
  if (says(phrases.suspended)) return 'suspended';
  return says(phrases.success) ? 'success' : undefined;
}

/** The lower the level, the more plainly the words must say that something failed. */
function basisOfFailure(record: LogRecord, text: string): Basis | undefined {
  const { level, error } = record;
  if (level === 'error' || error !== undefined) return 'declared';
  if (level === 'debug') return undefined;
  if (conventions.NO_MORE_RETRIES.test(text)) return 'declared';
  if (level === 'warning' && conventions.PASS_FAILED.test(text)) return 'declared';
  const pattern = level === 'warning' ? wording.MENTIONS_FAILURE : wording.OPENS_WITH_FAILURE;
  const sentence = sentenceIn(text);
  const reason = causeOf(record)?.toLowerCase() ?? '';
  return pattern.test(sentence) || pattern.test(reason) || wording.GIVES_UP.test(sentence)
    ? 'guessed'
    : undefined;
}

function isStatusRefused(record: LogRecord): boolean {
  const refusal = refusalIn(shortened(textOf(record)));
  return refusal?.subresource === 'status' && ['update', 'patch'].includes(refusal.verb);
}

/** A policy that turns another object down is working. */
function isVerdictOnOthers({ fields }: LogRecord, text: string): boolean {
  const judge = fields.policy ?? fields.rule ?? fields.constraint;
  return judge !== undefined && /violat|complian|admission|validation/.test(text);
}

function readFailure(record: LogRecord, text: string, basis: Basis): Classification {
  const isRefused = wording.IS_REFUSED.test(text);
  if (conventions.LIST_OR_LEASE_FAILURE.test(text)) {
    return reading(isRefused || conventions.UNSERVED.test(text) ? 'stalled' : 'retry', 'declared');
  }
  const isFinal = [conventions.NO_MORE_RETRIES, wording.GIVES_UP, wording.STOPS_TRYING].some(
    (pattern) => pattern.test(text),
  );
  if (isRefused && isStatusRefused(record)) return reading('status-refused', 'declared', isFinal);
  if (conventions.CONFLICT.test(text)) return reading('retry', 'declared');
  if (isFinal) return reading('error', basis, true);
  if (conventions.TRANSIENT.test(text)) return reading('retry', 'declared');
  if (!isRefused && wording.WAITS.test(text)) return reading('retry', 'guessed');
  if (record.level === 'error') {
    // Kubebuilder's main function logs under this name, and nearly always exits after an error.
    return record.logger === 'setup' ? reading('fatal', 'guessed') : reading('error', basis);
  }
  if (isVerdictOnOthers(record, text)) return reading('other', 'guessed');
  return wording.TOLERATES.test(text) ? reading('work', 'guessed') : reading('error', basis);
}

/** "Reconciled secret" is the whole job of an ExternalSecret's controller, and one step of others'. */
function isWholeJob(record: LogRecord, words: string): boolean {
  if (wording.STEP.test(words)) return false;
  const part = wording.PART.exec(words)?.[0];
  if (part === undefined) return true;
  const kind = asText(record.fields.controllerKind ?? record.fields.kind);
  return squashed(kind ?? controllerNameOf(record) ?? '').endsWith(squashed(part));
}

function readStatement(record: LogRecord, text: string): LogMeaning {
  const sentence = sentenceIn(text);
  const isSuspension = wording.SUSPENDS.test(sentence);
  if (isSuspension || wording.SUCCEEDS.test(sentence)) {
    const words = sentence.replace(NAME, '');
    if (wording.HEDGES.test(words.replace(/not (?:be )?reconcil/, ''))) return 'work';
    // "The job is suspended" speaks of something that the resource made.
    if (isSuspension) return /\b(?:job|deployment|pod) +is /.test(words) ? 'work' : 'suspended';
    if (isWholeJob(record, words)) return 'success';
  }
  return wording.STANDS_BY.test(sentence) ? 'other' : 'work';
}

export function classify(record: LogRecord, phrases?: Phrases): Classification {
  const { level, logger = '', fields } = record;
  const text = shortened(textOf(record)).toLowerCase();
  const isRecorded = fields.reason !== undefined && EVENT_LOGGER.test(logger);
  if (isRecorded || conventions.EVENT_ECHO.test(text)) return reading('echo', 'declared');

  const phrased = phrases && byPhrases(text, phrases);
  if (phrased) return reading(phrased, 'declared');
  if (record.isFatal || conventions.EXITS.test(text)) return reading('fatal', 'declared');
  if (conventions.MACHINERY.test(text)) return reading('other', 'declared');
  if (level !== 'debug' && conventions.CANNOT_RUN.test(text)) return reading('stalled', 'declared');

  const basis = basisOfFailure(record, text);
  return basis ? readFailure(record, text, basis) : reading(readStatement(record, text), 'guessed');
}
