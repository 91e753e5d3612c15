import type { Attribution, LogRecord, SubjectDirectory } from './record';
import { subjectByKeys } from './subjects/by-keys';
import type { Search } from './subjects/by-keys';
import { subjectByText } from './subjects/by-text';
import type { Named } from './subjects/namesakes';
import { subjectKeysIn } from './subjects/subject-keys';

/** To a controller of Namespaces, the key `namespace` is the subject and not its place. */
function namespaceActedOn<Subject extends Named>(search: Search<Subject>): Subject | undefined {
  const { keys, directory } = search;
  if (keys.namespace === undefined) return undefined;
  return directory.named(keys.namespace).find(({ key }) => key.kind === 'Namespace' && !key.group);
}

/** The resource that a record is about. Where that is in doubt, it is about none. */
export function attribute<Subject extends Named>(
  record: LogRecord,
  directory: SubjectDirectory<Subject>,
): Attribution<Subject>[] {
  const search = { record, directory, keys: subjectKeysIn(record.fields) };
  const keyed = subjectByKeys(search);
  if (keyed === 'elsewhere') return [];
  if (keyed) return [{ subject: keyed, basis: 'declared' }];

  const mentioned = subjectByText(search);
  const namespace = mentioned?.key.namespace ? undefined : namespaceActedOn(search);
  if (namespace) return [{ subject: namespace, basis: 'declared' }];
  return mentioned ? [{ subject: mentioned, basis: 'guessed' }] : [];
}
