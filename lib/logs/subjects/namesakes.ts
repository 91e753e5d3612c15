import type { ObjectKey } from '@/lib/model/kube';
import type { LogRecord } from '../record';
import {
  controllerWords,
  isExactly,
  isKindWord,
  lettersAndDigits,
  squashed,
  standsFor,
  withoutRole,
} from './kind-words';
import type { Kinds } from './kind-words';

export interface Named {
  key: ObjectKey;
}

const MESSAGE_READ_LENGTH = 200;

export function isOwnController(record: LogRecord, kind: string, kinds: Kinds): boolean {
  return controllerWords(record).some(
    (word) => word === withoutRole(kind) || standsFor(word, kind, kinds),
  );
}

/** Whether the record comes from the controller of some other kind. */
export function isOtherController(record: LogRecord, kind: string, kinds: Kinds): boolean {
  const word = controllerWords(record).at(-1);
  if (word === undefined || withoutRole(kind).endsWith(word)) return false;
  return isKindWord(word, kinds) && !isOwnController(record, kind, kinds);
}

/** The longest kind counts, so that "KafkaTopic" is not taken for a mention of Kafka. */
function spelledOutIn<Subject extends Named>(text: string, subjects: Subject[]): Subject[] {
  const letters = lettersAndDigits(text);
  const found = subjects.filter(({ key }) => letters.includes(squashed(key.kind)));
  const isPartOfAnother = (kind: string): boolean =>
    found.some(({ key }) => key.kind !== kind && key.kind.includes(kind));
  return found.filter(({ key }) => !isPartOfAnother(key.kind));
}

/** The one that the record is about, if its controller, logger or message tells them apart. */
export function oneOf<Subject extends Named>(
  namesakes: Subject[],
  record: LogRecord,
  kinds: Kinds,
): Subject | undefined {
  if (namesakes.length <= 1) return namesakes[0];
  const words = controllerWords(record);
  const clues: ((subjects: Subject[]) => Subject[])[] = [
    (all) => all.filter(({ key }) => words.some((word) => isExactly(word, key.kind))),
    (all) => all.filter(({ key }) => isOwnController(record, key.kind, kinds)),
    (all) => spelledOutIn(`${words.join('')} ${record.logger ?? ''}`, all),
    (all) => spelledOutIn(record.message.slice(0, MESSAGE_READ_LENGTH), all),
  ];
  let remaining = namesakes;
  for (const clue of clues) {
    const narrowed = clue(remaining);
    if (narrowed.length === 1) return narrowed[0];
    if (narrowed.length > 0) remaining = narrowed;
  }
  return undefined;
}
