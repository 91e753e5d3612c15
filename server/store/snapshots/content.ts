import type { Problem } from '@/lib/api/overview';
import type { FrozenResource, SnapshotRequest } from '@/lib/api/snapshots';
import type { Grant } from '../scope';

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
  /** With the key of the source that each is in. */
  problems: (Problem & { source: string })[];
  frozen: FrozenResource[];
  /** Uploads in it, with who may see them should they be removed. Null if they were shared. */
  uploads: Record<string, string | null>;
}
