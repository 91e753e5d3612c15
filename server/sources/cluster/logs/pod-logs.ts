import { LRUCache } from 'lru-cache';
import { originOf } from '@/lib/model/observation';
import type { LogTarget } from '@/lib/model/observation';
import { HOUR } from '@/lib/model/time';
import type { ClusterAccess } from '../cluster-access';
import { LogCursor } from './log-cursor';
import { LogFollower } from './log-follower';

interface Followed {
  follower: LogFollower;
  cursor: LogCursor;
  /** Set while it is no longer wanted, and about to be stopped. */
  lingering?: NodeJS.Timeout;
}

/** Follows exactly the containers that are wanted, each once. */
export class PodLogs {
  private readonly followed = new Map<string, Followed>();
  private readonly streaming = new Set<LogFollower>();
  /** So that a container which is wanted again does not repeat its last hour. */
  private readonly formerCursors = new LRUCache<string, LogCursor>({ max: 1000, ttl: HOUR });

  constructor(private readonly access: ClusterAccess) {}

  follow(targets: LogTarget[]): void {
    const wanted = new Map(targets.map((target) => [originOf(target).id, target]));
    for (const [id, followed] of this.followed) {
      if (wanted.has(id)) continue;
      followed.lingering ??= setTimeout(() => this.release(id), this.access.tuning.logLinger);
    }
    for (const [id, target] of wanted) {
      const followed = this.followed.get(id) ?? this.begin(id, target);
      clearTimeout(followed.lingering);
      followed.lingering = undefined;
      followed.follower.update(target);
    }
  }

  stop(): void {
    for (const id of this.followed.keys()) this.release(id);
  }

  private begin(id: string, target: LogTarget): Followed {
    const cursor = this.formerCursors.get(id) ?? new LogCursor(this.access.now() - HOUR);
    const follower = new LogFollower(this.access, target, cursor, this.streaming);
    const followed = { follower, cursor };
    this.followed.set(id, followed);
    return followed;
  }

  private release(id: string): void {
    const followed = this.followed.get(id);
    if (!followed) return;
    clearTimeout(followed.lingering);
    followed.follower.stop();
    this.formerCursors.set(id, followed.cursor);
    this.followed.delete(id);
  }
}
