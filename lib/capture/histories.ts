import { compact } from '@/lib/model/compact';
import { groupBy } from '@/lib/model/group-by';
import { asNumber } from '@/lib/model/json';
import { keyText } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { HeldObject } from './held-object';

/** One object from its creation on. A name that was deleted and made again has several. */
export interface Life {
  /** Oldest first. */
  revisions: HeldObject[];
  latest: HeldObject;
  /** All that the capture has of it, repeats included. */
  copies: HeldObject[];
}

/** The API serves each Event in two groups. */
function nameOf({ key }: HeldObject): string {
  return keyText(key.group === 'events.k8s.io' ? { ...key, group: '' } : key);
}

const versionOf = (copy: HeldObject): number | undefined => asNumber(copy.resourceVersion);
const createdAt = ({ latest }: Life): number =>
  parseTime(latest.read().metadata.creationTimestamp) ?? 0;

/** For each name, its lives, oldest first. Copies count once, in whatever order they were found. */
export function historiesOf(objects: HeldObject[]): (readonly Life[])[] {
  return [...groupBy(objects, nameOf).values()].map((copies) => {
    // Beside what the API server gave, a copy with no uid is a manifest or a description.
    const served = copies.filter(({ uid }) => uid !== undefined);
    const byUid = groupBy(served.length > 0 ? served : copies, ({ uid }) => uid ?? '');
    const lives = [...byUid.values()].flatMap(lifeOf);
    return compact(lives.sort((a, b) => createdAt(a) - createdAt(b)));
  });
}

function lifeOf(copies: HeldObject[]): Life[] {
  const revisions = copies.length === 1 ? copies : inOrder(copies);
  const latest = revisions.at(-1);
  return latest ? [{ revisions, latest, copies }] : [];
}

/** A recording has an order of its own. A dump beside it adds only a state from before or after. */
function inOrder(copies: HeldObject[]): HeldObject[] {
  const recorded = copies.filter(({ notes }) => notes.recorded);
  const dumped = distinctInOrder(copies.filter(({ notes }) => !notes.recorded));
  const [first, last] = [recorded[0], recorded.at(-1)];
  if (!first || !last) return dumped;
  const isBefore = (copy: HeldObject): boolean => (versionOf(copy) ?? 0) < (versionOf(first) ?? 0);
  const isAfter = (copy: HeldObject): boolean =>
    !last.notes.deletion && (versionOf(copy) ?? 0) > (versionOf(last) ?? -1);
  return [...dumped.filter(isBefore), ...recorded, ...dumped.filter(isAfter)];
}

function distinctInOrder(copies: HeldObject[]): HeldObject[] {
  const exact = copies.filter(({ notes }) => !notes.described);
  const newestExact = exact.reduce((newest, copy) => Math.max(newest, versionOf(copy) ?? 0), 0);
  const useful = copies.filter(
    (copy) => !copy.notes.described || exact.length === 0 || (versionOf(copy) ?? 0) > newestExact,
  );
  const hasStatus = (copy: HeldObject): number => Number('status' in copy.read());
  const ordered = useful.every((copy) => versionOf(copy) !== undefined)
    ? useful.toSorted((a, b) => (versionOf(a) ?? 0) - (versionOf(b) ?? 0))
    : useful.toSorted((a, b) => hasStatus(a) - hasStatus(b));

  const contentOf = (copy: HeldObject): string =>
    copy.resourceVersion ?? JSON.stringify(copy.read());
  return [...groupBy(ordered, contentOf).values()].flatMap(
    (same) => same.find((copy) => copy.read().metadata.managedFields) ?? same.slice(-1),
  );
}
