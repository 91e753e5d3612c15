import type { ObjectMeta } from '@/lib/model/kube';
import type { Demand, Observation } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { Selection } from '@/lib/model/selection';
import type { Reviewer } from './reviewer';

export const SOURCE_TYPES = ['cluster', 'capture', 'demo'] as const;

export interface SourceIdentity {
  /** Stored, and safe in a URL. Another cluster under an old name has another key. */
  key: string;
  /** The display name. */
  cluster: string;
  type: (typeof SOURCE_TYPES)[number];
  /** The kubeconfig context, for the commands that confirm findings. */
  context?: string;
  /** What the source knows its cluster by, when it meets it again. Never served or exported. */
  fingerprint?: string;
  flags?: WatchFlags;
}

/** A stored resource. Its uid is in no other cluster, so finding it again identifies its own. */
export interface Witness {
  apiVersion: string;
  plural: string;
  metadata: ObjectMeta;
}

export interface KnownCluster extends SourceIdentity {
  witnesses?: Witness[];
}

/** What a collector was told to read in a cluster, so that `doctor` can be told the same. */
export interface WatchFlags {
  namespaces: string[];
  selection: Selection;
  logs: boolean;
}

export type { Selection };

export type Observer = (observations: Observation[]) => void;

/** A source that goes on changing: a cluster, or the demo. */
export interface LiveSource {
  readonly identity: SourceIdentity;
  /** Absent where Kubernetes has no say in who sees it. */
  readonly reviewer?: Reviewer;
  /** Before the start: takes on the key of the stored source that is this same cluster, if any. */
  recognise?(stored: KnownCluster[], signal: AbortSignal): Promise<void>;
  /** The present, on the cluster's clock. */
  now(): Time;
  start(observe: Observer): void;
  want(demand: Demand): void;
  reselect(selection: Selection): void;
  stop(): Promise<void>;
}
