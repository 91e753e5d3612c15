import { asText } from '@/lib/model/json';
import { memoised, splitWords, wordSet } from '@/lib/model/words';
import type { LogRecord } from '../record';

interface Kinds {
  isKind(kind: string): boolean;
}

/** What operators make for a resource and name after it. A capture may hold none of these kinds. */
const CHILD_KINDS = wordSet(`
  secret configmap service deployment statefulset daemonset pod job cronjob node namespace
  serviceaccount role rolebinding ingress pvc persistentvolumeclaim lease lock endpoints container`);

/** Operators call their own resource by these, whatever other kinds the cluster has. */
const NICKNAMES = wordSet('cluster instance resource object replicaset');
const SHORTEST_ABBREVIATION = 3;

/** `backup-storage-location`, `BackupStorageLocation` and `backup_storage_location` are one word. */
export function squashed(text: string): string {
  return text.toLowerCase().replace(/[^a-z0-9]/g, '');
}

export function isChildKind(kind: string): boolean {
  return CHILD_KINDS.has(kind.toLowerCase());
}

/** The word itself, and what it may be the plural of. */
function singulars(word: string): string[] {
  if (!word.endsWith('s')) return [word];
  return [word, word.slice(0, -1), word.replace(/es$/, ''), word.replace(/ies$/, 'y')];
}

export function isKindWord(word: string, kinds: Kinds): boolean {
  if (word === '' || NICKNAMES.has(word)) return false;
  return singulars(word).some((one) => CHILD_KINDS.has(one) || kinds.isKind(one));
}

/** Whether some words name a kind in full, by its end ("pool"), name another kind, or name none. */
export type KindMatch = 'exact' | 'near' | 'other' | 'none';

/** The longest run of last words that is a kind decides: "object store user" before "user". */
export function matchKind(words: readonly string[], kind: string, kinds: Kinds): KindMatch {
  const full = kind.toLowerCase();
  for (let start = 0; start < words.length; start++) {
    const phrase = words.slice(start).join('');
    if (singulars(phrase).includes(full)) return 'exact';
    if (isKindWord(phrase, kinds)) return 'other';
    if (phrase.length >= SHORTEST_ABBREVIATION && full.endsWith(phrase)) return 'near';
  }
  return 'none';
}

export const isMatch = (match: KindMatch): boolean => match === 'exact' || match === 'near';

const ROLE = /controllers?|reconcilers?|operator/gi;
const NAMES_A_CONTROLLER = /controller|reconciler|[a-z]operator$/i;

/** A logger such as `operator.secret` is the controller of that kind too. */
function writerOf({ fields, logger = '' }: LogRecord): string | undefined {
  const isController =
    NAMES_A_CONTROLLER.test(logger) || isChildKind(logger.split('.').at(-1) ?? '');
  return asText(fields.controller) ?? (isController ? logger : undefined);
}

/** The name of the controller that wrote a record, without words such as "reconciler". */
export function controllerNameOf(record: LogRecord): string | undefined {
  return writerOf(record)?.replace(ROLE, ' ');
}

const wordsOfController = memoised((name) => splitWords(name.replace(ROLE, ' ')));

/** What the name of the controller that wrote a record says about a kind. */
export function matchController(record: LogRecord, kind: string, kinds: Kinds): KindMatch {
  const name = writerOf(record);
  if (name === undefined) return 'none';
  const match = matchKind(wordsOfController(name), kind, kinds);
  if (match === 'exact') return match;
  // One of several controllers of a kind, as in "certificates-issuing" or "ingress_controller".
  return squashed(name).includes(kind.toLowerCase()) ? 'near' : match;
}
