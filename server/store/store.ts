// The store keeps what the engines report, in SQLite or PostgreSQL, and answers every question that
// the API is asked. Each source has one writer, which commits a batch of changes whole or not at all.
// Each read takes the reader's scope and applies it in SQL. This file is the store's interface,
// open-store.ts assembles it, and each folder holds the reads and writes of one subject.
import type { Mute, MuteRequest } from '@/lib/api/mutes';
import type {
  Change,
  Controller,
  ControllerDetail,
  Inbox,
  KindSummary,
  Source,
} from '@/lib/api/overview';
import type { ClusterChangeList, ProblemDetail } from '@/lib/api/problem';
import type {
  ActivityQuery,
  Filter,
  FindingQuery,
  InboxQuery,
  ObjectQuery,
  ResourceQuery,
  TimelineQuery,
} from '@/lib/api/queries';
import type {
  ActivityList,
  FindingList,
  ObjectAt,
  ResourceDetail,
  ResourceList,
  Timeline,
} from '@/lib/api/resource';
import type { Snapshot, SnapshotList, SnapshotRequest } from '@/lib/api/snapshots';
import type { UncheckedList } from '@/lib/api/unchecked';
import type { ExportRecord } from '@/lib/export/format';
import type { ObjectKey } from '@/lib/model/kube';
import type { Retention } from '@/server/config/config';
import type { Batch, RecalledResource, RivalClaim } from '@/server/engine/batch';
import type { KnownCluster, Selection, SourceIdentity } from '@/server/sources/source';
import type { AlertStore } from './alerts/alert-store';
import type { Statistics } from './findings/list';
import type { Scope } from './scope';
import type { SignInStore } from './sign-in/sign-in-store';

export type StoreLocation = { dataDir: string } | { databaseUrl: string };

export interface Upload {
  owner: string | null;
  bytes: number;
}

/** What is out of scope, or does not exist, is undefined: a reader cannot tell the two apart. */
export interface StoreReader {
  resources(scope: Scope, query: ResourceQuery): Promise<ResourceList>;
  resource(scope: Scope, id: string): Promise<ResourceDetail | undefined>;
  latestNamed(scope: Scope, cluster: string, key: ObjectKey): Promise<string | undefined>;
  timeline(scope: Scope, id: string, query: TimelineQuery): Promise<Timeline | undefined>;
  activity(scope: Scope, id: string, query: ActivityQuery): Promise<ActivityList | undefined>;
  objectAt(scope: Scope, id: string, query: ObjectQuery): Promise<ObjectAt | undefined>;
  inbox(scope: Scope, query: InboxQuery): Promise<Inbox>;
  problem(scope: Scope, id: string): Promise<ProblemDetail | undefined>;
  /** Edits, lost references and what happened to controllers, latest first. */
  clusterChanges(scope: Scope, query: FindingQuery): Promise<ClusterChangeList>;
  findings(scope: Scope, query: FindingQuery): Promise<FindingList>;
  unchecked(scope: Scope, filter: Filter): Promise<UncheckedList>;
  kinds(scope: Scope): Promise<KindSummary[]>;
  /** A live source whose collector has stopped committing is reported as stale. */
  sources(scope: Scope): Promise<Source[]>;
  retiredClusters(scope: Scope): Promise<string[]>;
  /** Those that the reader may open or remove. */
  uploads(scope: Scope): Promise<Source[]>;
  statistics(scope: Scope): Promise<Statistics>;
  controllers(scope: Scope): Promise<Controller[]>;
  controller(scope: Scope, id: string): Promise<ControllerDetail | undefined>;
  mutes(scope: Scope): Promise<Mute[]>;
  /** Those that the reader may remove. */
  snapshots(scope: Scope): Promise<SnapshotList>;
  snapshot(scope: Scope, id: string): Promise<Snapshot | undefined>;
  /** Undefined where no resource matches. Evidence that is out of scope is left out. */
  export(scope: Scope, filter: Filter): Promise<AsyncIterable<ExportRecord> | undefined>;
  sequence(): Promise<number>;
  /** Everything after `sequence` as one change, or everything there is if that is too long ago. */
  changesSince(scope: Scope, sequence: number): Promise<Change | undefined>;
  /** Calls back soon after a commit by any thread or process. Returns how to stop. */
  onCommit(listener: (sequence: number) => void): () => void;
}

/** What people change from the dashboard. False or undefined: no such thing within the scope. */
export interface StoreEditor {
  addMute(scope: Scope, request: MuteRequest): Promise<Mute | undefined>;
  removeMute(scope: Scope, id: string): Promise<boolean>;
  freeze(scope: Scope, request: SnapshotRequest): Promise<Snapshot | undefined>;
  removeSnapshot(scope: Scope, id: string): Promise<boolean>;
  setSelection(scope: Scope, source: string, selection: Selection | null): Promise<boolean>;
  shareUpload(scope: Scope, source: string, shared: boolean): Promise<boolean>;
  /** Deletes a capture or demo. Retires a cluster: findings close as unobserved, history stays. */
  removeSource(scope: Scope, source: string): Promise<boolean>;
}

/** The one writer of one source. */
export interface SourceWriter {
  recall(): Promise<RecalledResource[]>;
  /** An empty batch is a heartbeat. A live source commits at least every `HEARTBEAT_INTERVAL`. */
  commit(batch: Batch): Promise<void>;
  /** Other sources' claims on the external things that this one claims. Uploads take no part. */
  rivals(): Promise<RivalClaim[]>;
  /** Resolves when the right to write was lost, as when the database restarts. */
  readonly lost: Promise<void>;
  close(): Promise<void>;
}

export { HEARTBEAT_INTERVAL } from './sources/liveness';

export interface Store extends StoreReader, StoreEditor {
  readonly signIn: SignInStore;
  readonly alerts: AlertStore;
  /** Undefined while another collector holds the source. Records the time since the last as a gap. */
  openSource(identity: SourceIdentity, upload?: Upload): Promise<SourceWriter | undefined>;
  /** Every cluster that was ever watched, retired ones too, the latest first. */
  knownClusters(withWitnessesOf?: string): Promise<KnownCluster[]>;
  /** Puts the config file's mutes in force. In a shared database, repeat it every minute. */
  setConfigMutes(mutes: MuteRequest[]): Promise<void>;
  /**
   * Lifts expired mutes, and frees the space of what is past retention. Given the keys of its `own`
   * sources, it leaves the others to their collectors. Returns the age of the history that it kept,
   * which is less than `maxAge` where that did not fit.
   */
  prune(retention: Retention, own?: string[]): Promise<number>;
  close(): Promise<void>;
}
