import type { KindInfo } from './kind';
import type { GroupKind, KubeObject, ObjectKey } from './kube';
import type { Time } from './time';
import type { Unchecked } from './verdict';

/** Where log lines come from. A capture may know no more than a file's name. */
export interface LogOrigin {
  /** Unique within a source, and shown to people: `namespace/pod/container`, or a file's path. */
  id: string;
  namespace?: string;
  /** The pod's name or, for a loose file, its name less the extension. */
  pod?: string;
  container?: string;
  /** The API group that the user said this log is about. */
  group?: string;
}

export interface LogLine {
  /** The kubelet's time for the line, where it gave one. It is not part of `text`. */
  at?: Time;
  text: string;
}

/**
 * - `pending`: wanted, and not yet listed
 * - `listed`: every object was sent, and changes follow
 * - `forbidden`, `failing`: cannot be read at present; what was sent before may be out of date
 * - `dropped`: no longer served, or no longer selected
 */
export const COVERAGE_STATES = ['pending', 'listed', 'forbidden', 'failing', 'dropped'] as const;
export type CoverageState = (typeof COVERAGE_STATES)[number];

/**
 * - `following`: the backlog was sent, and new lines follow
 * - `ended`: the backlog was sent, and no more will come
 */
export const LOG_STATES = ['pending', 'following', 'ended', 'forbidden', 'failing'] as const;
export type LogState = (typeof LOG_STATES)[number];

export const SOURCE_STATES = ['connecting', 'live', 'stale', 'capture'] as const;
export type SourceState = (typeof SOURCE_STATES)[number];

/** Any object, Events included. The engine redacts it, and may keep it. */
export interface ObjectSeen {
  type: 'object';
  object: KubeObject;
  /** When the change was watched. Absent for a listed or captured object: its own times count. */
  at?: Time;
  /** Fetched only as evidence for others, so not to be judged. */
  supporting?: boolean;
  /** In a capture: it serves no selected resource, so no profile may adopt it as one. */
  unselected?: boolean;
  /** In a capture: it was picked out, so it does not show that others of its kind are absent. */
  savedSingly?: boolean;
  /** In a capture: no later revision follows, so there will be nothing to compare it with. */
  isLast?: boolean;
  /** In a capture: what the input leaves out of this object. The `what` of a lacking status is `status`. */
  unchecked?: Unchecked[];
  /** From an audit log: who wrote this revision at `at`, and with which program. */
  audit?: { user?: string; manager?: string };
}

/** Deleted, or a direct GET answered 404. Without `uid`, whatever has that name is gone. */
export interface ObjectGone {
  type: 'gone';
  key: ObjectKey;
  uid?: string;
  at: Time;
}

/** A write in an audit log. It follows the revision that it gave, if its body was logged. */
export interface WriteSeen {
  type: 'write';
  key: ObjectKey;
  at: Time;
  user: string;
  /** The field manager, which the API server takes from the request. */
  manager?: string;
  verb: 'create' | 'update' | 'patch' | 'delete';
  /** It went to the `status` subresource. */
  isStatus: boolean;
  /** Sent only for a controller's write that no successful one followed. */
  refusal?: { code: number; message?: string };
}

/** A direct GET was refused or failed. */
export interface ObjectUnreadable {
  type: 'unreadable';
  key: ObjectKey;
  why: string;
}

export interface KindSeen {
  type: 'kind';
  kind: KindInfo;
}

/** What can be seen of a kind. In a capture, `listed` stands for a typed list. */
export interface KindCoverage extends GroupKind {
  type: 'coverage';
  /** Empty for every namespace. */
  namespace: string;
  state: CoverageState;
  /** Whether its objects are resources, rather than evidence for others. */
  selected: boolean;
  /** Its resources are wanted from every namespace, so reading some in their place leaves a hole. */
  isWantedWhole?: boolean;
  at: Time;
  why?: string;
}

/** A watch could not be resumed. The list that follows has the result of what was missed. */
export interface KindGap extends GroupKind {
  type: 'gap';
  from: Time;
  to: Time;
}

export interface LogLines {
  type: 'log';
  origin: LogOrigin;
  lines: LogLine[];
}

export interface LogCoverage {
  type: 'log-coverage';
  origin: LogOrigin;
  state: LogState;
  at: Time;
  why?: string;
  /** Lines left out or cut short since the stream began. */
  dropped?: number;
}

/** `live` comes only after every selected kind was announced, as `pending` at least. */
export interface ConnectionChanged {
  type: 'connection';
  state: SourceState;
  /** For `stale`, when the source was last known to be current. */
  at: Time;
  why?: string;
}

/** Something for the user to know that stops nothing: a file that does not parse, a skewed clock. */
export interface SourceWarning {
  type: 'warning';
  text: string;
}

export type Observation =
  | ObjectSeen
  | ObjectGone
  | WriteSeen
  | ObjectUnreadable
  | KindSeen
  | KindCoverage
  | KindGap
  | LogLines
  | LogCoverage
  | ConnectionChanged
  | SourceWarning;

/**
 * What the engine needs from a live source beyond the selected kinds:
 *
 * - `kind`: watch it in that namespace (empty: everywhere) as supporting objects. Answered by a
 *   `coverage`, which is `dropped` if no such kind is served. The demand then stands, and the watch
 *   starts when the kind appears. A Secret or ConfigMap from a watch has no `data`.
 * - `release`: undo the `kind` demand for that kind and namespace. It has no answer: the engine
 *   forgets the objects itself, and a later `kind` demand sends them all again.
 * - `object`: GET it once. Answered by `object`, `gone` or `unreadable`. A Secret or ConfigMap then
 *   has `data`, with every key and empty values.
 * - `logs`: follow exactly these containers, from an hour back. Answered by a `log-coverage` each.
 */
export type Demand =
  | ({ type: 'kind'; namespace: string } & GroupKind)
  | ({ type: 'release'; namespace: string } & GroupKind)
  | { type: 'object'; key: ObjectKey }
  | { type: 'logs'; containers: LogTarget[] };

export interface LogTarget {
  namespace: string;
  pod: string;
  container: string;
  /** Above zero, the previous container's log is read too. */
  restarts: number;
}

export function originOf({ namespace, pod, container }: Omit<LogTarget, 'restarts'>): LogOrigin {
  return { id: `${namespace}/${pod}/${container}`, namespace, pod, container };
}
