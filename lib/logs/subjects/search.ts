import type { ObjectKey } from '@/lib/model/kube';
import type { Attribution, LogRecord, SubjectDirectory } from '../record';
import { matchController, squashed } from './kind-words';
import type { SubjectKeys } from './subject-keys';

export interface Named {
  key: ObjectKey;
}

/** The search for the subject of one record. */
export interface Search<Subject extends Named> {
  record: LogRecord;
  keys: SubjectKeys;
  directory: SubjectDirectory<Subject>;
}

/** Nothing but a namespace could tell more apart, and a name can be in thousands of namespaces. */
const MOST_NAMESAKES = 64;
const MESSAGE_READ_LENGTH = 200;

/** The resources of that name. Given a namespace, they are those in it and those in none. */
export function namesakesOf<Subject extends Named>(
  name: string,
  namespace: string | undefined,
  { directory }: Search<Subject>,
): Subject[] {
  let all = directory.named(name, namespace);
  // A cluster-scoped resource is logged with no namespace, however many namesakes it has.
  if (all.length > MOST_NAMESAKES) all = directory.named(name, '');
  if (all.length > MOST_NAMESAKES) return [];
  return all.filter(
    (subject) =>
      [namespace ?? subject.key.namespace, ''].includes(subject.key.namespace) &&
      (directory.accepts?.(subject) ?? true),
  );
}

/** The longest kind counts, so that "KafkaTopic" is not taken for a mention of Kafka. */
function spelledOutIn<Subject extends Named>(text: string, subjects: Subject[]): Subject[] {
  const letters = squashed(text);
  const found = subjects.filter(({ key }) => letters.includes(key.kind.toLowerCase()));
  const isPartOfAnother = (kind: string): boolean =>
    found.some(({ key }) => key.kind !== kind && key.kind.includes(kind));
  return found.filter(({ key }) => !isPartOfAnother(key.kind));
}

/** The one namesake that the record is about. A choice by the message's wording is a guess. */
export function oneOf<Subject extends Named>(
  namesakes: Subject[],
  { record, directory }: Search<Subject>,
): Attribution<Subject> | undefined {
  const byController = (match: string) => (all: Subject[]) =>
    all.filter(({ key }) => matchController(record, key.kind, directory) === match);
  let remaining = namesakes;
  const narrow = (clue: (all: Subject[]) => Subject[]): Subject | undefined => {
    const narrowed = remaining.length > 1 ? clue(remaining) : remaining;
    if (narrowed.length > 0) remaining = narrowed;
    return remaining.length === 1 ? remaining[0] : undefined;
  };
  const byWriter =
    narrow(byController('exact')) ??
    narrow(byController('near')) ??
    narrow((all) => spelledOutIn(record.logger ?? '', all));
  if (byWriter) return { subject: byWriter, basis: 'declared' };
  const subject = narrow((all) => spelledOutIn(record.message.slice(0, MESSAGE_READ_LENGTH), all));
  return subject && { subject, basis: 'guessed' };
}

export function asGuess<Subject>(found?: Attribution<Subject>): Attribution<Subject> | undefined {
  return found && { ...found, basis: 'guessed' };
}
