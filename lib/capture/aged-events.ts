import { groupBy } from '@/lib/model/group-by';
import { asObject, asText } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { formatTime, parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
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
  objects: KubeObject[],
): { events: AgedEvent[]; ambiguous: string[] } {
  if (rows.length === 0) return { events: [], ambiguous: [] };
  const named = groupBy(objects, ({ kind, metadata }) => rowName(kind, metadata.name));
  const seen = new Set(objects.filter(({ kind }) => kind === 'Event').map(keyOfWhole));
  const events: AgedEvent[] = [];
  const ambiguous = new Set<string>();
  for (const row of rows.toSorted((a, b) => a.lastAge - b.lastAge)) {
    const name = rowName(row.about.kind, row.about.name);
    const [about, another] = named.get(name)?.filter((object) => couldBe(row.about, object)) ?? [];
    if (another) ambiguous.add(name);
    if (!about || another) continue;
    const { kind, metadata } = about;
    const key = eventKey(kind, metadata.namespace, metadata.name, row.reason, row.message);
    if (!seen.has(key)) events.push({ row, about });
    seen.add(key);
  }
  return { events, ambiguous: [...ambiguous] };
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

function couldBe(about: EventRowPiece['about'], { apiVersion, metadata }: KubeObject): boolean {
  if (about.uid && metadata.uid) return about.uid === metadata.uid;
  if (about.apiVersion && about.apiVersion !== apiVersion) return false;
  // Events about a cluster-scoped object are kept in `default`.
  return (
    about.namespace === undefined || !metadata.namespace || about.namespace === metadata.namespace
  );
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
