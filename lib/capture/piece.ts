import type { JsonObject } from '@/lib/model/json';
import type { GroupKind, KubeObject } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';

export interface ObjectPiece {
  type: 'object';
  object: KubeObject;
  /** Rebuilt from `kubectl describe`, which loses detail. */
  described?: boolean;
  /** Its last state, from a DELETED watch event. */
  deleted?: boolean;
  /** It was asked for by name or by label, or its list is not whole. */
  savedSingly?: boolean;
  /** It is an item of a whole list. */
  listed?: boolean;
}

/** An object whose kind must be worked out from the rest of the capture. */
export interface KindlessPiece {
  type: 'kindless';
  value: JsonObject;
  name: string;
}

export interface ListPiece extends GroupKind {
  type: 'list';
  /** Those of its items, empty for a cluster-scoped item. */
  namespaces: string[];
  /** False where it was cut short, or an item could not be read. */
  whole: boolean;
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

export interface TakenPiece {
  type: 'taken';
  at: Time;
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
  | ListPiece
  | EventRowPiece
  | RefusalPiece
  | TakenPiece
  | ProblemPiece;
