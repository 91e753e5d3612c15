import { groupBy } from '@/lib/model/group-by';
import { asNumber } from '@/lib/model/json';
import { keyOf, keyText } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { ObjectPiece } from './piece';

/** One object from its creation on. A name that was deleted and made again has several. */
export interface Life {
  /** Oldest first. */
  revisions: KubeObject[];
  latest: KubeObject;
  deleted: boolean;
  /** No copy of it came with all the others of its kind. */
  savedSingly: boolean;
}

/** The API serves each Event in two groups. */
function nameOf({ object }: ObjectPiece): string {
  const key = keyOf(object);
  return keyText(key.group === 'events.k8s.io' ? { ...key, group: '' } : key);
}

const versionOf = ({ object }: ObjectPiece): number | undefined =>
  asNumber(object.metadata.resourceVersion);
const createdAt = ({ latest }: Life): number => parseTime(latest.metadata.creationTimestamp) ?? 0;

/** For each name, its lives, oldest first. Copies count once, in whatever order they were found. */
export function historiesOf(pieces: ObjectPiece[]): Life[][] {
  return [...groupBy(pieces, nameOf).values()].map((copies) => {
    // Beside what the API server gave, a copy with no uid is a manifest or a description.
    const served = copies.filter(({ object }) => object.metadata.uid !== undefined);
    const byUid = groupBy(
      served.length > 0 ? served : copies,
      ({ object }) => object.metadata.uid ?? '',
    );
    return [...byUid.values()].flatMap(lifeOf).sort((a, b) => createdAt(a) - createdAt(b));
  });
}

function lifeOf(copies: ObjectPiece[]): Life[] {
  const revisions = (copies.length === 1 ? copies : distinctInOrder(copies)).map(
    ({ object }) => object,
  );
  const latest = revisions.at(-1);
  const deleted = copies.some((copy) => copy.deleted);
  const savedSingly = copies.every((copy) => copy.savedSingly);
  return latest ? [{ revisions, latest, deleted, savedSingly }] : [];
}

function distinctInOrder(copies: ObjectPiece[]): ObjectPiece[] {
  const exact = copies.filter(({ described }) => !described);
  const newestExact = exact.reduce((newest, copy) => Math.max(newest, versionOf(copy) ?? 0), 0);
  const useful = copies.filter(
    (copy) => !copy.described || exact.length === 0 || (versionOf(copy) ?? 0) > newestExact,
  );
  const ordered = useful.every((copy) => versionOf(copy) !== undefined)
    ? useful.toSorted((a, b) => (versionOf(a) ?? 0) - (versionOf(b) ?? 0))
    : useful.toSorted((a, b) => Number('status' in a.object) - Number('status' in b.object));

  const contentOf = ({ object }: ObjectPiece): string =>
    object.metadata.resourceVersion ?? JSON.stringify(object);
  return [...groupBy(ordered, contentOf).values()].flatMap(
    (same) => same.find(({ object }) => object.metadata.managedFields) ?? same.slice(-1),
  );
}
