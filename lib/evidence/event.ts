import { isReplica, workloadNameOf } from '@/lib/controllers/pod';
import type { Echo } from '@/lib/logs/echo';
import { meaningOf } from '@/lib/logs/meaning';
import type { LogMeaning } from '@/lib/logs/record';
import { MENTIONS_FAILURE, PART, PREPARED } from '@/lib/logs/wording';
import type { Activity } from '@/lib/model/history';
import { asNumber, asObject, asText } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import { rightToEvents } from '@/lib/model/verdict';
import { splitWords } from '@/lib/model/words';
import type { KindProfile } from '@/lib/profiles/schema';
import type { Trace } from './trace';

/** An Event, from either of its two APIs. */
export interface EventFacts {
  /** A table of events names no group and no uid. */
  about: { group?: string; kind: string; namespace: string; name: string; uid?: string };
  activity: Activity;
  /** The pod that reported it, where that is a replica of a controller and not a node. */
  pod?: string;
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

/** Reports on the resource, or by it on others, as opposed to warnings about its own working. */
const REPORT =
  /violation|audit|complian|deprecat|vulnerab|drift(ed|detected|corrected)|dryrun|^warning/i;
const SUCCESS_REASON =
  /(?<!un)succe|(?<!not|un)(ready|synced|completed?|reconciled|available|healthy)$/i;
const SUCCESS_MESSAGE = /\b(successfully|succeeded)\b/;
const STEP_REASON =
  /wait|pending|start|request|submit|schedul|finalizer|delet|^SuccessfulCreate($|Pod|Service|Job)/i;

const ADVICE =
  /\b(consider|recommended|insecure|will expire|expires (in|on)|expiring soon|newer version|new version is available|eol|end of life|will be removed in|not highly available|unknown field|is ignored|(is|reconciliation) (paused|suspended))\b/;

/** A warning that advises or reminds, and tells of nothing that went wrong. */
function isAdvice({ reason, message }: Echo): boolean {
  const words = `${splitWords(reason).join(' ')} ${message.toLowerCase()}`;
  return ADVICE.test(words) && !MENTIONS_FAILURE.test(words) && !/not found|missing/.test(words);
}

function saysSuccess({ reason, message }: Echo): boolean {
  const words = message.toLowerCase();
  const isOfWhole = SUCCESS_MESSAGE.test(words) && !PART.test(words) && !PREPARED.test(words);
  return isOfWhole || SUCCESS_REASON.test(reason);
}

/** What an Event about a resource of that kind says, in the terms of a log. */
export function meaningOfEvent(event: Echo, kind: string, profile: KindProfile): LogMeaning {
  const { isWarning, reason, message } = event;
  const read = (text: string): LogMeaning => {
    const level = isWarning ? 'error' : 'info';
    return meaningOf({ level, message: text, fields: { kind }, raw: text }, profile.phrases);
  };
  const meaning = read(reason ? `${reason}: ${message}` : message);
  if (isWarning) {
    if (REPORT.test(reason) || (meaning === 'error' && isAdvice(event))) return 'other';
    return meaning === 'stalled' ? 'error' : meaning;
  }
  if (meaning !== 'work' && meaning !== 'error') return meaning;
  const isSuccess = saysSuccess(event) || read(message) === 'success';
  return isSuccess && !STEP_REASON.test(reason) ? 'success' : 'work';
}

export function traceOfEvent({ about, activity, pod }: EventFacts, profile: KindProfile): Trace {
  const { fingerprint, origin, firstAt, lastAt, count, needs, level, reason = '' } = activity;
  const text = reason ? `${reason}: ${activity.text}` : activity.text;
  const event = { isWarning: level === 'warning', reason, message: activity.text };
  const meaning = meaningOfEvent(event, about.kind, profile);
  const times = firstAt === lastAt ? [lastAt] : [firstAt, lastAt];
  const speaker =
    pod === undefined ? undefined : { workload: workloadNameOf(pod), pod, owned: false };
  return { source: 'event', meaning, fingerprint, text, origin, times, count, needs, speaker };
}
