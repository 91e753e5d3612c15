import { asNumber, asObject, asText, objectsIn } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Block } from './blocks';
import type { Condition } from './conditions';
import { judgeCounts } from './counts';
import type { Counts } from './counts';
import { startOf } from './fields';
import { meaningOf } from './meaning';
import type { Signal } from './signal';

interface Workload {
  object: KubeObject;
  status: JsonObject;
  block: Block;
  counts?: Counts;
}

function conditionOf({ block }: Workload, type: string): Condition | undefined {
  return block.conditions.current.find((condition) => condition.type === type);
}

/** A Deployment that is rolling out notes when it last got further. */
function rolloutMovedAt({ status }: Workload): Time | undefined {
  const rollout = objectsIn(status.conditions).find(({ reason }) => reason === 'ReplicaSetUpdated');
  return parseTime(rollout?.lastUpdateTime);
}

function judgeReplicas(workload: Workload): Signal {
  const { object, block, counts } = workload;
  const desired = asNumber(asObject(object.spec)?.replicas) ?? 1;
  const counted = judgeCounts(counts ?? { desired, ready: 0, field: 'status.readyReplicas' });
  const failure = block.conditions.current.find(({ meaning }) => meaning === 'failed');
  if (failure) return failure;
  const available = conditionOf(workload, 'Available');
  // A condition that disagrees with the count tells nothing about when the count changed.
  const agrees = available?.state === counted.state;
  const since = agrees ? available.claim.since : rolloutMovedAt(workload);
  return { ...counted, claim: { ...counted.claim, since } };
}

function judgeJob(workload: Workload): Signal {
  const ended = [conditionOf(workload, 'Failed'), conditionOf(workload, 'Complete')];
  const text = `${asNumber(workload.status.active) ?? 0} active`;
  const claim = { field: 'status.active', text, since: startOf(workload.status) };
  const running: Signal = { state: 'progressing', claim, openEnded: true, running: true };
  return ended.find((condition) => condition?.status === 'True') ?? running;
}

function failingContainer(workload: Workload): Signal | undefined {
  for (const list of ['initContainerStatuses', 'containerStatuses']) {
    for (const [index, container] of objectsIn(workload.status[list]).entries()) {
      const state = asObject(container.state);
      const stopped = asObject(state?.waiting ?? state?.terminated);
      const reason = asText(stopped?.reason);
      if (meaningOf(reason) !== 'failed') continue;
      const claim = {
        field: `status.${list}[${index}].state`,
        text: `${asText(container.name) ?? 'container'}: ${reason}`,
        reason,
        message: asText(stopped?.message),
        since: conditionOf(workload, 'Ready')?.claim.since,
      };
      return { state: 'failed', claim };
    }
  }
  return undefined;
}

function judgePod(workload: Workload): Signal | undefined {
  const phase = workload.block.states.find(({ key }) => key === 'phase');
  if (phase?.value === 'Succeeded' || phase?.value === 'Failed')
    return { ...phase, finished: true };
  const ready = conditionOf(workload, 'Ready');
  if (ready?.status === 'True') return ready;
  const scheduled = conditionOf(workload, 'PodScheduled');
  const unmet = scheduled?.status === 'False' ? scheduled : ready;
  return failingContainer(workload) ?? (unmet ? { ...unmet, state: 'progressing' } : phase);
}

function judgeClaim({ object, block }: Workload): Signal | undefined {
  const phase = block.states.find(({ key }) => key === 'phase');
  // A provisioner is named only once the claim has the consumer that it may be waiting for.
  const keys = Object.keys(object.metadata.annotations ?? {});
  const isRequested = keys.some((key) => key.endsWith('/storage-provisioner'));
  return phase && { ...phase, openEnded: !isRequested };
}

/** Kubernetes' own kinds, whose statuses have a documented meaning. */
const JUDGES = new Map<string, (workload: Workload) => Signal | undefined>([
  ['apps/v1 Deployment', judgeReplicas],
  ['apps/v1 StatefulSet', judgeReplicas],
  ['apps/v1 DaemonSet', judgeReplicas],
  ['apps/v1 ReplicaSet', judgeReplicas],
  ['batch/v1 Job', judgeJob],
  ['v1 Pod', judgePod],
  ['v1 PersistentVolumeClaim', judgeClaim],
  ['v1 Namespace', ({ block }) => block.states[0]],
]);

export function judgeWorkload(workload: Workload): Signal | undefined {
  const { apiVersion, kind } = workload.object;
  return apiVersion.includes('.') ? undefined : JUDGES.get(`${apiVersion} ${kind}`)?.(workload);
}
