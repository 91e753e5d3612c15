import type { Json, JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { originOf } from '@/lib/model/observation';
import type { KindSeen, LogLines, ObjectSeen } from '@/lib/model/observation';
import { formatTime, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

/** Builders of observations about a made-up operator. Every age is in minutes before `NOW`. */
export const NOW = Date.UTC(2026, 2, 4, 12);
export const GROUP = 'forge.example';
export const OPERATOR_POD = 'forge-operator-7d9c8b6f54-k2vqp';

export const timeAgo = (minutes: number): Time => NOW - Math.round(minutes * MINUTE);
export const ago = (minutes: number): string => formatTime(timeAgo(minutes));

export function condition(
  type: string,
  status: string,
  age: number,
  rest: JsonObject = {},
): JsonObject {
  return { type, status, lastTransitionTime: ago(age), ...rest };
}

export const ready = (age: number = 600): JsonObject => ({
  conditions: [condition('Ready', 'True', age)],
});

export const failed = (age: number, message: string = 'the furnace is cold'): JsonObject => ({
  conditions: [condition('Ready', 'False', age, { reason: 'ReconcileFailed', message })],
});

export const progressing = (age: number, reason: string = 'Provisioning'): JsonObject => ({
  conditions: [condition('Ready', 'Unknown', age, { reason })],
});

export interface Shape {
  name?: string;
  kind?: string;
  apiVersion?: string;
  namespace?: string;
  age?: number;
  generation?: number;
  /** `kind/name` of an owner of the made-up group. */
  owner?: string;
  /** Field managers and the ages of their writes. A name ending in `/status` wrote the status. */
  writes?: Record<string, number>;
  /** The field of the spec that each manager owns. */
  owns?: Record<string, string>;
  metadata?: JsonObject;
  spec?: Json;
  status?: Json;
  /** Makes it a watched change of that age. */
  watched?: number;
}

let lastVersion = 0;

function managedFields({ writes = {}, owns = {} }: Shape): JsonObject[] {
  return Object.entries(writes).map(([writer, age]) => {
    const [manager = '', subresource] = writer.split('/');
    const owned = owns[manager] ? { [`f:${owns[manager]}`]: {} } : {};
    const fieldsV1 = subresource ? { 'f:status': {} } : { 'f:spec': owned };
    return { manager, subresource, time: ago(age), fieldsV1 };
  });
}

/** An Anvil called `north`, unless told otherwise. */
export function anvil(shape: Shape = {}, rest: JsonObject = {}): ObjectSeen {
  const {
    name = 'north',
    kind = 'Anvil',
    apiVersion = `${GROUP}/v1`,
    namespace = 'smithy',
  } = shape;
  const { age = 6000, generation = 1, spec, status, watched } = shape;
  const [ownerKind, ownerName] = shape.owner?.split('/') ?? [];
  const owners =
    ownerKind && ownerName
      ? [{ apiVersion: `${GROUP}/v1`, kind: ownerKind, name: ownerName }]
      : undefined;
  const metadata = {
    name,
    namespace,
    generation,
    uid: `uid-${kind}-${namespace}-${name}`,
    resourceVersion: String(++lastVersion),
    creationTimestamp: ago(age),
    ownerReferences: owners,
    managedFields: managedFields(shape),
    ...shape.metadata,
  };
  const object: KubeObject = { apiVersion, kind, metadata, spec, status, ...rest };
  return { type: 'object', object, at: watched === undefined ? undefined : timeAgo(watched) };
}

export function secret(name: string, shape: Shape & { keys?: string[] } = {}): ObjectSeen {
  const data = shape.keys && Object.fromEntries(shape.keys.map((key) => [key, '']));
  return anvil({ ...shape, name, kind: 'Secret', apiVersion: 'v1' }, { data });
}

export function anvilKind(declaresStatus: boolean, mayReportState?: boolean): KindSeen {
  const names = { kind: 'Anvil', plural: 'anvils', shortNames: [] };
  return {
    type: 'kind',
    kind: {
      ...names,
      group: GROUP,
      version: 'v1',
      namespaced: true,
      declaresStatus,
      mayReportState,
    },
  };
}

export function event(
  type: string,
  reason: string,
  message: string,
  [first, last, count]: [number, number, number],
): ObjectSeen {
  const involvedObject = {
    apiVersion: `${GROUP}/v1`,
    kind: 'Anvil',
    namespace: 'smithy',
    name: 'north',
  };
  const body = {
    type,
    reason,
    message,
    count,
    involvedObject,
    firstTimestamp: ago(first),
    lastTimestamp: ago(last),
  };
  return anvil({ kind: 'Event', apiVersion: 'v1', name: `north.${reason}` }, body);
}

export interface Speech {
  pod?: string;
  /** The keys that name its subject. */
  about?: JsonObject;
}

export function logged(level: string, msg: string, ages: number[], speech: Speech = {}): LogLines {
  const {
    pod = OPERATOR_POD,
    about = { controllerKind: 'Anvil', namespace: 'smithy', name: 'north' },
  } = speech;
  const lines = ages.map((age) => ({
    text: JSON.stringify({ level, ts: ago(age), msg, ...about }),
  }));
  return {
    type: 'log',
    origin: originOf({ namespace: 'smithy', pod, container: 'manager' }),
    lines,
  };
}

export function operatorPod(status: JsonObject, name: string = OPERATOR_POD): ObjectSeen {
  const spec = {
    serviceAccountName: 'forge',
    containers: [{ name: 'manager', image: 'forge-operator:1' }],
  };
  return anvil({ kind: 'Pod', apiVersion: 'v1', name, spec, status });
}

export function lease(renewed: number, holder: string = OPERATOR_POD): ObjectSeen {
  const spec = {
    holderIdentity: `${holder}_1f0c`,
    leaseDurationSeconds: 15,
    renewTime: ago(renewed),
  };
  return anvil({
    kind: 'Lease',
    apiVersion: 'coordination.k8s.io/v1',
    name: `a1b2.${GROUP}`,
    spec,
  });
}

/** A role for the operator's service account, and its binding. */
export function permission(
  apiGroups: string[],
  resources: string[],
  verbs = ['update', 'patch'],
): ObjectSeen[] {
  const shape = { apiVersion: 'rbac.authorization.k8s.io/v1', namespace: '', name: 'forge' };
  const subjects = [{ kind: 'ServiceAccount', namespace: 'smithy', name: 'forge' }];
  return [
    anvil({ ...shape, kind: 'ClusterRole' }, { rules: [{ apiGroups, resources, verbs }] }),
    anvil(
      { ...shape, kind: 'ClusterRoleBinding' },
      { roleRef: { kind: 'ClusterRole', name: 'forge' }, subjects },
    ),
  ];
}

/** Adds an operator that hard evidence shows to be the controller of Anvils. */
export function withPermission(objects: ObjectSeen[]): ObjectSeen[] {
  return [...objects, ...permission([GROUP], ['anvils/status']), operatorPod(ready())];
}
