import { asNumber, asObject, asText, objectsIn } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { KubeObject, OwnerReference } from '@/lib/model/kube';
import { parseDuration, parseTime, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { programsOf, serviceAccountOf } from './workload';

export interface Container {
  name: string;
  image?: string;
  restarts: number;
  /** False while it waits for its first start, when it has no log. */
  hasStarted: boolean;
  /** Why it is waiting, and why it last ended. */
  waiting?: string;
  lastExit?: { reason: string; at?: Time };
  /** Set after repeated quick exits. If it is running again, the loop is over at `endsAt`. */
  crashLoop?: { since: Time; endsAt?: Time };
}

export interface Pod {
  namespace: string;
  name: string;
  labels: JsonObject;
  /** The name of what runs it. */
  workload: string;
  ownerGroup?: string;
  /** A Job's pod, or one that has ended, is no controller. */
  isOver: boolean;
  /** Owned by a StatefulSet or by a custom resource. */
  isOperand: boolean;
  serviceAccount: string;
  programs: string[];
  containers: Container[];
  /** Undefined where its status does not say. */
  ready?: boolean;
  readinessSince?: Time;
  startedAt?: Time;
}

/** Kubernetes' suffixes: a template hash and five random characters, those alone, or an ordinal. */
const POD_SUFFIX = /(-[a-z0-9]{6,10}-[bcdfghj-np-tv-z0-9]{5}|-[bcdfghj-np-tv-z2-9]{5}|-\d+)$/;

const REPLICA_SUFFIX = /-(?=[a-z]*\d)[a-z0-9]{8,10}-[a-z0-9]{5}$/;

/** Whether a pod is named as a Deployment's are. */
export const isReplica = (podName: string): boolean => REPLICA_SUFFIX.test(podName);

/** Whether a pod is named as a DaemonSet's are. */
export const isNodeAgent = (podName: string): boolean =>
  !isReplica(podName) && /-[bcdfghj-np-tv-z2-9]{5}$/.test(podName);

export const workloadNameOf = (podName: string): string => podName.replace(POD_SUFFIX, '');

/** The kubelet waits this long after a second exit, and twice as long after each one that follows. */
const FIRST_BACK_OFF = 10 * SECOND;
const SHORT_RUN = 30 * SECOND;

/**
 * A container with no readiness probe is ready for a moment at each restart, so its pod's conditions
 * do not say how long it has been crashing. The length of the kubelet's back-off does.
 */
function readCrashLoop(status: JsonObject | undefined): Container['crashLoop'] {
  const { waiting, running, terminated } = asObject(status?.state) ?? {};
  const exit = asObject(asObject(status?.lastState)?.terminated);
  const [ranAt, exitedAt] = [exit?.startedAt, exit?.finishedAt].map(parseTime);
  if (ranAt === undefined || exitedAt === undefined || exitedAt - ranAt > SHORT_RUN)
    return undefined;
  const restartedAt = parseTime(asObject(running ?? terminated)?.startedAt);
  const stated = /back-off (\w+)/i.exec(asText(asObject(waiting)?.message) ?? '')?.[1] ?? '';
  const backOff = restartedAt === undefined ? (parseDuration(stated) ?? 0) : restartedAt - exitedAt;
  if (backOff < FIRST_BACK_OFF) return undefined;
  const endsAt = running && restartedAt !== undefined ? restartedAt + SHORT_RUN : undefined;
  return { since: exitedAt - (backOff - FIRST_BACK_OFF), endsAt };
}

function readContainer(spec: JsonObject, statuses: JsonObject[]): Container {
  const status = statuses.find(({ name }) => name === spec.name);
  const waiting = asObject(asObject(status?.state)?.waiting);
  const exit = asObject(asObject(status?.lastState)?.terminated);
  const restarts = asNumber(status?.restartCount) ?? 0;
  return {
    name: asText(spec.name) ?? '',
    image: asText(spec.image),
    restarts,
    hasStarted: !waiting || restarts > 0,
    waiting: asText(waiting?.reason),
    lastExit: exit && {
      reason: asText(exit.reason) ?? `exit code ${asText(exit.exitCode)}`,
      at: parseTime(exit.finishedAt),
    },
    crashLoop: readCrashLoop(status),
  };
}

function workloadOf(name: string, owner: OwnerReference | undefined): string {
  if (!owner) return workloadNameOf(name);
  if (owner.kind === 'ReplicaSet') return owner.name.replace(/-[a-z0-9]+$/, '');
  // A static pod is owned by its node, and has the node's name after its own.
  return owner.kind === 'Node' ? name.replace(`-${owner.name}`, '') : owner.name;
}

export function readPod(object: KubeObject): Pod {
  const { namespace = '', name, labels = {}, ownerReferences, creationTimestamp } = object.metadata;
  const [owner] = ownerReferences ?? [];
  const status = asObject(object.status) ?? {};
  const ready = objectsIn(status.conditions).find(({ type }) => type === 'Ready');
  const statuses = objectsIn(status.containerStatuses);
  const isUnstarted = status.phase === 'Pending' && status.conditions !== undefined;
  const readyByPhase = isUnstarted ? false : undefined;
  return {
    namespace,
    name,
    labels,
    workload: workloadOf(name, owner),
    ownerGroup: owner && groupOf(owner.apiVersion),
    isOver: owner?.kind === 'Job' || status.phase === 'Succeeded' || status.phase === 'Failed',
    isOperand: owner !== undefined && !['ReplicaSet', 'DaemonSet', 'Node'].includes(owner.kind),
    serviceAccount: serviceAccountOf(object.spec),
    programs: programsOf(object.spec),
    containers: objectsIn(asObject(object.spec)?.containers).map((spec) =>
      readContainer(spec, statuses),
    ),
    ready: ready ? asText(ready.status)?.toLowerCase() === 'true' : readyByPhase,
    readinessSince: parseTime(ready?.lastTransitionTime) ?? parseTime(creationTimestamp),
    startedAt: parseTime(status.startTime) ?? parseTime(creationTimestamp),
  };
}

const SIDECAR = /proxy|sidecar|reloader|exporter|fluent|otel|vault-agent/;

/** The containers whose logs may speak of resources. */
export function mainContainers({ containers }: Pod, named: string | undefined): Container[] {
  const chosen = containers.filter(({ name }) => name === named);
  const plain = containers.filter(({ name }) => !SIDECAR.test(name));
  return [chosen, plain, containers].find((candidates) => candidates.length > 0) ?? [];
}
