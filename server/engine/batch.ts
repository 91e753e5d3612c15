import type { Activity, HappeningType, Span, Writer } from '@/lib/model/history';
import type { JsonObject } from '@/lib/model/json';
import type { GroupKind, KubeObject, ObjectKey } from '@/lib/model/kube';
import type { CoverageState, LogState, SourceState } from '@/lib/model/observation';
import type { PrinterColumn } from '@/lib/model/printer-columns';
import type { Time } from '@/lib/model/time';
import type { Finding, Verdict } from '@/lib/model/verdict';

export interface ResourceIdentity {
  id: string;
  key: ObjectKey;
  uid?: string;
  createdAt?: Time;
}

export interface Revision {
  at: Time;
  /** Redacted. */
  body: KubeObject;
  writer: Writer;
}

export interface ClosedFinding extends Pick<Finding, 'rule' | 'target'> {
  at: Time;
  /** `unobserved` where the resource or its kind has gone. */
  resolution: 'fixed' | 'unobserved';
}

/** One finding, from when it opened. */
export interface FindingPeriod {
  finding: Finding;
  openedAt: Time;
  closed?: Pick<ClosedFinding, 'at' | 'resolution'>;
}

/** What changed about one resource. What is absent or empty stays as it was. */
export interface ResourceChange extends ResourceIdentity {
  /** Oldest first. A resource's first change has at least one, and a verdict. */
  revisions: Revision[];
  /** Replace the spans of the same serial. */
  spans: Span[];
  activity: Activity[];
  /** Its findings are all that are open now, and replace those of the same rule and target. */
  verdict?: Verdict;
  /** Applied before the verdict. */
  closed: ClosedFinding[];
  /** Null once a resource that had gone is observed again. */
  goneAt?: Time | null;
  /** Set with `goneAt` where it was not seen to be deleted, and is only no longer watched. */
  isUnwatched?: boolean;
  /** What the engine needs back after a restart. Opaque to the store. */
  memory?: JsonObject;
}

/** A change that says nothing new. */
export function emptyChange({ id, key, uid, createdAt }: ResourceIdentity): ResourceChange {
  return { id, key, uid, createdAt, revisions: [], spans: [], activity: [], closed: [] };
}

export interface KindStatus extends GroupKind {
  plural: string;
  /** False for a kind that is served and not selected, or is watched only as evidence. */
  selected: boolean;
  /** Whether it can be selected. */
  custom: boolean;
  /** The worst among the namespaces asked for. */
  state: CoverageState | 'unwatched';
  why?: string;
  controllerId?: string;
  /** Why that controller was chosen, or why none was. */
  controllerWhy?: string;
  printerColumns?: PrinterColumn[];
}

export interface ControllerStatus {
  /** Safe in a URL, and unique across sources. */
  id: string;
  namespace: string;
  name: string;
  /** `Deployment`, `StatefulSet`, `DaemonSet`, `Pod`, or `Log` where only a log is known. */
  workload: string;
  health: 'running' | 'down' | 'unknown';
  why?: string;
  pods: { name: string; ready: boolean; restarts: number; image?: string; startedAt?: Time }[];
  logs: { origin: string; state: LogState; why?: string; dropped: number }[];
}

export interface ControllerChange {
  status: ControllerStatus;
  /** Restarts, new images and the like, to be added to those stored. The same key is the same happening. */
  happenings: { key: string; type: HappeningType; at: Time; text: string }[];
  /** Errors that name no resource. */
  activity: Activity[];
}

/** Time in which a kind, or without one the whole source, was not observed. */
export interface Gap {
  kind?: GroupKind;
  /** With `kind`, identifies the gap. */
  from: Time;
  to: Time | null;
  why: string;
}

/** A resource's hold on something outside its cluster. One for each resource. */
export interface ExternalClaim {
  resourceId: string;
  key: ObjectKey;
  /** Equal for two resources that manage the same thing. Null withdraws the claim. */
  identity: string | null;
  /** The current run of reconciling. */
  activeFrom: Time;
  activeTo: Time;
}

/** A claim from another source. */
export interface RivalClaim extends ExternalClaim {
  source: string;
  cluster: string;
}

export interface SourceStatus {
  state: SourceState;
  since: Time;
  why?: string;
  /** Every selected kind has been listed and judged once, or given up as unreadable. */
  ready: boolean;
  /** What is still being read, in words. */
  unread: string[];
  warnings: string[];
}

/** What one engine has to tell since it last did. The store commits it whole or not at all. */
export interface Batch {
  /** The engine's present. For a capture, the time that it is judged as of. */
  at: Time;
  status: SourceStatus;
  resources: ResourceChange[];
  kinds: KindStatus[];
  controllers: ControllerChange[];
  gaps: Gap[];
  claims: ExternalClaim[];
}

/** A resource that had not gone when its source last stopped. */
export interface RecalledResource extends ResourceIdentity {
  resourceVersion?: string;
  /** The time of its last stored change. */
  changedAt?: Time;
  openSpans: Span[];
  /** The highest serial among all its spans. */
  lastSerial: number;
  verdict: Verdict;
  memory?: JsonObject;
}
