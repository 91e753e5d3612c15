import type { JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { formatTime, HOUR } from '@/lib/model/time';

export const WIDGET = { group: 'bench.example.com', kind: 'Widget' };
export const WIDGETS_PATH = `/apis/${WIDGET.group}/v1/widgets`;
export const NAMESPACES = 50;

/** Every other Widget names it. The rest name the `login` of their own namespace. */
export const SHARED_SECRET: KubeObject = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { namespace: 'default', name: 'registry' },
};

const CREATED = formatTime(Date.now() - HOUR);

export const namespaceOf = (index: number): string => `team-${index % NAMESPACES}`;
export const loginSecret = (index: number): KubeObject => ({
  ...SHARED_SECRET,
  metadata: { namespace: namespaceOf(index), name: 'login' },
});
export const nameOf = (index: number): string => `widget-${index}`;

/** One in a hundred fails honestly. They are odd, so none names the shared Secret. */
export const isFailing = (index: number): boolean => index % 100 === 7;

/** A prime, so that stepping by it visits every Widget once. */
const STRIDE = 7919;

/** Up to `wanted` healthy Widgets, from all over a collection of `count`. */
export function scattered(wanted: number, count: number): number[] {
  const indexes = Array.from({ length: wanted }, (_, turn) => (turn * STRIDE) % count);
  return indexes.filter((index) => !isFailing(index));
}

function condition(type: string, status: string, reason: string, message: string): JsonObject {
  return { type, status, reason, message, observedGeneration: 1, lastTransitionTime: CREATED };
}

export function widgetStatus(index: number, message = 'The widget is in place'): JsonObject {
  const ready = isFailing(index)
    ? condition('Ready', 'False', 'Failed', `quota ${index % 700} is used up`)
    : condition('Ready', 'True', 'Reconciled', message);
  const synced = condition('Synced', 'True', 'Reconciled', 'The spec was applied');
  return { observedGeneration: 1, conditions: [ready, synced] };
}

export function progressingStatus(): JsonObject {
  const ready = condition('Ready', 'False', 'Progressing', 'Waiting for the rollout');
  const conditions = [{ ...ready, lastTransitionTime: formatTime(Date.now()) }];
  return { observedGeneration: 1, conditions };
}

function managedBy(manager: string, fieldsV1: JsonObject, subresource?: string): JsonObject {
  const apiVersion = `${WIDGET.group}/v1`;
  const entry = { apiVersion, fieldsType: 'FieldsV1', fieldsV1, manager };
  return { ...entry, operation: 'Update', subresource, time: CREATED };
}

/** A custom resource of 2 KB. */
export function widget(index: number, status = widgetStatus(index)): KubeObject {
  const secretRef = index % 2 === 0 ? { ...SHARED_SECRET.metadata } : { name: 'login' };
  const settings = Array.from({ length: 13 }, (_, i) => ({
    name: `setting-${i}`,
    value: `a value of ordinary length, ${index}-${i}`,
  }));
  const metadata = {
    name: nameOf(index),
    namespace: namespaceOf(index),
    uid: `00000000-0000-4000-8000-${String(index).padStart(12, '0')}`,
    creationTimestamp: CREATED,
    generation: 1,
    labels: { app: `app-${index % 1000}`, tier: index % 3 === 0 ? 'web' : 'batch' },
    managedFields: [
      managedBy('deployer', { 'f:spec': { 'f:secretRef': {}, 'f:settings': {} } }),
      managedBy('operator', { 'f:status': { 'f:conditions': {} } }, 'status'),
    ],
  };
  const type = { apiVersion: `${WIDGET.group}/v1`, kind: WIDGET.kind };
  return { ...type, metadata, spec: { secretRef, settings }, status };
}
