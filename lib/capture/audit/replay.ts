import { asNumber, asObject, isObject, sameJson } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import { toKubeObject } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import { formatTime } from '@/lib/model/time';
import type { ObjectPiece } from '../piece';
import { withJsonPatch } from '../recording';
import type { AuditedName, LoggedWrite } from './audit-log';

export interface Replayed {
  /** Oldest first. One that was the last of its life has a `deletion`. */
  revisions: ObjectPiece[];
  /** A revision was worked out from a request, and lacks what the API server added. */
  isRebuilt: boolean;
}

function withMergePatch(value: Json | undefined, patch: Json | undefined): Json | undefined {
  if (!isObject(patch)) return patch ?? undefined;
  const merged = { ...asObject(value) };
  for (const [key, item] of Object.entries(patch))
    Object.defineProperty(merged, key, {
      value: withMergePatch(merged[key], item),
      enumerable: true,
      writable: true,
    });
  return merged;
}

/** What the API server would have made of a request, as far as that can be told without it. */
function rebuilt(write: LoggedWrite, request: Json, before?: KubeObject): KubeObject | undefined {
  if (write.verb === 'patch' && !before) return undefined;
  const object =
    before && Array.isArray(request)
      ? withJsonPatch(before, request)
      : toKubeObject(write.verb === 'patch' ? withMergePatch(before, request) : request);
  if (!object) return undefined;
  const base = before ?? object;
  const generation = write.verb === 'create' ? 0 : base.metadata.generation;
  const isNewSpec = write.verb === 'create' || !sameJson(base.spec, object.spec);
  object.metadata = {
    ...object.metadata,
    uid: object.metadata.uid ?? before?.metadata.uid,
    resourceVersion: undefined,
    creationTimestamp:
      write.verb === 'create' ? formatTime(write.at) : base.metadata.creationTimestamp,
    generation: generation === undefined ? undefined : generation + Number(isNewSpec),
  };
  return object;
}

/** The object after a write, if the write shows it. */
function after(write: LoggedWrite, before: KubeObject | undefined): KubeObject | undefined {
  if (write.body !== undefined) {
    const body = JSON.parse(write.body) as Json;
    return write.isRequest ? rebuilt(write, body, before) : toKubeObject(body);
  }
  if (write.verb !== 'delete' || !before?.metadata.finalizers?.length) return undefined;
  const { deletionTimestamp = formatTime(write.at) } = before.metadata;
  return {
    ...before,
    metadata: { ...before.metadata, deletionTimestamp, resourceVersion: undefined },
  };
}

/** A deletion takes effect at once, or with the write that removes the last finalizer. */
function isGone(write: LoggedWrite, object: KubeObject): boolean {
  const { deletionTimestamp, deletionGracePeriodSeconds, finalizers = [] } = object.metadata;
  const ofNamespace = object.kind === 'Namespace' ? asObject(object.spec)?.finalizers : undefined;
  const isHeld =
    finalizers.length > 0 || Array.isArray(ofNamespace) || !!deletionGracePeriodSeconds;
  return !isHeld && (write.verb === 'delete' || deletionTimestamp !== undefined);
}

function isNews(object: KubeObject, before: KubeObject | undefined): boolean {
  const [version, earlier] = [object, before].map((each) =>
    asNumber(each?.metadata.resourceVersion),
  );
  return version === undefined || earlier === undefined
    ? !sameJson(object, before)
    : version > earlier;
}

/** Turns the successful writes to one name, oldest first, into the states that it went through. */
export function replay({ name, namespace }: AuditedName, writes: LoggedWrite[]): Replayed {
  const replayed: Replayed = { revisions: [], isRebuilt: false };
  let life: ObjectPiece[] = [];
  const endLife = (): void => {
    // A request to create has no uid yet.
    const uid = life.at(-1)?.object.metadata.uid;
    for (const { object } of life) object.metadata.uid ??= uid;
    // With no uid, nothing would tell this life from the one before.
    if (uid === undefined && life.length > 0) replayed.revisions = [];
    replayed.revisions.push(...life);
    life = [];
  };

  for (const write of writes) {
    const { at, user, manager } = write;
    if (write.verb === 'create') endLife();
    const before = life.at(-1)?.object;
    const object = after(write, before);
    const isRevision = object !== undefined && isNews(object, before);
    if (isRevision) {
      Object.assign(object.metadata, { name, namespace: namespace || undefined });
      life.push({
        type: 'object',
        object,
        savedSingly: true,
        recorded: { at, audit: { user, manager } },
      });
      replayed.isRebuilt ||= write.isRequest === true;
    }
    const last = life.at(-1);
    if (last && isGone(write, object ?? last.object)) {
      last.deletion = { at };
      endLife();
    }
  }
  endLife();
  return replayed;
}
