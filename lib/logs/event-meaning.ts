import { splitWords } from '@/lib/model/words';
import type { Echo } from './echo';
import { classify } from './meaning';
import type { Phrases } from './meaning';
import type { Classification } from './record';
import { MENTIONS_FAILURE } from './wording';

/** Reports on the resource, or by it on others, as opposed to warnings about its own working. */
const REPORT = /violation|audit|complian|deprecat|vulnerab|drift|dryrun|^warning/i;
const ADVICE =
  /\b(?:consider|recommended|insecure|expir(?:e|es|ing)|newer? version|eol|end of life|will be removed|highly available|unknown field|ignored|paused|suspended)\b/;
const SUCCESS_REASON =
  /(?<!un)succe|(?<!not|un)(?:ready|synced|completed?|reconciled|available|healthy)$/i;
const FAILURE_REASON = /^Failed(?!Over)|(?<!No)(?:Failed|Failure|Error)$/;
const STEP_REASON =
  /wait|pending|start|request|submit|schedul|finaliz|delet|^SuccessfulCreate(?:$|Pod|Service|Job)/i;

/** A warning that advises or reminds, and tells of nothing that went wrong. */
function isAdvice({ reason, message }: Echo): boolean {
  const words = `${splitWords(reason).join(' ')} ${message.toLowerCase()}`;
  return ADVICE.test(words) && !MENTIONS_FAILURE.test(words) && !/not found|missing/.test(words);
}

/**
 * What an Event about a resource of that kind says, in the terms of a log. Its type stands for the
 * level, so a Warning is a declared failure. A Normal event is one only if its reason and message agree.
 */
export function classifyEvent(event: Echo, kind: string, phrases?: Phrases): Classification {
  const { isWarning, reason, message } = event;
  const read = (text: string): Classification => {
    const level = isWarning ? 'error' : 'debug';
    return classify({ level, message: text, fields: { kind }, raw: text }, phrases);
  };
  const guessed = { basis: 'guessed', isFinal: false } as const;
  const whole = read(reason ? `${reason}: ${message}` : message);

  if (isWarning) {
    const isReport = REPORT.test(reason) && !/fail|error/i.test(reason);
    if (isReport || (whole.meaning === 'error' && isAdvice(event))) {
      return { meaning: 'other', ...guessed };
    }
    // An Event is about one resource, and says nothing of its controller's other work.
    return whole.meaning === 'stalled' ? { ...whole, meaning: 'error' } : whole;
  }
  if (whole.basis === 'declared' || whole.meaning === 'suspended') return whole;
  if (whole.meaning === 'other') return whole;
  if (FAILURE_REASON.test(reason) && MENTIONS_FAILURE.test(message.toLowerCase())) {
    const asWarning = classifyEvent({ ...event, isWarning: true }, kind, phrases);
    if (asWarning.meaning === 'error') return { ...asWarning, basis: 'guessed' };
  }
  const isSuccess = SUCCESS_REASON.test(reason) || read(message).meaning === 'success';
  return { meaning: isSuccess && !STEP_REASON.test(reason) ? 'success' : 'work', ...guessed };
}
