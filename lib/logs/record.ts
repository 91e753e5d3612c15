import type { JsonObject } from '@/lib/model/json';
import type { ObjectKey } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import type { Basis } from '@/lib/model/verdict';

export type LogLevel = 'debug' | 'info' | 'warning' | 'error';

/** One entry of a log, whatever its format, with its continuation lines. */
export interface LogRecord {
  at?: Time;
  level: LogLevel;
  /** Its level says that the process is ending. */
  isFatal?: boolean;
  logger?: string;
  message: string;
  /** The error that it carries apart from its message. */
  error?: string;
  fields: JsonObject;
  /** The entry as it was written, with its stack trace cut short. Not yet redacted. */
  raw: string;
}

/** Its error, or else a sentence under a key such as `reason` or `updateError`. */
export function causeOf({ error, fields }: LogRecord): string | undefined {
  if (error !== undefined) return error;
  for (const key in fields) {
    const value = fields[key];
    const mayBeCause = key === 'reason' || key.endsWith('Error');
    if (mayBeCause && typeof value === 'string' && value.includes(' ')) return value;
  }
  return undefined;
}

/** Its message, followed by its cause unless the message already has that. */
export function textOf(record: LogRecord): string {
  const { message } = record;
  const cause = causeOf(record) ?? '';
  if (message.includes(cause)) return message;
  return message === '' ? cause : `${message}: ${cause}`;
}

/**
 * - `error`: a failure to reconcile, at whatever level it was logged
 * - `retry`: a conflict or another failure that is routine and is retried
 * - `success`: says that the work was done, or that all is as it should be
 * - `suspended`: says that the resource is being left alone
 * - `work`: any other sign of reconciling it
 * - `echo`: an Event written to the log
 * - `stalled`: the controller cannot list or watch, or lost its lease
 * - `status-refused`: the controller is forbidden to write a resource's status
 * - `fatal`: the process is ending
 * - `other`: none of these
 */
export type LogMeaning =
  | 'error'
  | 'retry'
  | 'success'
  | 'suspended'
  | 'work'
  | 'echo'
  | 'stalled'
  | 'status-refused'
  | 'fatal'
  | 'other';

/** What a log record or an Event means, and how far that reading can be trusted. */
export interface Classification {
  meaning: LogMeaning;
  basis: Basis;
  /** The controller says that it will not try again. */
  isFinal: boolean;
}

/** The resources that a log may be about. */
export interface SubjectDirectory<Subject extends { key: ObjectKey }> {
  /**
   * Given a namespace, it gives those in it and those that are cluster-scoped. Given none, it gives
   * all, which can be thousands. It is called for every word of a log, so it must not copy them.
   */
  named(name: string, namespace?: string): readonly Subject[];
  /** Whether this log may speak of the resource. Without this, it may speak of any. */
  accepts?(subject: Subject): boolean;
  /** The resource of the kind of that name, if there is exactly one. Case is ignored. */
  onlyOfKind?(kind: string): Subject | undefined;
  withUid(uid: string): Subject | undefined;
  /** Whether the source has a kind of that name, resource or not. Case is ignored. */
  isKind(kind: string): boolean;
}

export interface Attribution<Subject> {
  subject: Subject;
  basis: Basis;
}
