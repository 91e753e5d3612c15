import type { LogRecord, SubjectDirectory } from '../record';
import { initialsOf, isChildKind, isEndOf, isExactly, isKindWord, squashed } from './kind-words';
import { isOtherController, isOwnController, oneOf } from './namesakes';
import type { Named } from './namesakes';
import { namingIn } from './subject-keys';
import type { Naming, SubjectKeys } from './subject-keys';

export interface Search<Subject extends Named> {
  record: LogRecord;
  keys: SubjectKeys;
  directory: SubjectDirectory<Subject>;
}

/** `elsewhere`: the keys do name a subject, and it is not one of ours, or not certainly. */
type Outcome<Subject> = Subject | 'elsewhere' | undefined;

interface KeyedNaming {
  word: string;
  naming: Naming;
}

function inNamespace<Subject extends Named>(
  naming: Naming,
  { keys, directory }: Search<Subject>,
): Subject[] {
  const namespace = naming.namespace ?? keys.namespace;
  const namesakes = directory.named(naming.name, namespace);
  if (namespace === undefined) return [...namesakes];
  // Beside a cluster-scoped resource, a separate `namespace` key says where it acts.
  const mayBeClusterScoped = naming.namespace === undefined;
  return namesakes.filter(
    ({ key }) => key.namespace === namespace || (mayBeClusterScoped && key.namespace === ''),
  );
}

function ofKind<Subject extends Named>(
  naming: Naming,
  kind: string,
  search: Search<Subject>,
): Subject | undefined {
  const word = squashed(kind);
  const group = naming.group ?? search.keys.group;
  const matches = inNamespace(naming, search).filter(
    ({ key }) => isExactly(word, key.kind) && (!group || key.group === group),
  );
  return matches.length === 1 ? matches[0] : undefined;
}

/** controller-runtime names the kind, and puts the resource's key under that kind. */
function byControllerKind<Subject extends Named>(
  kind: string,
  search: Search<Subject>,
): Outcome<Subject> {
  const naming = namingIn(search.record.fields[kind]) ?? search.keys.subjects[0];
  return naming && (ofKind(naming, kind, search) ?? 'elsewhere');
}

function bySubjectKey<Subject extends Named>(
  naming: Naming,
  search: Search<Subject>,
): Subject | undefined {
  const { record, keys, directory } = search;
  // With `request` beside them, `kind` and `name` are those of something that it made.
  const isOfChild = keys.subjects.length > 1 && isChildKind(keys.kind ?? '');
  const kind = naming.kind ?? (isOfChild ? undefined : keys.kind);
  if (kind && (/^[A-Z]\w+$/.test(kind) || isKindWord(squashed(kind), directory))) {
    return ofKind(naming, kind, search);
  }
  const candidates = inNamespace(naming, search).filter(
    ({ key }) => !isOtherController(record, key.kind, directory),
  );
  return oneOf(candidates, record, directory);
}

function namespaceBeside(word: string, { others }: SubjectKeys): string | undefined {
  const value = others.find((other) => other.word === `${word}namespace`)?.value;
  return typeof value === 'string' ? value : undefined;
}

/** Under a key that is its kind, or is short for it: `backup=shop/nightly`. */
function underItsKind<Subject extends Named>(
  { word, naming }: KeyedNaming,
  search: Search<Subject>,
): Subject | undefined {
  const { record, directory } = search;
  const namesakes = inNamespace(naming, search);
  const exact = namesakes.filter(({ key }) => isExactly(word, key.kind));
  if (exact.length > 0) return oneOf(exact, record, directory);
  const near = namesakes.filter(
    ({ key }) =>
      isEndOf(word, key.kind, directory) || (word.length > 1 && word === initialsOf(key.kind)),
  );
  return oneOf(near, record, directory);
}

/** Under a key that is no kind at all, it takes its namespace or its own controller to be sure. */
function underAnyKey<Subject extends Named>(
  { word, naming }: KeyedNaming,
  search: Search<Subject>,
): Subject | undefined {
  const { record, keys, directory } = search;
  if (naming.kind || isKindWord(word, directory)) return undefined;
  const likely = inNamespace(naming, search).filter(({ key }) =>
    naming.namespace
      ? !isOtherController(record, key.kind, directory)
      : keys.namespace !== undefined && isOwnController(record, key.kind, directory),
  );
  return oneOf(likely, record, directory);
}

/** `name.namespace` is how a host is written too, so it counts only under a key that is a kind. */
function undotted({ word, naming }: KeyedNaming, { directory }: Search<Named>): Naming {
  const dot = naming.name.lastIndexOf('.');
  if (dot < 0 || naming.namespace || directory.named(naming.name).length > 0) return naming;
  if (!isKindWord(word, directory)) return naming;
  return { name: naming.name.slice(0, dot), namespace: naming.name.slice(dot + 1) };
}

function knownNamings(search: Search<Named>): KeyedNaming[] {
  const { keys, directory } = search;
  const namings: KeyedNaming[] = [];
  for (const { word, value } of keys.others) {
    const written = namingIn(value);
    const naming = written && undotted({ word, naming: written }, search);
    if (!naming || directory.named(naming.name).length === 0) continue;
    naming.namespace ??= namespaceBeside(word, keys);
    namings.push({ word: naming.kind ? squashed(naming.kind) : word, naming });
  }
  return namings;
}

export function subjectByKeys<Subject extends Named>(search: Search<Subject>): Outcome<Subject> {
  const { record, keys, directory } = search;
  const reconciled = keys.controllerKind && byControllerKind(keys.controllerKind, search);
  if (reconciled && reconciled !== 'elsewhere') return reconciled;
  const uid = keys.uid ?? keys.subjects[0]?.uid;
  const identified = uid === undefined ? undefined : directory.withUid(uid);
  if (identified ?? reconciled) return identified ?? 'elsewhere';

  if (keys.subjects.length + keys.others.length === 0) return undefined;
  const namings = knownNamings(search);
  const byKind = namings
    .map((keyed) => underItsKind(keyed, search))
    .filter((subject) => subject !== undefined);
  const own = byKind.find(({ key }) => isOwnController(record, key.kind, directory));
  if (own) return own;
  const [naming] = keys.subjects;
  const named = naming && bySubjectKey(naming, search);
  if (named) return named;

  const context = byKind.find(({ key }) => !isOtherController(record, key.kind, directory));
  const isDefinite = naming && (naming.namespace ?? keys.namespace ?? keys.kind);
  if (context ?? isDefinite) return context ?? 'elsewhere';
  return namings.map((keyed) => underAnyKey(keyed, search)).find(Boolean);
}
