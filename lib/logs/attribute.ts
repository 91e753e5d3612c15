/**
 * Which resource a log record is about. Its structured keys decide if they name a subject, even one
 * that we do not know. Only otherwise is its text searched for names. Keys, a uid and a resource's
 * whole key in the text are declared. A name alone is guessed.
 */
import type { Attribution, LogRecord, SubjectDirectory } from './record';
import { subjectByKeys } from './subjects/by-keys';
import { subjectByText } from './subjects/by-text';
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
  return mentioned ? [mentioned] : [];
}
