import { compact } from '@/lib/model/compact';
import { valueAt } from '@/lib/model/field-path';
import { asNumber, asObject } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import { keyOf } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import { parseTime, SECOND } from '@/lib/model/time';
import type { KindProfile } from '@/lib/profiles/schema';
import { readStatus } from '@/lib/status/read-status';
import { readBlame } from './blame';
import { readTiming } from './deadlines';
import type { Facts } from './facts';
import { externalIdentity, outlineOf, variantOf } from './identity';
import { readStatusMarks } from './status-marks';
import {
  readImages,
  readReplicas,
  readVersion,
  readWantedCounts,
  readWantedValues,
} from './wanted-values';
import { readWrites, writeOf } from './writes';

const PAUSE_END = /(pause|suspend).*(until|duration|expir|for$)|resume(At|After|Time)/i;
const REVISION_KEY = /(revision|generation|template-hash)$/i;
const DONE = /: (succeeded|completed?|finished)$|^completed?=true$/i;
const FIRST_PHASE = /\b(creating|provisioning|initiali[sz]ing|installing|bootstrapping|new)$/i;

function hasKey(fields: object | undefined, pattern: RegExp): boolean {
  return fields !== undefined && Object.keys(fields).some((key) => pattern.test(key));
}

/** A finalizer's domain seldom equals its group, but shares the word that names the project. */
function isOfDomain(finalizer: string, group: string): boolean {
  if (group !== '' && finalizer.includes(group)) return true;
  const words = group.split('.').slice(0, -1);
  return words.some((word) => word.length > 3 && finalizer.split(/[./]/).includes(word));
}

/** `status.binding` is the Service Binding convention for the Secret that holds how to connect. */
const NAMES_A_SECRET = /^binding$|^(?!last|prev|old|next|pending|missing)\w*secret(Name|Ref)$/i;

/** A Secret that it made is named after it. A kind of secret may name one that is kept elsewhere. */
function readMadeSecrets({ kind, status, metadata }: KubeObject): Facts['madeSecrets'][number][] {
  const fields = kind.includes('Secret') || !metadata.namespace ? undefined : asObject(status);
  const made = [];
  for (const key in fields) {
    if (!NAMES_A_SECRET.test(key)) continue;
    const reference = asObject(fields[key]);
    const name = reference ? reference.name : key !== 'binding' && fields[key];
    const isHere = (reference?.namespace ?? metadata.namespace) === metadata.namespace;
    if (isHere && typeof name === 'string' && name.startsWith(metadata.name)) {
      made.push({ field: `status.${key}`, name });
    }
  }
  return made;
}

/** Whether a spec gives a name, at its top or as the `name` of a reference there. */
function isNamedIn(spec: Json | undefined, name: string): boolean {
  return Object.values(asObject(spec) ?? {}).some((one) => (asObject(one)?.name ?? one) === name);
}

/** Whether it chose its owners itself, and is tied to them only so as to be deleted with them. */
function isAttached({ metadata, spec }: KubeObject): boolean {
  const owners = metadata.ownerReferences ?? [];
  return (
    owners.length > 0 &&
    owners.every(({ controller, name }) => !controller && isNamedIn(spec, name))
  );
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

/** `deletionTimestamp` is the end of the grace period, which for a Pod lies in the future. */
function readDeletion({ metadata }: KubeObject): Facts['deletion'] {
  const deadline = parseTime(metadata.deletionTimestamp);
  if (deadline === undefined) return undefined;
  const grace = (asNumber(metadata.deletionGracePeriodSeconds) ?? 0) * SECOND;
  return { at: deadline - grace, finalizers: metadata.finalizers ?? [] };
}

export function readFacts(object: KubeObject, profile: KindProfile): Facts {
  const { metadata } = object;
  const status = readStatus(object, profile);
  const marks = readStatusMarks(object.status);
  const isUnwell = status.state === 'failed' || status.state === 'progressing';
  const key = keyOf(object);
  return {
    key,
    createdAt: parseTime(metadata.creationTimestamp),
    deletion: readDeletion(object),
    generation: metadata.generation,
    status,
    marks,
    writes: readWrites(object),
    suspension: status.suspension && readSuspension(object, status.suspension.field),
    counts: profile.pool ? readPool(object, profile.pool) : status.counts,
    replicas: readReplicas(object),
    identity: externalIdentity(object, profile.identity),
    variant: variantOf(object),
    outline: outlineOf(object),
    isRevision:
      metadata.ownerReferences !== undefined &&
      (key.kind.endsWith('Revision') ||
        hasKey(metadata.labels, REVISION_KEY) ||
        hasKey(metadata.annotations, REVISION_KEY)),
    isAttached: isAttached(object),
    isPartitioned:
      key.kind === 'StatefulSet' &&
      Boolean(valueAt(object, 'spec.updateStrategy.rollingUpdate.partition')),
    hasOwnFinalizer: (metadata.finalizers ?? []).some((name) => isOfDomain(name, key.group)),
    saysDone: status.state === 'ready' && DONE.test(status.claim.text),
    isInFirstPhase: status.state === 'progressing' && FIRST_PHASE.test(status.claim.text),
    blame: isUnwell ? readBlame(status.claim, object.status) : undefined,
    timing: readTiming(object, profile, marks),
    wanted: compact(readWantedValues(object)),
    wantedCounts: compact(readWantedCounts(object)),
    version: readVersion(object),
    madeSecrets: compact(readMadeSecrets(object)),
    images: compact(readImages(object)),
  };
}
