import { asNumber, isTrue } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { formatTime } from '@/lib/model/time';
import { childOf, pairsOf, valueOf } from './outline';
import type { Entry } from './outline';

/** Built-in kinds have their times as in mail headers: `Thu, 02 Mar 2023 16:14:21 +0000`. */
export function timeOf(entry: Entry | undefined, label: string): string | undefined {
  const time = Date.parse(valueOf(entry, label) ?? '');
  return Number.isNaN(time) ? undefined : formatTime(time);
}

export function conditionsOf(root: Entry): JsonObject[] | undefined {
  const [header, ...rows] = (childOf(root, 'Conditions')?.children ?? []).map(({ text }) =>
    text.split(/\s{2,}/),
  );
  return (
    header &&
    rows
      .filter(([type]) => !type?.startsWith('-'))
      .map((cells) => ({
        type: cells[0],
        status: cells[1],
        reason: cells[header.indexOf('Reason')],
      }))
  );
}

function containersOf(entry: Entry | undefined, label: string): Entry[] {
  return childOf(entry, label)?.children ?? [];
}

function podSpecOf(entry: Entry | undefined): JsonObject {
  return {
    serviceAccountName: valueOf(entry, 'Service Account'),
    containers: containersOf(entry, 'Containers').map((container) => ({
      name: container.label,
      image: valueOf(container, 'Image'),
    })),
  };
}

export function podTemplateOf(entry: Entry | undefined): JsonObject {
  return { metadata: { labels: pairsOf(childOf(entry, 'Labels'), '=') }, spec: podSpecOf(entry) };
}

function stateOf(state: Entry | undefined): JsonObject {
  if (!state) return {};
  const details = {
    reason: valueOf(state, 'Reason'),
    message: valueOf(state, 'Message'),
    exitCode: asNumber(valueOf(state, 'Exit Code')),
    startedAt: timeOf(state, 'Started'),
    finishedAt: timeOf(state, 'Finished'),
  };
  return { [state.value.toLowerCase()]: details };
}

function containerStatusOf(container: Entry): JsonObject {
  return {
    name: container.label,
    image: valueOf(container, 'Image'),
    ready: isTrue(valueOf(container, 'Ready')),
    restartCount: asNumber(valueOf(container, 'Restart Count')),
    state: stateOf(childOf(container, 'State')),
    lastState: stateOf(childOf(container, 'Last State')),
  };
}

export function podFields(root: Entry): JsonObject {
  return {
    spec: podSpecOf(root),
    status: {
      phase: valueOf(root, 'Status')?.split(' ')[0],
      reason: valueOf(root, 'Reason'),
      startTime: timeOf(root, 'Start Time'),
      conditions: conditionsOf(root),
      initContainerStatuses: containersOf(root, 'Init Containers').map(containerStatusOf),
      containerStatuses: containersOf(root, 'Containers').map(containerStatusOf),
    },
  };
}
