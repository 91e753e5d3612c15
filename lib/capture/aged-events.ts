import { groupBy } from '@/lib/model/group-by';
import { asObject, asText } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import { formatTime, parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { listed } from '@/lib/text/wording';
import type { HeldObject } from './held-object';
import type { EventRowPiece } from './piece';

export interface AgedEvent {
  row: EventRowPiece;
  about: KubeObject;
}

/**
 * Finds the object that each row is about. A row is left out where that is not one object, or
 * where the capture also has the event whole or in another table.
 */
export function placeRows(
  rows: EventRowPiece[],
  objects: HeldObject[],
  warn: (text: string) => void,
): AgedEvent[] {
  if (rows.length === 0) return [];
  const named = groupBy(objects, ({ key }) => rowName(key.kind, key.name));
  const whole = objects.filter(({ key }) => key.kind === 'Event');
  const seen = new Set(whole.map((event) => keyOfWhole(event.read())));
  const events: AgedEvent[] = [];
  const lacking = new Set<string>();
  for (const row of rows.toSorted((a, b) => a.lastAge - b.lastAge)) {
    const name = rowName(row.about.kind, row.about.name);
    const [about, another] = named.get(name)?.filter((object) => couldBe(row.about, object)) ?? [];
    if (another)
      warn(`a table of events names ${name}, which is in several namespaces; list events with -A`);
    if (!about && row.eventType === 'Warning') lacking.add(name);
    if (!about || another) continue;
    const key = eventKey(
      about.key.kind,
      about.key.namespace,
      about.key.name,
      row.reason,
      row.message,
    );
    if (!seen.has(key)) events.push({ row, about: about.read() });
    seen.add(key);
  }
  if (lacking.size > 0)
    warn(`Warning events were left out, as the input lacks their objects: ${listed([...lacking])}`);
  return events;
}

function rowName(kind: string, name: string): string {
  return `${kind.split('.')[0]?.toLowerCase()}/${name}`;
}

function keyOfWhole({ involvedObject, regarding, reason, message, note }: KubeObject): string {
  const about = asObject(involvedObject ?? regarding);
  return eventKey(about?.kind, about?.namespace, about?.name, reason, message ?? note);
}

function eventKey(...parts: unknown[]): string {
  return parts.map((part) => asText(part)?.trim().split('\n')[0]).join('\n');
}

function couldBe(about: EventRowPiece['about'], { key, uid }: HeldObject): boolean {
  if (about.uid && uid) return about.uid === uid;
  if (about.apiVersion && groupOf(about.apiVersion) !== key.group) return false;
  // Events about a cluster-scoped object are kept in `default`.
  return about.namespace === undefined || !key.namespace || about.namespace === key.namespace;
}

/** No event is older than its object, so the capture cannot have been taken before this. */
export function earliestTaken(events: AgedEvent[]): Time | undefined {
  const earliest = events.reduce((latest, { row, about }) => {
    const created = parseTime(about.metadata.creationTimestamp);
    return created === undefined || !row.about.uid
      ? latest
      : Math.max(latest, created + row.firstAge);
  }, 0);
  return earliest === 0 ? undefined : earliest;
}

export function toEvent({ row, about }: AgedEvent, index: number, taken: Time): KubeObject {
  const { name, namespace, uid } = about.metadata;
  const firstTimestamp = formatTime(taken - row.firstAge);
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: {
      name: `${name}.row-${index}`,
      namespace: namespace ?? 'default',
      creationTimestamp: firstTimestamp,
    },
    involvedObject: { apiVersion: about.apiVersion, kind: about.kind, namespace, name, uid },
    type: row.eventType,
    reason: row.reason,
    message: row.message,
    source: { component: row.reporter },
    count: row.count,
    firstTimestamp,
    lastTimestamp: formatTime(taken - row.lastAge),
  };
}
