/**
 * The last resort of reading a status: what the English words in a phase, a reason or a condition's
 * type suggest. The reading leans one way on purpose. One word of failure is enough for a failure,
 * whereas a text is only good if nothing in it says otherwise.
 */
import { memoised, splitWords, wordSet } from '@/lib/model/words';

/** Where a text has several meanings, the earliest here wins. */
const MEANINGS = [
  /** An outright error. */
  'failed',
  'paused',
  /** Waiting as designed, for a person, a schedule or a first consumer. */
  'waiting',
  'busy',
  /** Switched off on purpose. */
  'off',
  /** Something is absent or amiss. This is also said in passing, on the way to ready. */
  'lacking',
  'unready',
  'done',
  'good',
] as const;
export type Meaning = (typeof MEANINGS)[number];

/** A phrase of two or three words is written as one. */
const WORDS: Record<Meaning, string> = {
  failed: `
    fail fails failed failing failure err error errored erred exception fatal panic fault faulted
    faulty broken degraded stalled stuck unhealthy invalid rejected denied refused forbidden
    unauthorized unauthenticated crash crashed crashing backoff oom aborted timeout timedout
    exceeded expired lost dead unreachable unable cannot couldnot conflict conflicted conflicting
    irreconcilable unrecoverable terminal corrupt corrupted bad misconfigured misconfiguration
    malformed unsupported incompatible unsuccessful noncompliant violation violated red critical
    revoked evicted rolledback rollbackcomplete rollbacksucceeded inaccessible impaired problem
    exhausted unsatisfiable illegal abnormal outofmemory unusable outage killed declined
    unresponsive nosuch splitbrain noquorum`,
  paused: 'paused suspended unmanaged halted frozen onhold',
  waiting: `
    firstconsumer approval approve unapproved inconclusive confirmation maintenancewindow
    forschedule cronjobscheduled formanual useraction userinput`,
  busy: `
    pending progressing progress waiting wait awaiting init uninitialized queued enqueued new
    requested submitted notyet notstarted being incomplete notcomplete notcompleted notfinished
    building rolling settingup backingup shuttingdown failingover switchover inflight ongoing
    retrying draining stopping pausing deleting terminating rebalancing remediating scaling
    dependencynotready dependenciesnotready`,
  off: `
    stopped disabled hibernated hibernating hibernation poweroff poweredoff shutdown shutoff
    inactive ignored overridden superseded sleeping scaledtozero scaleddown uninstalled`,
  lacking: `
    missing absent insufficient unschedulable mismatch offline down warning warn blocked canceled
    cancelled duplicate orphaned inconsistent incorrect wrong pressure gone alreadyexists fallback
    throttled overloaded interrupted attention issues`,
  unready: 'partial partially yellow outdated outofsync stale',
  done: 'succeed succeeded success successful successfully complete completed finished done passed restored withwarnings',
  good: `
    ready available healthy running active ok okay green up online bound established insync
    uptodate accepted admitted programmed valid stable enabled compliant approved operational
    normal live alive exists present found satisfied matched enforced reachable idle standby
    released allowed latest provided protected built failedover errorfree faulttolerant
    serving working listening watching streaming replicating monitoring succeeding passing
    leading following polling mirroring enforcing`,
};

/** Work that a controller does. "Installing" is on its way, and "Installed" has arrived. */
const VERBS = `
  allocate apply attach clone configure connect create deploy download generate import initialise
  initialize install issue join launch migrate process promote provision publish pull reconcile
  recover register renew resize resolve restore schedule start sync synchronize update upgrade
  upload validate verify`;

/** Names of things, which say nothing although a word in them would. */
const TERMS = wordSet('failuredomain faultdomain deadletter errorpage failurepolicy failover');

const NEGATIONS = wordSet('no not non without never');
/** Not being one of these is a normal stage. Not being anything else that is good is a lack. */
const STAGES = wordSet('ready available running synced insync uptodate initialized scheduled');
/** These take back the good that a text says: `ReadinessUnknown`, `RunningButDetached`. */
const HEDGES = wordSet('unknown but');

const LONGEST_PHRASE = 3;
/** Only the start of a sentence is about its subject. The rest is often quoted from elsewhere. */
const LENGTH_READ = 120;

const VOCABULARY = new Map<string, Meaning>();
for (const verb of wordSet(VERBS)) {
  const stem = verb.replace(/e$/, '');
  VOCABULARY.set(`${stem}ing`, 'busy').set(`${stem.replace(/(?<!o)y$/, 'i')}ed`, 'good');
}
for (const meaning of MEANINGS) {
  for (const word of wordSet(WORDS[meaning])) VOCABULARY.set(word, meaning);
}

export const isWell = (meaning?: Meaning): boolean => meaning === 'good' || meaning === 'done';
const isAmiss = (meaning?: Meaning): boolean => meaning === 'failed' || meaning === 'lacking';
const singular = (word: string): string => word.replace(/s$/, '');

const oppositeOfGood = (word: string): Meaning =>
  STAGES.has(word) || VOCABULARY.get(word) === 'done' ? 'unready' : 'lacking';

/** Also reads plurals, and words that are made with a prefix: "unbound", "redeploying". */
function meaningOfWord(word: string): Meaning | undefined {
  const listed = VOCABULARY.get(word);
  if (listed) return listed;
  const ofOne = VOCABULARY.get(singular(word));
  if (isAmiss(ofOne)) return ofOne;
  const [, prefix, rest = ''] = /^(re|un|dis|non|de)(.{5,})$/.exec(word) ?? [];
  const ofRest = VOCABULARY.get(rest);
  if (ofRest === 'busy' || prefix === 're') return ofRest;
  return isWell(ofRest) && prefix !== 'de' ? oppositeOfGood(rest) : undefined;
}

function phrasesIn(words: string[]): string[] {
  const phrases: string[] = [];
  for (let start = 0; start < words.length;) {
    let length = Math.min(LONGEST_PHRASE, words.length - start);
    const phrase = (): string => words.slice(start, start + length).join('');
    while (length > 1 && !VOCABULARY.has(phrase()) && !TERMS.has(singular(phrase()))) length--;
    phrases.push(phrase());
    start += length;
  }
  return phrases;
}

/**
 * A negation clears a failure only where it stands directly before it, as in `NoErrors`. Further
 * off it may be about something else, as in `NoQuorumDegraded` and `NoCredentialsError`. Only a
 * failure that can be counted, as in `NoSyncErrors` or `NoPortConflict`, is then left unread.
 */
function negated(meaning: Meaning, phrase: string, isAdjacent: boolean): Meaning | undefined {
  if (isWell(meaning)) return oppositeOfGood(phrase);
  if (!isAmiss(meaning)) return undefined;
  if (isAdjacent) return 'good';
  return /(s|conflict|problem|violation)$/.test(phrase) ? undefined : meaning;
}

function meaningsIn(clause: string): Meaning[] {
  const meanings: (Meaning | undefined)[] = [];
  const phrases = phrasesIn(splitWords(clause));
  let negation: number | undefined;
  let wasCleared = false;
  for (const [index, phrase] of phrases.entries()) {
    const meaning = meaningOfWord(phrase);
    if (NEGATIONS.has(phrase)) negation = index;
    if (!meaning) continue;
    const isAdjacent = negation === index - 1;
    const said = negation === undefined ? meaning : negated(meaning, phrase, isAdjacent);
    // The "found" of "no errors found" and "errors found" adds nothing.
    if (!(wasCleared && phrase === 'found')) meanings.push(said);
    wasCleared = isAmiss(meaning);
    negation = undefined;
  }
  // "Not permitted", "does not exist": a negated word that we do not know.
  if (negation !== undefined && phrases[negation] === 'not') meanings.push('lacking');
  const isHedged = phrases.some((phrase) => HEDGES.has(phrase));
  return meanings.filter((one) => one !== undefined).filter((one) => !isHedged || !isWell(one));
}

/** A tally that is at zero reports nothing: "Failed: 0", "0 errors". */
const ZERO_TALLY = /\b[a-z]+(?:[:=] ?| )0(?=$|[,;)])|(?<![\w./:-])0 [a-z]+/gi;

/** A time limit that is stated has not been reached: "with a timeout of 5m". */
const TIME_LIMIT = /\bwith (?:an? )?timeout(?: of |[:= ] ?)\d\w*|\(timeout[:= ] ?\d\w*\)/gi;

const meaningOfText = memoised((text): Meaning | undefined => {
  const clauses = text
    .replace(ZERO_TALLY, '')
    .replace(TIME_LIMIT, '')
    .split(/[:;,.] /);
  const meanings = clauses.flatMap(meaningsIn);
  const strongest = MEANINGS.find((meaning) => meanings.includes(meaning));
  if (strongest !== 'busy' || /^(a?wait|pending)/i.test(text)) return strongest;
  // In "ScalingCompleted" and "NewReplicaSetAvailable" the work is over.
  const last = meanings.at(-1);
  return last === 'done' || (last === 'good' && /^new/i.test(text)) ? last : strongest;
});

/** Reads a name or a sentence by its words. */
export function meaningOf(text: string | undefined): Meaning | undefined {
  return text === undefined ? undefined : meaningOfText(text.slice(0, LENGTH_READ));
}

const NAMES_WORK = /^(\w{2,}ing|bootstrap|setup|install|update|upgrade|restart|scale)$/;

/** Reads a phase or a reason, where a word that we do not know may still name work going on. */
export function meaningOfStage(text: string | undefined): Meaning | undefined {
  const meaning = meaningOf(text);
  const [first = '', second, third] = splitWords(text?.slice(0, LENGTH_READ) ?? '');
  // A second word that we do not know may take back the first, as in `ONLINE_UNCERTAIN`.
  const isQualified =
    second && !third && meaningOf(first) === 'good' && !meaningOf(second.replace(/ly$/, ''));
  if (meaning === 'good' && isQualified) return undefined;
  return meaning ?? (NAMES_WORK.test(first) ? 'busy' : undefined);
}

const NAMES_FAILURE =
  /^(failed |invalid |error \w+ing\b)|(^| )(failed|failure|errors?|exception|invalid|degraded|unhealthy)$/;
const PUT_BEHIND = /\b(recover\w*|resolved|cleared|ignor\w+|tolerat\w+|after|from|on)\b/;

/** Whether a text speaks of a failure, and not of one that has been put behind. */
function mentionsFailure(text: string): boolean {
  return meaningOf(text) === 'failed' && !PUT_BEHIND.test(splitWords(text).join(' '));
}

/** Whether a reason names a failure so plainly that it counts even beside a True. */
export const namesFailure = (reason = ''): boolean =>
  mentionsFailure(reason) && NAMES_FAILURE.test(splitWords(reason).join(' '));

const ERROR_OPENING = /^(error\b|failed (to|with)|unable to|cannot |could not )/i;
/** A few words, which are all that there is or are followed by a colon and the cause. */
const HEADLINE = /^(\S+ ){0,2}\S+?(?=: |$)/;

/** Whether a message is the text of an error, as opposed to prose that mentions one. */
export function isErrorText(message = ''): boolean {
  const headline = HEADLINE.exec(message.slice(0, LENGTH_READ))?.[0];
  if (headline && meaningOf(message) === 'failed' && mentionsFailure(headline)) return true;
  return ERROR_OPENING.test(message);
}
