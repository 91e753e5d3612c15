import { earliest, latest } from '@/lib/model/extremes';
import { valueAt } from '@/lib/model/field-path';
import { asNumber, asObject } from '@/lib/model/json';
import { keyOf } from '@/lib/model/kube';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';
import { parseTime, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { KindProfile } from '@/lib/profiles/schema';
import { readStatus } from '@/lib/status/read-status';
import type { StatusReading } from '@/lib/status/reading';
import { externalIdentity, variantOf } from './identity';
import { readStatusMarks } from './status-marks';
import type { StatusMarks } from './status-marks';
import { readWrites, writeOf } from './writes';
import type { Write } from './writes';

/** All that the rules need from an object's body, which is not kept. */
export interface Facts {
  key: ObjectKey;
  createdAt?: Time;
  /** Set while it is being deleted. */
  deletion?: { at: Time; finalizers: string[] };
  generation?: number;
  status: StatusReading;
  marks: StatusMarks;
  writes: Write[];
  /** Set while it is suspended. `timed` is a pause with an end of its own. */
  suspension?: { field: string; write?: Write; timed: boolean };
  counts?: StatusReading['counts'];
  /** How many members its spec asks for, whether or not its status counts them. */
  replicas?: number;
  identity?: string;
  variant: string;
  /** Set on an object that is one revision of its owner, such as a ReplicaSet. */
  isRevision: boolean;
}

const PAUSE_END = /(pause|suspend).*(until|duration|expir|for$)|resume(At|After|Time)/i;
const REVISION_KEY = /(revision|generation|template-hash)$/i;

function hasKey(fields: object | undefined, pattern: RegExp): boolean {
  return fields !== undefined && Object.keys(fields).some((key) => pattern.test(key));
}

function readSuspension(object: KubeObject, field: string): Facts['suspension'] {
  const timed =
    hasKey(asObject(object.spec), PAUSE_END) || hasKey(object.metadata.annotations, PAUSE_END);
  return { field, write: writeOf(object, field), timed };
}

function readPool(object: KubeObject, pool: NonNullable<KindProfile['pool']>): Facts['counts'] {
  const desired = asNumber(valueAt(object, pool.size));
  const ready = asNumber(valueAt(object, pool.ready)) ?? 0;
  return desired === undefined ? undefined : { desired, ready, field: pool.ready };
}

export function readFacts(object: KubeObject, profile: KindProfile): Facts {
  const { metadata } = object;
  const status = readStatus(object, profile);
  const deletedAt = parseTime(metadata.deletionTimestamp);
  return {
    key: keyOf(object),
    createdAt: parseTime(metadata.creationTimestamp),
    deletion: deletedAt ? { at: deletedAt, finalizers: metadata.finalizers ?? [] } : undefined,
    generation: metadata.generation,
    status,
    marks: readStatusMarks(object.status),
    writes: readWrites(object),
    suspension: status.suspension && readSuspension(object, status.suspension.field),
    counts: profile.pool ? readPool(object, profile.pool) : status.counts,
    replicas: asNumber(asObject(object.spec)?.replicas),
    identity: externalIdentity(object, profile.identity),
    variant: variantOf(object),
    isRevision:
      metadata.ownerReferences !== undefined &&
      (hasKey(metadata.labels, REVISION_KEY) || hasKey(metadata.annotations, REVISION_KEY)),
  };
}

/** A manager that owns status too is left out: without a status subresource, its time is no edit's. */
export function specWrittenAt({ writes }: Facts): Time | undefined {
  return latest(writes.map((write) => (write.spec && !write.status ? write.at : undefined)));
}

export function statusWrittenAt({ writes }: Facts): Time | undefined {
  return latest(writes.map((write) => (write.status ? write.at : undefined)));
}

/** The latest moment that the object itself records. */
export function lastTouchedAt(facts: Facts): Time | undefined {
  const { createdAt, deletion, marks, writes } = facts;
  return latest([createdAt, deletion?.at, marks.newestTime, ...writes.map((write) => write.at)]);
}

/** The controller's clock is not the API server's. */
const CLOCK_SLACK = 5 * SECOND;

/** What was said earlier was about a namesake. A restored object's status is older than it is. */
export function lifeStart({ createdAt, status }: Facts): Time {
  return createdAt === undefined
    ? 0
    : (earliest([createdAt, status.claim.since]) ?? 0) - CLOCK_SLACK;
}
