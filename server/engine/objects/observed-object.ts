import { lastTouchedAt, statusWrittenAt } from '@/lib/evidence/facts';
import { NONE } from '@/lib/model/compact';
import { valueAt } from '@/lib/model/field-path';
import { asObject } from '@/lib/model/json';
import { groupOf, keyOf } from '@/lib/model/kube';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';
import { MINUTE, parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { labelledOwner } from '@/lib/references/labelled-owner';
import type { KindDirectory } from '@/lib/references/reference';
import { isWorkload } from '../built-in-kinds';
import type { Change } from '../changes';
import type { ObjectIndex, ObservedObject, Owner, Resource } from './object-index';

export function ownersOf(body: KubeObject, kinds: KindDirectory): Owner[] {
  const { kind, metadata } = body;
  if (!metadata.ownerReferences?.length) {
    const labelled = isWorkload(keyOf(body)) && labelledOwner(body, kinds);
    return labelled ? [{ isLabelled: true, ...labelled }] : [];
  }
  const owners = metadata.ownerReferences.map(({ apiVersion, kind, name, uid }): Owner => {
    return { group: groupOf(apiVersion), kind, name, uid };
  });
  // A pod's Deployment follows from the name of its ReplicaSet, so ReplicaSets need not be watched.
  const suffix = `-${metadata.labels?.['pod-template-hash']}`;
  const set = owners.find((owner) => owner.kind === 'ReplicaSet' && owner.name.endsWith(suffix));
  if (kind !== 'Pod' || !set) return owners;
  return [
    ...owners,
    { group: 'apps', kind: 'Deployment', name: set.name.slice(0, -suffix.length) },
  ];
}

export function newObject({ metadata }: KubeObject, key: ObjectKey): ObservedObject {
  const createdAt = parseTime(metadata.creationTimestamp);
  const { uid, resourceVersion } = metadata;
  return {
    key,
    uid,
    resourceVersion,
    createdAt,
    owners: NONE,
    state: undefined,
    resource: undefined,
    isResource: false,
    isTerminating: false,
  };
}

export function refresh(object: ObservedObject, body: KubeObject): void {
  const { resourceVersion, deletionTimestamp } = body.metadata;
  const data = asObject(body.data);
  const isSameVersion = resourceVersion !== undefined && resourceVersion === object.resourceVersion;
  if (data) object.keys = Object.keys({ ...data, ...asObject(body.binaryData) });
  else if (object.keys && !isSameVersion) object.keys = undefined;
  object.resourceVersion = resourceVersion;
  object.isTerminating = deletionTimestamp !== undefined;
  if (body.apiVersion === 'v1' && body.kind === 'Service') {
    object.selector = asObject(valueAt(body, 'spec.selector'));
  } else if (isWorkload(object.key)) {
    object.podLabels =
      asObject(valueAt(body, 'spec.template.metadata.labels')) ??
      asObject(valueAt(body, 'spec.selector.matchLabels'));
  }
}

/**
 * All that rules read of an object when they judge another. While this stays the same, those others are
 * not judged again, so a heartbeat in a resource that thousands name costs nothing.
 */
export function outwardFace(object: ObservedObject): unknown[] {
  const { keys, owners, selector, podLabels, release, state, resource } = object;
  if (!state) return [keys, owners, selector];
  const { facts, past } = state;
  const { lanes, readyAt, observedGeneration, ...status } = facts.status;
  const isAtRest = status.state === 'ready' && !status.finished && !status.disabled;
  const readyTime = status.claim.since ?? facts.marks.movedAt;
  return [
    [
      owners,
      podLabels,
      release,
      status,
      facts.replicas,
      facts.images,
      facts.counts,
      facts.isRevision,
      facts.isAttached,
      facts.isPartitioned,
    ],
    [past.stateSince, past.advancedAt, isAtRest ? readyTime : lastTouchedAt(facts)],
    status.state === 'unknown' && resource?.references,
  ];
}

const OUTPUT_KINDS = ['Secret', 'ConfigMap', 'Service', 'Deployment', 'StatefulSet', 'DaemonSet'];

/** A controller deletes its own outputs after an edit, and when it replaces one with another. */
const AFTER_AN_EDIT = 10 * MINUTE;

/** Whether a deleted object was a lasting output of its owner, rather than something temporary. */
function isLostOutput(
  child: ObservedObject,
  { object, state: { facts, past } }: Resource,
  index: ObjectIndex,
  at: Time,
): boolean {
  const { key, createdAt = at } = child;
  if (!OUTPUT_KINDS.includes(key.kind) || facts.status.state !== 'ready') return false;
  const wasAtWork =
    at - (past.editedAt ?? 0) < AFTER_AN_EDIT || at - (statusWrittenAt(facts) ?? 0) < MINUTE;
  if (wasAtWork || key.name === object.key.name) return !wasAtWork;
  const isLastOfItsKind = !index
    .childrenOf(object)
    .some((one) => one !== child && one.key.kind === key.kind);
  return isLastOfItsKind && at - createdAt > AFTER_AN_EDIT;
}

/** An owner remembers an output that is deleted from under it, as nothing else would tell of that. */
export function noteLoss(child: ObservedObject, index: ObjectIndex, at: Time): Change[] {
  return child.owners.flatMap((named): Change[] => {
    const owner = index.ownerOf(child, named)?.resource;
    if (!owner || !isLostOutput(child, owner, index, at)) return [];
    owner.state.past.lostOutput = { key: child.key, at };
    return [{ type: 'resource', resource: owner }];
  });
}
