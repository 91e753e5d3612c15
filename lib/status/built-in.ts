/** Kubernetes' own kinds, whose statuses have a documented meaning and need no guessing. */
import { asNumber, asObject, asText, objectsIn } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { Grounds, ReportedState } from '@/lib/model/verdict';
import type { Block } from './blocks';
import type { Condition } from './conditions';
import { judgeCounts } from './counts';
import type { Counts } from './counts';
import { startOf } from './fields';
import { isError } from './signal';
import type { Decision, Signal } from './signal';

interface BuiltIn {
  object: KubeObject;
  status: JsonObject;
  block: Block;
  counts?: Counts;
}

const GROUNDS: Grounds = {
  basis: 'declared',
  on: 'the status that Kubernetes defines for its kind',
};

function conditionOf({ block }: BuiltIn, type: string, status?: string): Condition | undefined {
  return block.conditions.newest.find(
    (one) => one.type === type && one.status === (status ?? one.status),
  );
}

const phaseOf = ({ block }: BuiltIn): Signal | undefined =>
  block.states.find(({ key }) => key === 'phase');

const reading = (state: ReportedState, { claim }: Pick<Signal, 'claim'>): Decision => ({
  state,
  claim,
});

function readReplicas(workload: BuiltIn): Decision {
  const { object, status, block, counts } = workload;
  const failure = block.conditions.newest.find(isError);
  if (failure) return failure;
  const desired = asNumber(asObject(object.spec)?.replicas) ?? 1;
  const { state, claim } = judgeCounts(
    counts ?? { desired, ready: 0, field: 'status.readyReplicas' },
  );
  const available = conditionOf(workload, 'Available');
  // A condition that disagrees with the count tells nothing about when or why the count changed.
  if (available && (available.status === 'True') === (state === 'ready')) {
    const { reason, message, since } = available.claim;
    return { state, claim: { ...claim, reason, message, since } };
  }
  // A Deployment that is rolling out notes when it last got further.
  const rollout = objectsIn(status.conditions).find(({ reason }) => reason === 'ReplicaSetUpdated');
  const [reason, message] = [rollout?.reason, rollout?.message].map(asText);
  return { state, claim: { ...claim, reason, message, since: parseTime(rollout?.lastUpdateTime) } };
}

function readJob(job: BuiltIn): Decision {
  // `FailureTarget` comes first, while the Job's remaining pods are being stopped.
  const failed = conditionOf(job, 'Failed', 'True') ?? conditionOf(job, 'FailureTarget', 'True');
  if (failed) return { ...reading('failed', failed), finished: true };
  const complete = conditionOf(job, 'Complete', 'True');
  if (complete) return { ...reading('ready', complete), finished: true };
  const failures = asNumber(job.status.failed);
  const claim = {
    field: 'status.active',
    text: `${asNumber(job.status.active) ?? 0} active`,
    message: failures ? `${failures} of its pods failed so far` : undefined,
    since: startOf(job.status),
    grounds: GROUNDS,
  };
  return { state: 'progressing', claim, openEnded: true, running: true };
}

/** The reasons for which every container waits. Any other reason is an error. */
const NORMAL_WAITS = ['ContainerCreating', 'PodInitializing'];

function failedExit(state: JsonObject | undefined): string | undefined {
  const exit = asObject(state?.terminated);
  const code = asNumber(exit?.exitCode);
  if (!code) return undefined;
  const reason = asText(exit?.reason) ?? 'Error';
  const message = asText(exit?.message)?.trim();
  return `exited with code ${code} (${reason})${message ? `: ${message}` : ''}`;
}

function troubleOf(container: JsonObject): { reason: string; message?: string } | undefined {
  const state = asObject(container.state);
  const exit = failedExit(state);
  if (exit) {
    return {
      reason: asText(asObject(state?.terminated)?.reason) ?? 'Error',
      message: `It ${exit}`,
    };
  }
  const restarts = asNumber(container.restartCount) ?? 0;
  const lastExit = failedExit(asObject(container.lastState));
  const history =
    lastExit && `After ${restarts} ${restarts === 1 ? 'restart' : 'restarts'}, it last ${lastExit}`;
  const waiting = asObject(state?.waiting);
  const reason = asText(waiting?.reason);
  if (reason && !NORMAL_WAITS.includes(reason)) {
    const isCrashing = reason === 'CrashLoopBackOff';
    return { reason, message: (isCrashing && history) || asText(waiting?.message) };
  }
  // A crash loop runs for a moment between its back-offs, and has not recovered until it is ready.
  const isLooping = state?.running && container.ready === false && restarts > 1;
  return isLooping && history ? { reason: 'Restarting', message: history } : undefined;
}

function failingContainer(pod: BuiltIn): Decision | undefined {
  for (const list of ['initContainerStatuses', 'containerStatuses']) {
    for (const [index, container] of objectsIn(pod.status[list]).entries()) {
      const trouble = troubleOf(container);
      if (!trouble) continue;
      const claim = {
        ...trouble,
        field: `status.${list}[${index}].state`,
        text: `${trouble.reason} in container ${asText(container.name) ?? index}`,
        since: conditionOf(pod, 'Ready')?.claim.since,
        grounds: GROUNDS,
      };
      return { state: 'failed', claim };
    }
  }
  return undefined;
}

function readPod(pod: BuiltIn): Decision | undefined {
  const phase = phaseOf(pod);
  if (phase && pod.status.phase === 'Succeeded') return { ...phase, finished: true };
  if (phase && pod.status.phase === 'Failed') {
    // The pod has a reason of its own when the node ended it, as in an eviction.
    const cause = phase.claim.reason ? undefined : failingContainer(pod);
    return { ...(cause ?? phase), finished: true };
  }
  const ready = conditionOf(pod, 'Ready');
  if (ready?.status === 'True') return ready;
  const unmet = conditionOf(pod, 'PodScheduled', 'False') ?? ready;
  return failingContainer(pod) ?? (unmet ? reading('progressing', unmet) : phase);
}

function readVolumeClaim(claim: BuiltIn): Decision | undefined {
  const phase = phaseOf(claim);
  // A provisioner is named only once the claim has the consumer that it may be waiting for.
  const keys = Object.keys(claim.object.metadata.annotations ?? {});
  const isRequested = keys.some((key) => key.endsWith('/storage-provisioner'));
  return phase && { ...phase, openEnded: !isRequested };
}

function readAutoscaler(autoscaler: BuiltIn): Decision | undefined {
  const unable = conditionOf(autoscaler, 'AbleToScale', 'False');
  if (unable && isError(unable)) return unable;
  const active = conditionOf(autoscaler, 'ScalingActive');
  if (!active) return undefined;
  // With its target at zero replicas, an autoscaler stands by until something else scales that up.
  const isWell = active.status === 'True' || active.claim.reason === 'ScalingDisabled';
  return reading(isWell ? 'ready' : 'failed', active);
}

const READERS = new Map<string, (builtIn: BuiltIn) => Decision | undefined>([
  ['apps/Deployment', readReplicas],
  ['apps/StatefulSet', readReplicas],
  ['apps/DaemonSet', readReplicas],
  ['apps/ReplicaSet', readReplicas],
  ['batch/Job', readJob],
  ['autoscaling/HorizontalPodAutoscaler', readAutoscaler],
  ['/Pod', readPod],
  ['/PersistentVolumeClaim', readVolumeClaim],
  ['/Namespace', phaseOf],
]);

export function readBuiltIn(builtIn: BuiltIn): Decision | undefined {
  const { apiVersion, kind } = builtIn.object;
  const decision = READERS.get(`${groupOf(apiVersion)}/${kind}`)?.(builtIn);
  return decision && { ...decision, claim: { ...decision.claim, grounds: GROUNDS } };
}
