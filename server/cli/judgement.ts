import type { ProblemDetail } from '@/lib/api/problem';
import type { Resource } from '@/lib/api/resource';
import type { Time } from '@/lib/model/time';
import type { Config } from '@/server/config/config';
import type { LocalLog } from '@/server/config/flags';
import type { Engine } from '@/server/engine/engine';
import type { RestoredCluster } from '@/server/sources/capture/restore-export';
import type { SourceIdentity } from '@/server/sources/source';

export interface JudgeOptions {
  config: Config;
  at?: Time;
  localLogs?: LocalLog[];
  /** How long reading a live cluster may take. */
  timeout?: number;
  /** A selected kind that is forbidden is a fault, rather than a warning. */
  needsEveryKind?: boolean;
  /** Go on watching a live cluster for so long, unless `isDone` says otherwise. */
  wait?: { duration: number; isDone(judgement: Judgement): boolean };
}

export interface Judgement {
  at: Time;
  /** Set where a capture does not say when it was taken. */
  timeNotice?: string;
  clusters: { identity: SourceIdentity; engine: Engine }[];
  /** From exports, which need no engine. */
  restored?: RestoredCluster[];
  /** From `--server`, which has judged them already. */
  served?: Resource[];
  /** The server's most urgent problems among those. */
  servedProblems?: ProblemDetail[];
  warnings: string[];
  /** Why the verdicts may be incomplete or out of date: a cluster was stale, or too slow to read. */
  faults: string[];
  /** With `wait`, the ids of resources that are not ready for their current spec. */
  unsettled?: Set<string>;
}
