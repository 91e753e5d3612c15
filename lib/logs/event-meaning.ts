import { splitWords } from '@/lib/model/words';
import type { KindProfile } from '@/lib/profiles/schema';
import type { Echo } from './echo';
import { meaningOf } from './meaning';
import type { Classification, LogMeaning } from './record';
import { MENTIONS_FAILURE, PART, PREPARED } from './wording';

/** Reports on the resource, or by it on others, as opposed to warnings about its own working. */
const REPORT =
  /violation|audit|complian|deprecat|vulnerab|drift(ed|detected|corrected)|dryrun|^warning/i;
const SUCCESS_REASON =
  /(?<!un)succe|(?<!not|un)(ready|synced|completed?|reconciled|available|healthy)$/i;
const SUCCESS_MESSAGE = /\b(successfully|succeeded)\b/;
const STEP_REASON =
  /wait|pending|start|request|submit|schedul|finalizer|delet|^SuccessfulCreate($|Pod|Service|Job)/i;

const ADVICE =
  /\b(consider|recommended|insecure|will expire|expires (in|on)|expiring soon|newer version|new version is available|eol|end of life|will be removed in|not highly available|unknown field|is ignored|(is|reconciliation) (paused|suspended))\b/;

/** A warning that advises or reminds, and tells of nothing that went wrong. */
function isAdvice({ reason, message }: Echo): boolean {
  const words = `${splitWords(reason).join(' ')} ${message.toLowerCase()}`;
  return ADVICE.test(words) && !MENTIONS_FAILURE.test(words) && !/not found|missing/.test(words);
}

function saysSuccess({ reason, message }: Echo): boolean {
  const words = message.toLowerCase();
  const isOfWhole = SUCCESS_MESSAGE.test(words) && !PART.test(words) && !PREPARED.test(words);
  return isOfWhole || SUCCESS_REASON.test(reason);
}

/** What an Event about a resource of that kind says, in the terms of a log. */
function meaningOfEvent(event: Echo, kind: string, phrases: KindProfile['phrases']): LogMeaning {
  const { isWarning, reason, message } = event;
  const read = (text: string): LogMeaning => {
    const level = isWarning ? 'error' : 'info';
    return meaningOf({ level, message: text, fields: { kind }, raw: text }, phrases);
  };
  const meaning = read(reason ? `${reason}: ${message}` : message);
  if (isWarning) {
    if (REPORT.test(reason) || (meaning === 'error' && isAdvice(event))) return 'other';
    return meaning === 'stalled' ? 'error' : meaning;
  }
  if (meaning !== 'work' && meaning !== 'error') return meaning;
  const isSuccess = saysSuccess(event) || read(message) === 'success';
  return isSuccess && !STEP_REASON.test(reason) ? 'success' : 'work';
}

export function classifyEvent(
  event: Echo,
  kind: string,
  phrases?: KindProfile['phrases'],
): Classification {
  const meaning = meaningOfEvent(event, kind, phrases);
  return { meaning, basis: event.isWarning ? 'declared' : 'guessed', isFinal: false };
}
