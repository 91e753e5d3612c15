import { splitWords } from '@/lib/model/words';
import type { Attribution } from '../record';
import {
  isChildKind,
  isKindWord,
  isMatch,
  matchController,
  matchKind,
  squashed,
} from './kind-words';
import type { KindMatch } from './kind-words';
import { asGuess, namesakesOf, oneOf } from './search';
import type { Named, Search } from './search';
import { namingIn } from './subject-keys';
import type { Naming } from './subject-keys';

type Found<Subject> = Attribution<Subject> | undefined;

/** A name under a key that may be its kind, as in `backup=shop/nightly`. */
interface Labelled<Subject> {
  label: string;
  hasNamespace: boolean;
  namesakes: Subject[];
}

function controllerOf({ key }: Named, { record, directory }: Search<Named>): KindMatch {
  return matchController(record, key.kind, directory);
}

function namesakesIn<Subject extends Named>(naming: Naming, search: Search<Subject>): Subject[] {
  const { name, namespace } = naming;
  // Beside a cluster-scoped resource, a separate `namespace` key says where it acts.
  if (namespace === undefined) return namesakesOf(name, search.keys.namespace, search);
  return namesakesOf(name, namespace, search).filter(({ key }) => key.namespace === namespace);
}

function ofKind<Subject extends Named>(
  naming: Naming,
  kind: string,
  search: Search<Subject>,
): Found<Subject> {
  const group = naming.group ?? search.keys.group;
  const words = [squashed(kind)];
  const [subject, rival] = namesakesIn(naming, search).filter(
    ({ key }) =>
      matchKind(words, key.kind, search.directory) === 'exact' && (!group || key.group === group),
  );
  return subject && !rival ? { subject, basis: 'declared' } : undefined;
}

/** Under a key that always names the subject, such as `request`. */
function bySubjectKey<Subject extends Named>(
  naming: Naming,
  search: Search<Subject>,
): Found<Subject> {
  const { keys, directory } = search;
  // With `request` beside them, `kind` and `name` are those of something that it made.
  const isOfChild = keys.subjects.length > 1 && isChildKind(keys.kind ?? '');
  const kind = naming.kind ?? (isOfChild ? undefined : keys.kind);
  if (kind && (/^[A-Z]\w+$/.test(kind) || isKindWord(squashed(kind), directory))) {
    return ofKind(naming, kind, search);
  }
  const candidates = namesakesIn(naming, search).filter(
    (subject) => controllerOf(subject, search) !== 'other',
  );
  const found = oneOf(candidates, search);
  if (!found || (naming.namespace ?? keys.namespace) !== undefined) return found;
  // With no kind and no namespace, `name` may be the name of anything.
  return isMatch(controllerOf(found.subject, search)) ? found : asGuess(found);
}

function labelledNames<Subject extends Named>(search: Search<Subject>): Labelled<Subject>[] {
  const { keys, directory } = search;
  return keys.others.flatMap(({ word, value }) => {
    const naming = namingIn(value);
    if (!naming) return [];
    const beside = keys.others.find((other) => other.word === `${word}namespace`)?.value;
    if (typeof beside === 'string') naming.namespace ??= beside;
    let namesakes = namesakesIn(naming, search);
    // `name.namespace` is how a host is written too, so it counts only under a key that is a kind.
    const [, name, namespace] = /^(.+)\.([^.]+)$/.exec(naming.name) ?? [];
    if (name && namesakes.length === 0 && isKindWord(word, directory)) {
      namesakes = namesakesIn({ name, namespace }, search);
    }
    const label = naming.kind ? squashed(naming.kind) : word;
    return namesakes.length > 0 ? { label, namesakes, hasNamespace: !!naming.namespace } : [];
  });
}

function underItsKind<Subject extends Named>(
  { label, namesakes }: Labelled<Subject>,
  search: Search<Subject>,
): Found<Subject> {
  const match = ({ key }: Named): KindMatch => matchKind([label], key.kind, search.directory);
  // A long kind is shortened to its initials, or to its first and last words.
  const isShortened = ({ key }: Named): boolean => {
    const words = splitWords(key.kind);
    const initials = key.kind.replace(/[^A-Z]/g, '').toLowerCase();
    return (label.length > 1 && label === initials) || label === `${words[0]}${words.at(-1)}`;
  };
  const exact = namesakes.filter((subject) => match(subject) === 'exact');
  const near = namesakes.filter((subject) => match(subject) === 'near' || isShortened(subject));
  return oneOf(exact.length > 0 ? exact : near, search);
}

/** Under a key that is no kind at all, a name needs its namespace or its own controller. */
function underAnyKey<Subject extends Named>(
  { label, namesakes, hasNamespace }: Labelled<Subject>,
  search: Search<Subject>,
): Found<Subject> {
  if (isKindWord(label, search.directory)) return undefined;
  const likely = namesakes.filter((subject) => {
    const controller = controllerOf(subject, search);
    if (hasNamespace) return controller !== 'other';
    return search.keys.namespace !== undefined && isMatch(controller);
  });
  return oneOf(likely, search);
}

/** `elsewhere` means that the keys do name a subject, and that it is none of ours. */
export function subjectByKeys<Subject extends Named>(
  search: Search<Subject>,
): Found<Subject> | 'elsewhere' {
  const { keys, directory } = search;
  const {
    reconciled,
    subjects: [naming],
  } = keys;
  const stated = reconciled && ofKind(reconciled, reconciled.kind, search);
  if (stated) return stated;
  const uid = reconciled?.uid ?? keys.uid ?? naming?.uid;
  const subject = uid ? directory.withUid(uid) : undefined;
  if (subject && (directory.accepts?.(subject) ?? true)) return { subject, basis: 'declared' };
  if (reconciled) return 'elsewhere';

  const labelled = labelledNames(search);
  const byKind = labelled.flatMap((one) => underItsKind(one, search) ?? []);
  const own = byKind.find((found) => isMatch(controllerOf(found.subject, search)));
  const named = own ?? (naming && bySubjectKey(naming, search));
  if (named?.basis === 'declared') return named;

  // Outside the controller of Nodes, `node=a` says where the logger runs.
  const context = byKind.find(
    (found) =>
      controllerOf(found.subject, search) === 'none' && !found.subject.key.kind.endsWith('Node'),
  );
  if (context ?? named) return context ?? named;
  if (naming && (naming.namespace ?? keys.namespace ?? keys.kind)) return 'elsewhere';
  return labelled.map((one) => underAnyKey(one, search)).find(Boolean);
}
