import type { JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import type { ObjectSeen, WriteSeen } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { Unchecked } from '@/lib/model/verdict';
import type { AuditEntry } from './audit/audit-entries';

export interface ObjectPiece {
  type: 'object';
  object: KubeObject;
  /** Rebuilt from `kubectl describe`, which loses detail. */
  described?: boolean;
  /** It is from a recording or an audit log, which gives its states in order. */
  recorded?: Pick<ObjectSeen, 'at' | 'audit'>;
  /** Set on its last state. */
  deletion?: { at?: Time };
  /** From an audit log: the write that gave this state, and those up to the next. */
  writes?: WriteSeen[];
  /** It was asked for by name or by label, rather than with all others of its kind. */
  savedSingly?: boolean;
  unchecked?: Unchecked[];
  list?: ListPiece;
}

/** An object whose kind must be worked out from the rest of the capture. */
export interface KindlessPiece {
  type: 'kindless';
  json: string;
  list?: ListPiece;
}

/** As much of an object as someone pasted. */
export interface PartialPiece {
  type: 'partial';
  /** A row of `kubectl get`, a part of an object, or one condition that more may follow. */
  form: 'row' | 'fragment' | 'condition';
  /** As it was written: `Cache`, `caches` or `cache.example.org`. */
  kind?: string;
  apiVersion?: string;
  name?: string;
  namespace?: string;
  fields: JsonObject;
  events?: EventRowPiece[];
  age?: number;
  /** The same for all rows of one table. */
  table?: object;
  /** It is a row of a table of all objects of its kind in its namespace. */
  isListing?: boolean;
}

/** Its items point to it. A long list's items are passed on before its fields are known. */
export interface ListPiece {
  type: 'list';
  /** The kind of its items, where the list is typed. */
  of?: { apiVersion: string; kind: string };
  /** False where it was cut short, or an item could not be read. */
  whole: boolean;
  hasBrokenItem?: boolean;
}

/** An Event as a table shows it: with ages for times, and its object perhaps only half named. */
export interface EventRowPiece {
  type: 'event-row';
  about: { kind: string; name: string; namespace?: string; apiVersion?: string; uid?: string };
  eventType: string;
  reason: string;
  message: string;
  reporter?: string;
  count: number;
  lastAge: number;
  firstAge: number;
}

/** The API server refused to list a kind or, with `name`, answered that an object is not there. */
export interface RefusalPiece {
  type: 'refusal';
  group: string;
  plural: string;
  /** Undefined where the command did not say. */
  namespace?: string;
  name?: string;
  why: string;
}

export interface AuditPiece {
  type: 'audit';
  entry: AuditEntry;
}

export interface ProblemPiece {
  type: 'problem';
  /** From 1. A section's reader counts from the section's start. */
  line: number;
  text: string;
}

/** Whatever a capture's text can tell, apart from its logs. */
export type Piece =
  | ObjectPiece
  | KindlessPiece
  | PartialPiece
  | ListPiece
  | EventRowPiece
  | RefusalPiece
  | AuditPiece
  | ProblemPiece;
