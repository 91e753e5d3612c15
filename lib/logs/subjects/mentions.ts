import { remembering } from '../remembering';
import { lettersAndDigits, squashed } from './kind-words';
import { nextPath } from './paths';
import type { Path } from './paths';

/** The words that lead up to a name. Messages repeat them, whichever name follows. */
export interface LeadIn {
  /** Up to five words, nearest last, squashed. */
  words: string[];
  /** What may be the name's kind, longest first: "objectstoreuser", "storeuser", "user". */
  kindPhrases: string[];
  /** "in [b]", "from pool b": the name is where something happened. */
  tellsPlace: boolean;
  /** The last word as it was written. */
  label: string;
}

/** A word of a message that is some resource's name, with the signs around it. */
export interface Mention<Subject> {
  namesakes: readonly Subject[];
  /** What stood before a slash: a namespace, a kind, or both. */
  qualifiers: string[];
  quoted: boolean;
  before: LeadIn;
  after: string;
}

const READ_LENGTH = 600;
const LEAD_IN_LENGTH = 80;
const FOLLOWING_LENGTH = 40;
/** `Kind.v1.group/name.namespace`, as kube-rs writes it. */
const RUST_REFERENCE = /\b([A-Z]\w*)\.v\d[\w.-]*\/([a-z0-9.-]+)\.([a-z0-9-]+)/g;
const OPENING = new Set('"\'`[(<');
const CLOSING = new Set('"\'`])>\\');
/** Matched backwards from the name. */
const WORDS_BEFORE = /(?<=((?:[A-Za-z][\w./-]* ){0,4}[A-Za-z][\w./-]*)[ :=]{0,3}\\?["'`[(<]?)/y;
const WORD_AFTER = /^\\?["'`\])>]? ([A-Za-z]+)/;
/** A key, or what is reported missing, is not the resource that is being worked on. */
const DISQUALIFIES = /^(?:=|\\?["'`\])>]? (?:was |is )?(?:not found|does not exist))/;

const PLACE_WORDS = new Set(['in', 'from', 'into']);
export const FILLER_WORDS = new Set(['resource', 'object', 'named', 'name', 'cr']);

/** The API server writes a kind as `queues.example.com`. */
export const withoutGroup = (word: string): string => lettersAndDigits(word.split('.')[0] ?? '');

export function kindPhrasesIn(words: string[]): string[] {
  const phrase = FILLER_WORDS.has(words.at(-1) ?? '') ? words.slice(0, -1) : words;
  return phrase.map((_, start) => phrase.slice(start).join(''));
}

const leadInOf = remembering((text): LeadIn => {
  const written = text === '' ? [] : text.split(' ');
  const words = written.map(withoutGroup);
  return {
    words,
    kindPhrases: kindPhrasesIn(words),
    tellsPlace: words.slice(-2).some((word) => PLACE_WORDS.has(word)),
    label: written.at(-1) ?? '',
  };
});

function leadInAt(text: string, start: number): LeadIn {
  const near = text.slice(Math.max(0, start - LEAD_IN_LENGTH), start);
  WORDS_BEFORE.lastIndex = near.length;
  return leadInOf(WORDS_BEFORE.exec(near)?.[1] ?? '');
}

const isCapital = (letter: string): boolean => letter >= 'A' && letter <= 'Z';

type Directory<Subject> = { named(name: string): readonly Subject[] };

function qualifiersOf(text: string, { start, lastPart }: Path): string[] {
  if (lastPart === start) return [];
  const qualifiers = text.slice(start, lastPart - 1);
  return qualifiers.includes('/') ? qualifiers.split('/') : [qualifiers];
}

function mentionAt<Subject>(
  text: string,
  path: Path,
  directory: Directory<Subject>,
): Mention<Subject> | undefined {
  // Custom resources and namespaces have names in lower case, and each look-up costs.
  const isCapitalised = path.lastPart === path.start && isCapital(text.charAt(path.start));
  if (isCapitalised || text[path.start] === '/') return undefined;
  const qualifiers = qualifiersOf(text, path);
  let { end } = path;
  let namesakes = directory.named(text.slice(path.lastPart, end));
  // `namespace/name/part` is about a part of the resource.
  if (namesakes.length === 0 && qualifiers.length === 2) {
    namesakes = directory.named(qualifiers.pop() ?? '');
    end = path.lastPart - 1;
  }
  if (namesakes.length === 0) return undefined;

  const rest = text.slice(end, end + FOLLOWING_LENGTH);
  if (rest && DISQUALIFIES.test(rest)) return undefined;
  const wordAfter = rest && WORD_AFTER.exec(rest)?.[1];
  return {
    namesakes,
    qualifiers,
    quoted: OPENING.has(text.charAt(path.start - 1)) && CLOSING.has(rest.charAt(0)),
    before: leadInAt(text, path.start),
    after: wordAfter ? squashed(wordAfter) : '',
  };
}

export function mentionsIn<Subject>(
  message: string,
  directory: Directory<Subject>,
): Mention<Subject>[] {
  const read = message.slice(0, READ_LENGTH);
  const text = read.includes('.v') ? read.replace(RUST_REFERENCE, '$1/$3/$2') : read;
  const mentions: Mention<Subject>[] = [];
  for (let path = nextPath(text, 0); path; path = nextPath(text, path.end)) {
    const mention = mentionAt(text, path, directory);
    if (mention) mentions.push(mention);
  }
  return mentions;
}

const NAMESPACE_PHRASE =
  /\b(?:in|from|of) (?:the )?(?:namespace|ns):? \\?["'[]?([a-z0-9-]+)|\b[Nn]amespace(?:=|: ?)\\?["']?([a-z0-9-]+)|\bin (?:the )?["']?(?!the |this |same |target )([a-z0-9-]+)["']? namespace/;

export function namespaceIn(message: string): string | undefined {
  const match = NAMESPACE_PHRASE.exec(message.slice(0, READ_LENGTH));
  return match?.[1] ?? match?.[2] ?? match?.[3];
}
