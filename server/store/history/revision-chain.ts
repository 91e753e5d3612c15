// Decides which versions of an object become revisions. An edit always does. What a controller
// rewrites by itself does too, until it comes so fast that it would crowd out the rest of history.
// Then several versions share one revision, which records how many it stands for and until when.
import { childPath } from '@/lib/model/field-path';
import type { Json, JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { redactObject } from '@/lib/redaction/redact-object';
import type { Revision } from '@/server/engine/batch';
import { toFlag } from '../database/tables';
import type { BodyRow, RevisionRow } from '../database/tables';
import { fromJson } from '../database/text';
import { applyStoredPatch, childOf, createPatch, definedKeys, storedPatch } from './patch';
import type { Patch } from './patch';

/** After a burst of routine changes, one revision is kept for each interval. */
const ROUTINE_BURST = 50;
const ROUTINE_INTERVAL = 15 * MINUTE;
const LISTED_FIELDS = 8;

const BOOKKEEPING = new Set(['metadata.resourceVersion', 'metadata.managedFields']);
const TIMESTAMP = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.]*(Z| ?[+-][\d:]+( UTC)?)?$/;

const isTimestamp = (value: unknown): boolean => typeof value === 'string' && TIMESTAMP.test(value);
const isStatusField = (field: string): boolean => /^status($|[.[])/.test(field);

interface Difference {
  changed: string[];
  /** Fields outside the spec in which a timestamp only moved. */
  moved: string[];
}

/** The fields that a patch of `body` touches, apart from the API server's bookkeeping. */
function differenceOf(body: Json, patch: Patch): Difference {
  const difference: Difference = { changed: [], moved: [] };
  const note = (path: string, how: keyof Difference = 'changed'): void => {
    if (!BOOKKEEPING.has(path)) difference[how].push(path);
  };
  const visit = (from: Json | undefined, edit: Patch, path: string): void => {
    if (Array.isArray(edit)) {
      const hasMoved = isTimestamp(from) && isTimestamp(edit[0]) && !path.startsWith('spec.');
      return note(path, hasMoved ? 'moved' : 'changed');
    }
    if (BOOKKEEPING.has(path) || edit.length !== undefined) return note(path);
    if (edit.keys) {
      const kept = new Set(edit.keys);
      const dropped = definedKeys(from as JsonObject).filter((key) => !kept.has(key));
      for (const key of dropped) note(childPath(path, key));
    }
    for (const [key, child] of edit.set) {
      const field = Array.isArray(from) ? `${path}[${key}]` : childPath(path, key);
      visit(childOf(from, key), child, field);
    }
  };
  visit(body, patch, '');
  return difference;
}

const listed = (fields: string[]): string =>
  JSON.stringify([...new Set(fields)].slice(0, LISTED_FIELDS));

/** A revision from an export is stored as it was, and never merged into another. */
export interface StoredRevision extends Revision {
  restored?: { number: number; fields: string[]; merged?: { changes: number; until: Time } };
}

export type ChainHead = BodyRow & RevisionRow;
type Row = Omit<RevisionRow, 'resource_id'>;

/** Adds revisions to one resource's history: its current body, and patches that lead back. */
export class RevisionChain {
  /** What must be written, oldest first. The last is the latest revision. */
  readonly rows: Row[] = [];
  /** When the object last changed in more than a timestamp in its status, if it did. */
  changedAt?: Time;
  private body?: Json;
  private latest?: Row;
  private busyUntil = 0;

  constructor(head?: ChainHead) {
    if (!head) return;
    const { resource_id, body, busy_until, revision, ...latest } = head;
    this.body = fromJson<Json>(body);
    this.busyUntil = busy_until;
    this.latest = latest;
  }

  add(revision: StoredRevision): void {
    const { latest, body } = this;
    if (revision.restored || !latest || body === undefined) {
      return this.append(revision, revision.restored?.fields ?? [], false);
    }
    const patch = createPatch(revision.body, body);
    if (!patch) return;
    let { changed, moved } = differenceOf(revision.body, patch);
    if (!changed.every(isStatusField)) {
      // An earlier release may have masked less of the stored body, and that is no edit.
      const masked = createPatch(revision.body, redactObject(body as KubeObject));
      ({ changed, moved } = differenceOf(revision.body, masked ?? { set: [] }));
    }
    const notable = [...changed, ...moved.filter((field) => !isStatusField(field))];
    if (notable.length > 0) this.changedAt = Math.max(revision.at, latest.at);
    if (!changed.every(isStatusField)) return this.append(revision, notable, false, patch);
    if (notable.length + moved.length === 0) return this.replaceLatest(latest, revision.body);

    // A heartbeat must never show up in the diff of an edit, or under another writer's name.
    const isSameWriter = latest.writer === (revision.writer.name ?? null);
    const takesHeartbeats = latest.patch === null || (latest.routine === 1 && isSameWriter);
    const merged_until = Math.max(revision.at, latest.merged_until ?? latest.at);
    if (notable.length === 0 && takesHeartbeats) {
      return this.replaceLatest({ ...latest, merged_until }, revision.body);
    }

    const fields = notable.length > 0 ? notable : moved;
    const isBusy = this.busyUntil - revision.at > ROUTINE_BURST * ROUTINE_INTERVAL;
    if (!isBusy) this.busyUntil = Math.max(this.busyUntil, revision.at) + ROUTINE_INTERVAL;
    if (!isBusy || !latest.routine) return this.append(revision, fields, true, patch);
    const merged: Row = {
      ...latest,
      ...(!isSameWriter && { writer: null, certainty: 'unknown' }),
      fields: listed([...fromJson<string[]>(latest.fields), ...fields]),
      merged_changes: latest.merged_changes + 1,
      merged_until,
    };
    this.replaceLatest(merged, revision.body);
  }

  /** Undefined if nothing was added. */
  bodyRow(resourceId: number): BodyRow | undefined {
    const revision = this.rows.at(-1)?.number;
    if (revision === undefined) return undefined;
    const body = JSON.stringify(this.body);
    return { resource_id: resourceId, revision, busy_until: this.busyUntil, body };
  }

  private append(
    revision: StoredRevision,
    fields: string[],
    isRoutine: boolean,
    patch?: Patch,
  ): void {
    const { body, writer, restored } = revision;
    const { latest } = this;
    // A listed object's own times can be older than a change that was watched.
    const at = Math.max(revision.at, latest?.merged_until ?? latest?.at ?? 0);
    if (!isRoutine) this.changedAt = at;
    this.latest = {
      number: restored?.number ?? (latest?.number ?? 0) + 1,
      at,
      generation: body.metadata.generation ?? null,
      writer: writer.name ?? null,
      certainty: writer.certainty,
      routine: toFlag(isRoutine),
      fields: listed(fields),
      patch: this.body === undefined ? null : storedPatch(body, this.body, patch),
      merged_changes: restored?.merged?.changes ?? 0,
      merged_until: restored?.merged?.until ?? null,
    };
    this.rows.push(this.latest);
    this.body = body;
  }

  /** Gives the latest revision a new body, and so a new patch to the revision before it. */
  private replaceLatest(row: Row, body: Json): void {
    const patch = row.patch && storedPatch(body, applyStoredPatch(this.body ?? null, row.patch));
    this.latest = { ...row, patch };
    this.rows.splice(-1, 1, this.latest);
    this.body = body;
  }
}
