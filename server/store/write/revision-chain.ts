import type { Json } from '@/lib/model/json';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Revision } from '@/server/engine/batch';
import { toFlag } from '../database/tables';
import type { BodyRow, RevisionRow } from '../database/tables';
import { fromJson } from '../database/text';
import { applyPatch, createPatch } from '../patch';
import type { Patch } from '../patch';
import { changedFields } from './changed-fields';

/** After a burst of status changes, one is kept for each interval, and the rest fold into it. */
const STATUS_BURST = 50;
const STATUS_INTERVAL = 15 * MINUTE;
const LISTED_FIELDS = 8;

export type ChainHead = BodyRow & RevisionRow;

const isStatusField = (field: string): boolean => /^status($|[.[])/.test(field);

/** Adds revisions to one resource's history: its current body, and patches that lead back. */
export class RevisionChain {
  /** What must be written, oldest first. The last is the latest revision. */
  readonly rows: RevisionRow[] = [];
  /** When the object last changed in more than a timestamp, if it did. */
  changedAt?: Time;
  private body?: Json;
  private latest?: RevisionRow;
  private busyUntil = 0;

  constructor(head?: ChainHead) {
    if (!head) return;
    const { body, busy_until, revision, ...latest } = head;
    this.body = fromJson<Json>(body);
    this.busyUntil = busy_until;
    this.latest = latest;
  }

  add(revision: Revision): void {
    const { latest, body } = this;
    if (revision.restored) {
      const back = body === undefined ? undefined : createPatch(revision.body, body);
      return this.append(revision, revision.restored.fields, back);
    }
    if (!latest || body === undefined) return this.append(revision, [], undefined);
    const patch = createPatch(revision.body, body);
    if (!patch) return;

    const fields = changedFields(revision.body, patch);
    if (fields.length === 0) return this.fold(latest, revision.body);
    if (!fields.every(isStatusField)) return this.append(revision, fields, patch);

    const busy = this.busyUntil - revision.at > STATUS_BURST * STATUS_INTERVAL;
    if (busy && latest.status_only) {
      const allFields = new Set([...fromJson<string[]>(latest.fields), ...fields]);
      this.changedAt = revision.at;
      return this.fold(
        this.row(latest.number, revision, [...allFields], latest.patch),
        revision.body,
      );
    }
    if (!busy) this.busyUntil = Math.max(this.busyUntil, revision.at) + STATUS_INTERVAL;
    this.append(revision, fields, patch);
  }

  revisionRows(resourceId: number): RevisionRow[] {
    for (const row of this.rows) row.resource_id = resourceId;
    return this.rows;
  }

  /** Undefined if nothing was added. */
  bodyRow(resourceId: number): BodyRow | undefined {
    const revision = this.rows.at(-1)?.number;
    if (revision === undefined) return undefined;
    const body = JSON.stringify(this.body);
    return { resource_id: resourceId, revision, busy_until: this.busyUntil, body };
  }

  private append(revision: Revision, fields: string[], patch: Patch | undefined): void {
    const number = revision.restored?.number ?? (this.latest?.number ?? 0) + 1;
    this.latest = this.row(number, revision, fields, patch ? JSON.stringify(patch) : null);
    this.rows.push(this.latest);
    this.body = revision.body;
    this.changedAt = this.latest.at;
  }

  /** Gives the latest revision a new body, and so a new patch to the revision before it. */
  private fold(row: RevisionRow, body: Json): void {
    const previous = row.patch && applyPatch(this.body, fromJson<Patch>(row.patch));
    const patch = previous ? JSON.stringify(createPatch(body, previous) ?? { set: [] }) : null;
    this.latest = { ...row, patch };
    this.rows.splice(-1, 1, this.latest);
    this.body = body;
  }

  private row(
    number: number,
    { at, body, writer }: Revision,
    fields: string[],
    patch: string | null,
  ): RevisionRow {
    return {
      // A new resource has no id until its row is inserted.
      resource_id: 0,
      number,
      // A listed object's own times can be older than a change that was watched.
      at: Math.max(at, this.latest?.at ?? at),
      generation: body.metadata.generation ?? null,
      writer: writer.name ?? null,
      certainty: writer.certainty,
      status_only: toFlag(fields.length > 0 && fields.every(isStatusField)),
      fields: JSON.stringify(fields.slice(0, LISTED_FIELDS)),
      patch,
    };
  }
}
