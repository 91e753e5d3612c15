import type { ObjectKey } from '@/lib/model/kube';
import type { Search } from './by-keys';
import { isKindWord, kindSign, standsFor } from './kind-words';
import type { Kinds } from './kind-words';
import { FILLER_WORDS, kindPhrasesIn, mentionsIn, namespaceIn, withoutGroup } from './mentions';
import type { LeadIn, Mention } from './mentions';
import { isOtherController, isOwnController, oneOf } from './namesakes';
import type { Named } from './namesakes';

/** Words that follow a kind in ordinary sentences, and that resources are often called too. */
const COMMON_WORDS = new Set(
  (
    'default main cluster events event config configuration instance status spec resource resources ' +
    'object controller operator version name type state ready update backup restore metrics ' +
    'service server node nodes pod pods secret secrets api system global local primary replica ' +
    'test data storage network ingress monitoring logs user users admin worker workers master ' +
    'health policy template image source target certificate credentials all new for is in to a'
  ).split(' '),
);

/** A name that is unlikely to be anything else. */
const DISTINCTIVE = /^(?=.{6})(?=.*[a-z]).*[-\d]/;

/** "reconciling storage cluster in namespace X" names the one that is called after its namespace. */
function isNamedByItsNamespace({ words }: LeadIn, key: ObjectKey, kinds: Kinds): boolean {
  if (key.name !== key.namespace || words.slice(-2).join(' ') !== 'in namespace') return false;
  return kindSign(kindPhrasesIn(words.slice(0, -2)), key.kind, kinds) === 'exact';
}

function fits(
  mention: Mention<Named>,
  key: ObjectKey,
  { record, keys, directory }: Search<Named>,
): boolean {
  const { qualifiers, before, after } = mention;
  if (isNamedByItsNamespace(before, key, directory)) return true;
  const hasNamespace = qualifiers.at(-1) === key.namespace;
  const kindInPath = qualifiers.at(hasNamespace ? -2 : -1);
  const hasKindInPath = kindInPath !== undefined;
  const phrases = hasKindInPath ? kindPhrasesIn([withoutGroup(kindInPath)]) : before.kindPhrases;
  const sign = kindSign(phrases, key.kind, directory);
  if (sign === 'other' || (sign === 'none' && hasKindInPath)) return false;

  const labelled = sign !== 'none' || standsFor(after, key.kind, directory);
  if (!labelled && isKindWord(after, directory)) return false;
  if (!labelled && isOtherController(record, key.kind, directory)) return false;
  if (hasNamespace) return true;
  const namespace = namespaceIn(record.message) ?? keys.namespace;
  if (namespace && key.namespace !== '' && key.namespace !== namespace) return false;

  const isMarked = mention.quoted || hasKindInPath;
  if (COMMON_WORDS.has(key.name)) return labelled && (isMarked || isLabelledAsCode(before, key));
  if (labelled) return true;
  // With no word for its kind, a name that is also a namespace's or the program's proves nothing.
  if (key.name === key.namespace || key.name === record.logger) return false;
  if (FILLER_WORDS.has(before.words.at(-1) ?? '')) return true;
  return DISTINCTIVE.test(key.name) || (isMarked && isOwnController(record, key.kind, directory));
}

/** "Kafka main should be updated", but not "Kafka cluster is rolling". */
function isLabelledAsCode({ label }: LeadIn, { kind, name }: ObjectKey): boolean {
  return label === kind && (name === 'main' || name === 'default');
}

function subjectIn<Subject extends Named>(
  text: string,
  search: Search<Subject>,
): Subject | undefined {
  const { record, directory } = search;
  const found: { subject: Subject; isPlace: boolean }[] = [];
  for (const mention of mentionsIn(text, directory)) {
    const namesakes = mention.namesakes.filter(({ key }) => fits(mention, key, search));
    const subject = oneOf(namesakes, record, directory);
    if (subject) found.push({ subject, isPlace: mention.before.tellsPlace });
  }
  if (found.length <= 1) return found[0]?.subject;
  // In "created namespace [a] in [b] pool", b is only where it happened.
  const actedOn = found.filter(({ isPlace }) => !isPlace);
  const own = actedOn.find(({ subject }) => isOwnController(record, subject.key.kind, directory));
  return (own ?? actedOn[0] ?? found[0])?.subject;
}

export function subjectByText<Subject extends Named>(search: Search<Subject>): Subject | undefined {
  const { message, error } = search.record;
  return subjectIn(message, search) ?? (error === undefined ? undefined : subjectIn(error, search));
}
