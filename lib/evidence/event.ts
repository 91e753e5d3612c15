import { isReplica, workloadNameOf } from '@/lib/controllers/pod';
import { classifyEvent } from '@/lib/logs/event-meaning';
import type { Activity } from '@/lib/model/history';
import { asNumber, asObject, asText } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import { rightToEvents } from '@/lib/model/verdict';
import type { KindProfile } from '@/lib/profiles/schema';
import type { MessageSeries } from './message-series';
import { meaningForResource, readWording } from './message-wording';

/** An Event, from either of its two APIs. */
export interface EventFacts {
  /** A table of events names no group and no uid. */
  about: { group?: string; kind: string; namespace: string; name: string; uid?: string };
  activity: Activity;
  /** The pod that reported it, where that is a replica of a controller and not a node. */
  pod?: string;
  /** Its repeats are counted in `series`, and not in `count`. */
  isSeries: boolean;
}

export function readEvent(event: KubeObject): EventFacts | undefined {
  const { metadata } = event;
  const about = asObject(event.involvedObject ?? event.regarding);
  const kind = asText(about?.kind);
  const name = asText(about?.name);
  const series = asObject(event.series);
  const firstAt =
    parseTime(event.firstTimestamp ?? event.deprecatedFirstTimestamp) ??
    parseTime(event.eventTime) ??
    parseTime(metadata.creationTimestamp);
  const lastAt =
    parseTime(series?.lastObservedTime) ??
    parseTime(event.lastTimestamp ?? event.deprecatedLastTimestamp) ??
    firstAt;
  if (!about || !kind || !name || lastAt === undefined) return undefined;

  const apiVersion = asText(about.apiVersion);
  const reason = asText(event.reason);
  const reporter =
    asText(event.reportingComponent ?? event.reportingController) ??
    asText(asObject(event.source ?? event.deprecatedSource)?.component);
  const namespace = asText(about.namespace) ?? '';
  const instance = asText(event.reportingInstance) ?? '';
  return {
    pod: isReplica(instance) ? instance : undefined,
    isSeries: series !== undefined,
    about: {
      group: apiVersion && groupOf(apiVersion),
      kind,
      namespace,
      name,
      uid: asText(about.uid),
    },
    activity: {
      key: metadata.uid ?? metadata.name,
      source: 'event',
      fingerprint: `${asText(event.type)} ${reason}`,
      level: event.type === 'Warning' ? 'warning' : 'info',
      reason,
      text: asText(event.message ?? event.note) ?? '',
      origin: reporter ?? 'unknown reporter',
      firstAt: Math.min(firstAt ?? lastAt, lastAt),
      lastAt,
      count: asNumber(series?.count ?? event.count ?? event.deprecatedCount) || 1,
      needs: rightToEvents(metadata.namespace ?? namespace),
    },
  };
}

export function seriesOfEvent(
  { activity, pod, isSeries }: EventFacts,
  key: ObjectKey,
  profile: KindProfile,
): MessageSeries {
  const { fingerprint, origin, firstAt, lastAt, count, needs, level, reason = '' } = activity;
  const text = reason ? `${reason}: ${activity.text}` : activity.text;
  const event = { isWarning: level === 'warning', reason, message: activity.text };
  const { meaning, basis, isFinal } = classifyEvent(event, key.kind, profile.phrases);
  return {
    source: 'event',
    meaning: meaningForResource(meaning),
    basis,
    isFinal,
    wording: readWording(text, meaning, key, profile),
    fingerprint,
    text,
    origin,
    times: firstAt === lastAt ? [lastAt] : [firstAt, lastAt],
    count,
    sender: pod === undefined ? undefined : { workload: workloadNameOf(pod), pod, isOwned: false },
    isRewrittenRarely: isSeries,
    needs,
  };
}
