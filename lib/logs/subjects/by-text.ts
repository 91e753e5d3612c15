import type { ObjectKey } from '@/lib/model/kube';
import { wordSet } from '@/lib/model/words';
import type { Attribution } from '../record';
import { isKindWord, isMatch, matchController, matchKind, squashed } from './kind-words';
import { asGuess, namesakesOf, oneOf } from './search';
import type { Named, Search } from './search';

/** A word of a message that is some resource's name, with the signs around it. */
interface Mention {
  /** What stands before a slash: a namespace, a kind, or both. */
  qualifiers: string[];
  isQuoted: boolean;
  /** The words that lead up to it, nearest last, as they were written. */
  before: string[];
  after: string;
  /** The namespace that the message or the keys give apart from the name. */
  namespace?: string;
}

/** `whole` is a mention of a resource's whole key, and `bare` one that leaves some of it out. */
type Fit = 'whole' | 'bare' | undefined;

const READ_LENGTH = 600;
const LEAD_IN_WORDS = 5;
/** A dump of an object, as in `&v1.Service{`, is full of other objects' names. */
const GO_STRUCT = /\.[A-Z]\w*\{/;
/** A word, or several with slashes between them. One that starts with a slash is a URL or a file. */
const WORD = /[\w/](?:[\w./-]*[\w/])?/g;
/** `Kind.v1.group/name.namespace`, as kube-rs writes it. */
const RUST_REFERENCE = /\b([A-Z]\w*)\.v\d[\w.-]*\/([a-z0-9.-]+)\.([a-z0-9-]+)/g;
const NAMESPACE_PHRASE =
  /\b(?:(?:in|from|of) (?:the )?(?:namespace|ns):? |[Nn]amespace(?:=|: ?))\\?["'[]?([a-z0-9-]+)|\bin ["']?(?!the |this )([a-z0-9-]+)["']? namespace/;
/** A key, or what is reported missing, is not the resource that is being worked on. */
const DISQUALIFIES = /^(?:=|\\?["'`\])>]? (?:was |is )?(?:not found|does not exist))/;
const WORD_AFTER = /^\\?["'`\])>]? ([a-z]+)/i;
/** A name that is unlikely to be an ordinary word. */
const DISTINCTIVE = /^(?=.{6})(?=.*[a-z]).*[-\d]/;

/** Resources are often called by these words, which also follow a kind in ordinary sentences. */
const EVERYDAY_NAMES = wordSet('default main cluster instance config status version');
const FILLERS = wordSet('resource object named name cr');
const PREPOSITIONS = wordSet('in on from into');

/** The API server writes a kind as `queues.example.com`. */
const withoutGroup = (word: string): string => squashed(word.split('.', 1)[0] ?? '');

function fitOf(mention: Mention, key: ObjectKey, { record, directory }: Search<Named>): Fit {
  const { qualifiers, isQuoted, before, after, namespace } = mention;
  const hasNamespace = qualifiers.at(-1) === key.namespace;
  const kindInPath = qualifiers.at(hasNamespace ? -2 : -1);
  const words = (kindInPath === undefined ? before : [kindInPath]).map(withoutGroup);
  // "Reconciling storage cluster in namespace a" means the one that is called after its namespace.
  if (key.name === key.namespace && words.slice(-2).join(' ') === 'in namespace') {
    return matchKind(words.slice(0, -2), key.kind, directory) === 'exact' ? 'bare' : undefined;
  }
  const isAnnounced = FILLERS.has(words.at(-1) ?? '');
  const label = matchKind(isAnnounced ? words.slice(0, -1) : words, key.kind, directory);
  if (label === 'other' || (label === 'none' && kindInPath !== undefined)) return undefined;

  const isLabelled = isMatch(label) || isMatch(matchKind([after], key.kind, directory));
  const controller = matchController(record, key.kind, directory);
  if (!isLabelled && (isKindWord(after, directory) || controller === 'other')) return undefined;
  if (hasNamespace) return 'whole';

  const isMarked = isQuoted || kindInPath !== undefined;
  const isDistinctive = DISTINCTIVE.test(key.name);
  const isPlaced = key.namespace === '' || key.namespace === namespace;
  if (label === 'exact' && isPlaced && (isMarked || isDistinctive)) return 'whole';
  if (EVERYDAY_NAMES.has(key.name) || isKindWord(key.name, directory)) {
    return isLabelled && (isMarked || before.at(-1) === key.kind) ? 'bare' : undefined;
  }
  if (isLabelled) return 'bare';
  // With no word for its kind, a name that is also a namespace's or the program's proves nothing.
  if (key.name === key.namespace || key.name === record.logger) return undefined;
  return isAnnounced || isDistinctive || (isMarked && isMatch(controller)) ? 'bare' : undefined;
}

/** The ways to read `name`, `qualifier/name` and `qualifier/qualifier/name`, likeliest first. */
function namesakesAt<Subject extends Named>(
  parts: string[],
  namespace: string | undefined,
  search: Search<Subject>,
): Subject[] {
  const [name = '', qualifier] = parts.toReversed();
  const inside = qualifier === undefined ? [] : namesakesOf(name, qualifier, search);
  return inside.length > 0 ? inside : namesakesOf(name, namespace, search);
}

function subjectIn<Subject extends Named>(
  written: string,
  search: Search<Subject>,
): Attribution<Subject> | undefined {
  const { record, keys, directory } = search;
  const [said = ''] = written.slice(0, READ_LENGTH).split(GO_STRUCT, 1);
  const text = said.replace(RUST_REFERENCE, '$1/$3/$2');
  const phrase = NAMESPACE_PHRASE.exec(text);
  const namespace = phrase?.[1] ?? phrase?.[2] ?? keys.namespace;
  const actedOn: Attribution<Subject>[] = [];
  let place: Attribution<Subject> | undefined;
  const words: string[] = [];

  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    words.push(word);
    const parts = word.split('/');
    if (parts[0] === '' || parts.length > 3) continue;
    let namesakes = namesakesAt(parts, namespace, search);
    // `namespace/name/part` is about a part of the resource.
    if (namesakes.length === 0 && parts.length === 3) {
      parts.pop();
      namesakes = namesakesAt(parts, namespace, search);
    }
    if (namesakes.length === 0) continue;
    const rest = text.slice(start + word.length);
    if (DISQUALIFIES.test(rest)) continue;

    const mention: Mention = {
      qualifiers: parts.slice(0, -1),
      isQuoted: /["'`[(<]/.test(text.charAt(start - 1)) && /^[\\"'`\])>]/.test(rest),
      before: words.slice(-LEAD_IN_WORDS - 1, -1),
      after: WORD_AFTER.exec(rest)?.[1]?.toLowerCase() ?? '',
      namespace,
    };
    const fits = new Map(namesakes.map((one) => [one, fitOf(mention, one.key, search)]));
    const found = oneOf(
      namesakes.filter((one) => fits.get(one)),
      search,
    );
    if (!found) continue;
    // In "created namespace [a] in [b] pool", b is only where it happened.
    if (mention.before.slice(-2).some((one) => PREPOSITIONS.has(one))) place ??= found;
    else actedOn.push(fits.get(found.subject) === 'whole' ? found : { ...found, basis: 'guessed' });
  }
  const isOwn = ({ subject }: Attribution<Subject>): boolean =>
    isMatch(matchController(record, subject.key.kind, directory));
  return actedOn.find(isOwn) ?? actedOn[0] ?? asGuess(place);
}

export function subjectByText<Subject extends Named>(
  search: Search<Subject>,
): Attribution<Subject> | undefined {
  const { message, error } = search.record;
  return subjectIn(message, search) ?? (error === undefined ? undefined : subjectIn(error, search));
}
