/**
 * Which resource a log record is about. Its structured keys decide if they name a subject, even one
 * that we do not know. Only otherwise is its text searched for names. Keys, a uid and a resource's
 * whole key in the text are declared. A name alone is guessed.
 */
import { textOf } from './record';
import type { Attribution, LogRecord, SubjectDirectory } from './record';
import { subjectByKeys } from './subjects/by-keys';
import { subjectByText } from './subjects/by-text';
import { controllerNameOf, squashed } from './subjects/kind-words';
import { namesakesOf } from './subjects/search';
import type { Named, Search } from './subjects/search';
import { subjectKeysIn } from './subjects/subject-keys';

/** To a controller of Namespaces, the key `namespace` is the subject and not its place. */
function namespaceActedOn<Subject extends Named>(search: Search<Subject>): Subject | undefined {
  const { namespace } = search.keys;
  if (namespace === undefined) return undefined;
  return namesakesOf(namespace, '', search).find(
    ({ key }) => key.kind === 'Namespace' && !key.group,
  );
}

/** The controller of a kind with one resource has no need to name it. That it cannot find one is no fault. */
function onlyResource<Subject extends Named>(search: Search<Subject>): Subject | undefined {
  const { record, directory, keys } = search;
  if (record.level !== 'error' || keys.subjects.length > 0) return undefined;
  const kind = squashed(controllerNameOf(record) ?? '');
  const subject = kind === '' ? undefined : directory.onlyOfKind?.(kind);
  if (!subject || directory.accepts?.(subject) === false) return undefined;
  const namesAnother = keys.others.some(({ word }) => word.startsWith(kind));
  return namesAnother || /not found|[\s"'][a-z0-9-]+\/[a-z0-9-]+[\s"':]/.test(textOf(record))
    ? undefined
    : subject;
}

/** Where the subject is in doubt, there is none. */
export function attribute<Subject extends Named>(
  record: LogRecord,
  directory: SubjectDirectory<Subject>,
): Attribution<Subject>[] {
  const search = { record, directory, keys: subjectKeysIn(record) };
  const keyed = subjectByKeys(search);
  if (keyed) return keyed === 'elsewhere' ? [] : [keyed];

  const mentioned = subjectByText(search);
  const namespace = mentioned?.subject.key.namespace ? undefined : namespaceActedOn(search);
  if (namespace) return [{ subject: namespace, basis: 'declared' }];
  if (mentioned) return [mentioned];
  const only = onlyResource(search);
  return only ? [{ subject: only, basis: 'learned' }] : [];
}
