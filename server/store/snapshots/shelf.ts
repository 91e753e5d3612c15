// A snapshot is a copy of a resource or a view that outlasts retention. It is stored unrestricted,
// as one JSON document (freeze.ts), and is cut down to each reader's permissions when it is read
// (thaw.ts). This file holds its format, and the room that snapshots take.
import { sql } from 'kysely';
import type { Problem } from '@/lib/api/overview';
import type { Diagnosis } from '@/lib/api/problem';
import type { FrozenResource, Snapshot, SnapshotList, SnapshotRequest } from '@/lib/api/snapshots';
import { SNAPSHOTS_PATH } from '@/lib/dashboard/links';
import { formatTime } from '@/lib/model/time';
import { nameOf } from '@/lib/share/headline';
import { describeView, standaloneTitle, wholeProblemIn } from '@/lib/share/report';
import { formatBytes } from '@/lib/text/bytes';
import { UserError } from '@/server/common/user-error';
import type { View } from '../access/view';
import type { Condition, Database, Tx } from '../database/database';
import type { SourceRow } from '../database/tables';
import { fromJson, storable } from '../database/text';
import type { Grant, Scope } from '../scope';

/** What a snapshot's row holds. Nothing in it is restricted yet: that is done for each reader. */
export interface SnapshotContent {
  version: 1;
  request: SnapshotRequest;
  createdBy: string | null;
  /** What a reader must see for `total` and the problems' counts to be shown as they were. */
  reach: Grant[];
  total: number;
  /** Clusters in which its maker's rights could not be checked. */
  leftOut?: string[];
  sources?: Snapshot['sources'];
  /** With the key of the source that each is in. */
  problems: (Problem & { source: string })[];
  /** How many there were, listed or not. The first release did not store it. */
  problemCount?: number;
  /**
   * For one problem. Its sentences cannot be cut down afterwards, so each was written under a set of
   * grants, and goes only to readers who have all of those. The fullest comes first.
   */
  diagnoses?: { grants: Grant[]; anonymous: boolean; diagnosis: Diagnosis }[];
  frozen: FrozenResource[];
  /** Uploads in it, with the one user who may see each once it is removed. Null for everyone. */
  uploads: Record<string, string | null>;
}

/** What was frozen, in a few words, for the list of snapshots. */
export function subjectOfSnapshot({
  request: { subject },
  frozen,
  total,
  problems: [problem],
}: SnapshotContent): string {
  if (subject.type === 'view' && problem && wholeProblemIn(subject.filter))
    return storable(standaloneTitle(problem));
  if (subject.type === 'view') return storable(describeView(subject.filter, total));
  return storable(
    frozen.map(({ resource }) => `${nameOf(resource)} in ${resource.cluster}`).join(),
  );
}

/** In bytes, for everyone's snapshots together. */
const QUOTA = 512 * 2 ** 20;
/** Each user may store this much even past the quota, as they cannot delete others' snapshots. */
const ALLOWANCE = 16 * 2 ** 20;
const MOST_LISTED = 1000;

function isRemovableBy(scope: Scope): Condition {
  return scope.everything || scope.admin ? sql`1 = 1` : sql`created_by = ${storable(scope.user)}`;
}

async function bytesOfSnapshots({ db }: Tx, which: Condition = sql`1 = 1`): Promise<number> {
  const { used } = await db
    .selectFrom('snapshots')
    .select(sql<number>`coalesce(sum(bytes), 0)`.as('used'))
    .where(which)
    .executeTakeFirstOrThrow();
  return used;
}

export async function refuseIfFull(tx: Tx, maker: string | null, bytes: number): Promise<void> {
  if ((await bytesOfSnapshots(tx)) + bytes <= QUOTA) return;
  const own = maker === null ? QUOTA : await bytesOfSnapshots(tx, sql`created_by = ${maker}`);
  if (own + bytes <= ALLOWANCE) return;
  throw new UserError(
    `Snapshots have used up their ${formatBytes(QUOTA)}. Delete some of yours at ${SNAPSHOTS_PATH}.`,
  );
}

/** The one user who may see an upload, or null if it is shared with everyone. */
export function audienceOf({ shared, owner }: SourceRow): string | null {
  return shared ? null : (owner ?? '');
}

/** Called as an upload is removed, because it may have been made private since it was frozen. */
export async function rememberUploadAccess({ db, dialect }: Tx, upload: SourceRow): Promise<void> {
  if (upload.shared) return;
  const mentioning = await db
    .selectFrom('snapshots')
    .select('id')
    .where(sql<boolean>`${dialect.position(sql`content`, JSON.stringify(upload.key))} > 0`)
    .execute();
  for (const { id } of mentioning) {
    const row = await db
      .selectFrom('snapshots')
      .select('content')
      .where('id', '=', id)
      .executeTakeFirst();
    const content = row && fromJson<SnapshotContent>(row.content);
    if (!content || !(upload.key in content.uploads)) continue;
    content.uploads[upload.key] = audienceOf(upload);
    await db
      .updateTable('snapshots')
      .set({ content: JSON.stringify(content) })
      .where('id', '=', id)
      .execute();
  }
}

/** A subject or a note tells of what is frozen, so an admin is shown only their own. */
export async function listSnapshots(view: View): Promise<SnapshotList> {
  const { db, scope } = view;
  const rows = await db
    .selectFrom('snapshots')
    .select(['id', 'created_at', 'created_by', 'subject', 'note', 'bytes'])
    .select(sql<number>`count(*) over ()`.as('total'))
    .where(isRemovableBy(scope))
    .orderBy('created_at')
    .orderBy('id')
    .limit(MOST_LISTED)
    .execute();
  const snapshots = rows.map(({ id, created_at, created_by, subject, note, bytes }) => ({
    id,
    createdAt: formatTime(created_at),
    createdBy: created_by,
    ...(scope.everything || scope.user === created_by
      ? { subject, note }
      : { subject: '', note: '' }),
    bytes,
  }));
  const total = rows[0]?.total ?? 0;
  return { snapshots, total, used: await bytesOfSnapshots(view), quota: QUOTA };
}

/** Its links that need no sign-in go with it. */
export async function removeSnapshot(
  database: Database,
  scope: Scope,
  id: string,
): Promise<boolean> {
  const { numDeletedRows } = await database.write(({ db }) =>
    db
      .deleteFrom('snapshots')
      .where('id', '=', id)
      .where(isRemovableBy(scope))
      .executeTakeFirstOrThrow(),
  );
  return numDeletedRows > 0;
}
