import type { LogRecord, SubjectDirectory } from '../record';
import { isExactly, isKindWord, squashed, standsFor } from './kind-words';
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

function inNamespace<Subject extends Named>(
  naming: Naming,
  { keys, directory }: Search<Subject>,
): Subject[] {
  const namesakes = directory.named(naming.name);
  const namespace = naming.namespace ?? keys.namespace;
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
  const kind = naming.kind ?? keys.kind;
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

interface KeyedMatches<Subject> {
  /** Under a key that is their kind: `backup=shop/nightly`. */
  byKind: Subject[];
  /** Under a key that is no kind at all, and with their namespace: `app=shop/cart`. */
  loose: Subject[];
}

function underOtherKeys<Subject extends Named>(search: Search<Subject>): KeyedMatches<Subject> {
  const { record, keys, directory } = search;
  const matches: KeyedMatches<Subject> = { byKind: [], loose: [] };
  for (const { word, value } of keys.others) {
    const naming = namingIn(value);
    if (!naming || directory.named(naming.name).length === 0) continue;
    naming.namespace ??= namespaceBeside(word, keys);
    const namesakes = inNamespace(naming, search);
    const kindWord = naming.kind ? squashed(naming.kind) : word;
    const exact = namesakes.filter(({ key }) => isExactly(kindWord, key.kind));
    const near = namesakes.filter(({ key }) => standsFor(kindWord, key.kind, directory));
    const named = oneOf(exact.length > 0 ? exact : near, record, directory);
    if (named) matches.byKind.push(named);
    else if (naming.namespace && !naming.kind && !isKindWord(word, directory)) {
      const possible = namesakes.filter(
        ({ key }) => !isOtherController(record, key.kind, directory),
      );
      const only = oneOf(possible, record, directory);
      if (only) matches.loose.push(only);
    }
  }
  return matches;
}

export function subjectByKeys<Subject extends Named>(search: Search<Subject>): Outcome<Subject> {
  const { record, keys, directory } = search;
  const reconciled = keys.controllerKind && byControllerKind(keys.controllerKind, search);
  if (reconciled && reconciled !== 'elsewhere') return reconciled;
  const uid = keys.uid ?? keys.subjects[0]?.uid;
  const identified = uid === undefined ? undefined : directory.withUid(uid);
  if (identified ?? reconciled) return identified ?? 'elsewhere';

  const { byKind, loose } = underOtherKeys(search);
  const own = byKind.find(({ key }) => isOwnController(record, key.kind, directory));
  if (own) return own;
  const [naming] = keys.subjects;
  const named = naming && bySubjectKey(naming, search);
  if (named) return named;

  const context = byKind.find(({ key }) => !isOtherController(record, key.kind, directory));
  const isDefinite = naming && (naming.namespace ?? keys.namespace ?? keys.kind) !== undefined;
  return context ?? (isDefinite ? 'elsewhere' : loose[0]);
}
