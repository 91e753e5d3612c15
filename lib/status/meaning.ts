import { memoised, splitWords, wordSet } from '@/lib/model/words';
import { isKnownPhrase, meaningOfWord } from './vocabulary';
import type { Meaning } from './vocabulary';

const NEGATIONS = wordSet('no not non without never');
const READINESS = wordSet('ready available running synced insync uptodate initialized scheduled');
const LONGEST_PHRASE = 3;
/** Only the start of a sentence is about its subject. The rest is often quoted from elsewhere. */
const LENGTH_READ = 120;

/** The meaning that wins where a text has several. */
const PRECEDENCE: Meaning[] = [
  'failed',
  'paused',
  'waiting',
  'deleting',
  'busy',
  'off',
  'lacking',
  'unready',
  'done',
  'good',
];

function negated(meaning: Meaning, phrase: string): Meaning | undefined {
  if (meaning === 'done' || READINESS.has(phrase)) return 'unready';
  if (meaning === 'good') return 'lacking';
  return meaning === 'failed' || meaning === 'lacking' ? 'good' : undefined;
}

function phraseAt(words: string[], start: number): string[] {
  for (let length = LONGEST_PHRASE; length > 1; length--) {
    const phrase = words.slice(start, start + length);
    if (isKnownPhrase(phrase.join(''))) return phrase;
  }
  return words.slice(start, start + 1);
}

function meaningsIn(words: string[]): Meaning[] {
  const meanings: (Meaning | undefined)[] = [];
  let negating = false;
  for (let index = 0; index < words.length;) {
    const phraseWords = phraseAt(words, index);
    index += phraseWords.length;
    const phrase = phraseWords.join('');
    const meaning = meaningOfWord(phrase);
    if (meaning) meanings.push(negating ? negated(meaning, phrase) : meaning);
    negating = meaning ? false : negating || NEGATIONS.has(phrase);
  }
  // "Not allowed", "does not exist": a negated word that we do not know.
  if (negating && words.includes('not')) meanings.push('lacking');
  return meanings.filter((meaning) => meaning !== undefined);
}

/** A tally that is at zero reports nothing: "Failed: 0", "0 errors". */
const ZERO_TALLY = /\b[a-z]+(?:[:=] ?| )0(?=$|[,;)])|(?<![\w./:-])0 [a-z]+/gi;

const meaningOfText = memoised((text): Meaning | undefined => {
  const words = splitWords(text.replace(ZERO_TALLY, ''));
  const meanings = meaningsIn(words);
  const strongest = PRECEDENCE.find((meaning) => meanings.includes(meaning));
  if (strongest !== 'busy' || /^(a?wait|pending)/.test(words[0] ?? '')) return strongest;
  // In "ScalingCompleted" and "NewReplicaSetAvailable" the work is over.
  const last = meanings.at(-1);
  const isOver = last === 'done' || (last === 'good' && words[0] === 'new');
  return isOver ? last : strongest;
});

/** Reads a phase, a reason or a sentence by its words. */
export function meaningOf(text: string | undefined): Meaning | undefined {
  return text === undefined ? undefined : meaningOfText(text.slice(0, LENGTH_READ));
}

const BLUNT_FAILURE =
  /^(failed |invalid |error \w+ing\b)|(^| )(failed|failure|error|invalid|degraded)$/;
const PUT_BEHIND = /\b(recover\w*|resolved|cleared|ignor\w+|tolerat\w+|after|from|on)\b/;

/** Whether a reason names a failure so plainly that it counts beside a True. */
export function isBluntFailure(reason: string | undefined): boolean {
  if (reason === undefined || meaningOf(reason) !== 'failed') return false;
  const words = splitWords(reason).join(' ');
  return BLUNT_FAILURE.test(words) && !PUT_BEHIND.test(words);
}

const OPENS_WITH_FAILURE = /^(error\b|failed (to|with)|unable to|cannot |could not )/i;

/** Whether a sentence is an error's text. */
export const opensWithFailure = (text: string): boolean => OPENS_WITH_FAILURE.test(text);

const BROKEN =
  /^(fail|failed|error|degraded|faulted|unhealthy|unreachable|disconnected|offline|down)$/i;

/** Whether a value is one word that means trouble under any key. */
export const saysBroken = (value: string): boolean => BROKEN.test(value);
