import { asNumber } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { conditionsOf, podFields, podTemplateOf, timeOf } from './pod-fields';
import { childOf, valueOf } from './outline';
import type { Entry } from './outline';

interface Describer {
  apiVersion: string;
  kind: string;
  /** kubectl does not print a built-in object's kind. These labels together give it away. */
  labels: string[];
  fields?(root: Entry): JsonObject;
}

function countOf(root: Entry, label: string, word = ''): number | undefined {
  return asNumber(new RegExp(String.raw`(\d+) ?${word}`).exec(valueOf(root, label) ?? '')?.[1]);
}

function workload(root: Entry, status: JsonObject): JsonObject {
  const pairs = (valueOf(root, 'Selector') ?? '').split(',').map((pair) => pair.split('='));
  const matchLabels = Object.fromEntries(
    pairs.flatMap(([key, value]): [string, string][] => (key && value ? [[key, value]] : [])),
  );
  const replicas = countOf(root, 'Replicas', 'desired');
  return {
    spec: {
      replicas,
      selector: { matchLabels },
      template: podTemplateOf(childOf(root, 'Pod Template')),
    },
    status: { ...status, conditions: conditionsOf(root) },
  };
}

function deployment(root: Entry): JsonObject {
  const available = countOf(root, 'Replicas', 'available');
  return workload(root, {
    replicas: countOf(root, 'Replicas', 'total'),
    updatedReplicas: countOf(root, 'Replicas', 'updated'),
    readyReplicas: available,
    availableReplicas: available,
  });
}

/** Only the number of running pods is printed, which is the most that can be ready. */
function replicated(root: Entry): JsonObject {
  const running = countOf(root, 'Pods Status', 'Running');
  const replicas = countOf(root, 'Replicas', '(?:total|current)');
  return workload(root, { replicas, readyReplicas: running, availableReplicas: running });
}

function daemonSet(root: Entry): JsonObject {
  const available = countOf(root, 'Number of Nodes Scheduled with Available Pods');
  return workload(root, {
    desiredNumberScheduled: countOf(root, 'Desired Number of Nodes Scheduled'),
    currentNumberScheduled: countOf(root, 'Current Number of Nodes Scheduled'),
    updatedNumberScheduled: countOf(root, 'Number of Nodes Scheduled with Up-to-date Pods'),
    numberReady: available,
    numberAvailable: available,
  });
}

function job(root: Entry): JsonObject {
  const completionTime = timeOf(root, 'Completed At');
  const status = {
    active: countOf(root, 'Pods Statuses', '(?:Active|Running)'),
    succeeded: countOf(root, 'Pods Statuses', 'Succeeded'),
    failed: countOf(root, 'Pods Statuses', 'Failed'),
    completionTime,
    conditions: completionTime ? [{ type: 'Complete', status: 'True' }] : undefined,
  };
  return { status };
}

const phase = (root: Entry): JsonObject => ({ status: { phase: valueOf(root, 'Status') } });
const conditions = (root: Entry): JsonObject => ({ status: { conditions: conditionsOf(root) } });
const service = (root: Entry): JsonObject => ({ spec: { type: valueOf(root, 'Type') } });

const DESCRIBERS: Describer[] = [
  { apiVersion: 'v1', kind: 'Pod', labels: ['Containers', 'Status'], fields: podFields },
  { apiVersion: 'apps/v1', kind: 'Deployment', labels: ['StrategyType'], fields: deployment },
  {
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    labels: ['Update Strategy', 'Replicas'],
    fields: replicated,
  },
  {
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    labels: ['Pods Status', 'Replicas'],
    fields: replicated,
  },
  {
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    labels: ['Desired Number of Nodes Scheduled'],
    fields: daemonSet,
  },
  { apiVersion: 'batch/v1', kind: 'CronJob', labels: ['Schedule', 'Concurrency Policy'] },
  { apiVersion: 'batch/v1', kind: 'Job', labels: ['Pods Statuses'], fields: job },
  { apiVersion: 'v1', kind: 'Service', labels: ['Session Affinity'], fields: service },
  { apiVersion: 'v1', kind: 'ServiceAccount', labels: ['Image pull secrets'] },
  { apiVersion: 'v1', kind: 'Node', labels: ['Roles', 'Taints'], fields: conditions },
  {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    labels: ['Claim', 'Reclaim Policy'],
    fields: phase,
  },
  {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    labels: ['StorageClass', 'Volume'],
    fields: phase,
  },
  { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', labels: ['IsDefaultClass'] },
  { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', labels: ['Default backend'] },
];

const NAMESPACE: Describer = { apiVersion: 'v1', kind: 'Namespace', labels: [], fields: phase };

function isNamespace(root: Entry): boolean {
  return (
    !childOf(root, 'Namespace') && /^(?:Active|Terminating)$/.test(valueOf(root, 'Status') ?? '')
  );
}

/** The fields that rules read, of a kind that kubectl describes in a way of its own. */
export function builtInFields(root: Entry): JsonObject | undefined {
  const matching = DESCRIBERS.find(({ labels }) => labels.every((label) => childOf(root, label)));
  const describer = matching ?? (isNamespace(root) ? NAMESPACE : undefined);
  if (!describer) return undefined;

  const [kind, name] = valueOf(root, 'Controlled By')?.split('/') ?? [];
  const owner = DESCRIBERS.find((candidate) => candidate.kind === kind);
  const metadata = {
    creationTimestamp: timeOf(root, 'CreationTimestamp') ?? timeOf(root, 'Start Time'),
    ownerReferences: name
      ? [{ apiVersion: owner?.apiVersion, kind, name, controller: true }]
      : undefined,
  };
  return {
    apiVersion: describer.apiVersion,
    kind: describer.kind,
    metadata,
    ...describer.fields?.(root),
  };
}
