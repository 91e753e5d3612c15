import { asText } from '@/lib/model/json';
import type { LogRecord } from '../record';
import { remembering } from '../remembering';

export interface Kinds {
  isKind(kind: string): boolean;
}

/** What operators make for a resource and name after it. A capture may hold none of them. */
const CHILD_KINDS = new Set(
  (
    'secret configmap service deployment statefulset sts daemonset pod job cronjob node namespace ' +
    'serviceaccount role rolebinding ingress pvc persistentvolumeclaim lease endpoints container'
  ).split(' '),
);

/** Operators call their own resource by these, whatever other kinds the cluster has. */
const NICKNAMES = new Set(['cluster', 'instance', 'resource', 'object', 'replicaset']);
const SHORTEST_ABBREVIATION = 3;

/** `backup-storage-location`, `BackupStorageLocation` and `backup_storage_location` are one word. */
export const squashed = remembering(lettersAndDigits);

export function lettersAndDigits(text: string): string {
  return text.toLowerCase().replace(/[^a-z0-9]/g, '');
}

function mayBePlural(word: string): boolean {
  return word[word.length - 1] === 's';
}

function singulars(word: string): string[] {
  return [word.slice(0, -1), word.slice(0, -2), `${word.slice(0, -3)}y`];
}

export function isChildKind(kind: string): boolean {
  return CHILD_KINDS.has(squashed(kind));
}

function isKind(word: string, kinds: Kinds): boolean {
  return CHILD_KINDS.has(word) || kinds.isKind(word);
}

export function isKindWord(word: string, kinds: Kinds): boolean {
  if (word === '' || NICKNAMES.has(word)) return false;
  if (isKind(word, kinds)) return true;
  return mayBePlural(word) && singulars(word).some((singular) => isKind(singular, kinds));
}

function spells(word: string, full: string): boolean {
  return word === full || (mayBePlural(word) && singulars(word).includes(full));
}

function ends(word: string, full: string): boolean {
  return word.length >= SHORTEST_ABBREVIATION && word.length <= full.length && full.endsWith(word);
}

export function isExactly(word: string, kind: string): boolean {
  return spells(word, squashed(kind));
}

/** Whether a squashed word is the kind, or the end of it: `pool` for NamespacePool. */
export function standsFor(word: string, kind: string, kinds: Kinds): boolean {
  return word !== '' && (isExactly(word, kind) || isEndOf(word, kind, kinds));
}

export function isEndOf(word: string, kind: string, kinds: Kinds): boolean {
  return ends(word, squashed(kind)) && !isKindWord(word, kinds);
}

/** The longest phrase that is a kind decides: "object store user" before "user". */
export function kindSign(
  phrases: string[],
  kind: string,
  kinds: Kinds,
): 'exact' | 'near' | 'other' | 'none' {
  const full = squashed(kind);
  for (const phrase of phrases) {
    if (spells(phrase, full)) return 'exact';
    if (isKindWord(phrase, kinds)) return 'other';
    if (ends(phrase, full)) return 'near';
  }
  return 'none';
}

const ROLE = /controllers?|reconcilers?|operator|^managed/g;
const NAMES_A_CONTROLLER = /controller|reconciler|[a-z]operator$/i;

const wordsOfController = remembering((name) =>
  name
    .split(/[./:, =]+/)
    .map((part) => squashed(part).replace(ROLE, ''))
    .filter((word) => /[a-z]/.test(word)),
);

/** `IngressController` as a controller's name would give it. */
export const withoutRole = remembering((kind) => squashed(kind).replace(ROLE, ''));

/** `csv` for ClusterServiceVersion. */
export const initialsOf = remembering((kind) => kind.replace(/[^A-Z]/g, '').toLowerCase());

/** The words in the name of the controller that wrote a record. The last may be its kind. */
export function controllerWords({ fields, logger }: LogRecord): string[] {
  const controller = asText(fields.controller);
  if (controller) return wordsOfController(controller);
  return logger && NAMES_A_CONTROLLER.test(logger) ? wordsOfController(logger) : [];
}
