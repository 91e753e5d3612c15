import { groupBy } from '@/lib/model/group-by';
import { overviewPath } from '@/lib/dashboard/links';
import { DAY, formatTime, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { kindOf } from '../alert';
import type { Channel, News, SentAlert } from '../alert';
import { alertPath, backlogTitle, closingWords, linkTo, resourceList } from '../wording';

/** Alertmanager forgets at a restart, and expects to be told again every 30 s to 3 min. */
const REPEAT_EVERY = MINUTE;
/** It calls an alert resolved once this has passed, which an outage of ours must not cause. */
const VALID_FOR = DAY;
/** As Prometheus sends them. */
const ALERTS_PER_REQUEST = 64;
const ALERT_NAMES = {
  problem: 'CrosscheckFinding',
  failure: 'CrosscheckFailure',
  'stale-source': 'CrosscheckSourceStale',
};

interface Firing {
  /** Alertmanager identifies an alert by its labels. */
  labels: Record<string, string | undefined>;
  annotations: Record<string, string | undefined>;
  at: Time;
  path: string;
}

function single({ alert, at }: SentAlert): Firing {
  const { id, cluster, rule, severity, namespace, title } = alert;
  const alertname = ALERT_NAMES[kindOf(alert)];
  const where = { cluster, namespace: namespace ?? undefined };
  return {
    labels: { alertname, ...where, rule: rule ?? undefined, severity, crosscheck_id: id },
    annotations: { summary: title, description: resourceList(alert) || undefined },
    at,
    path: alertPath(alert),
  };
}

function summary(backlog: SentAlert[]): Firing[] {
  if (!backlog[0]) return [];
  const { alert, at } = backlog[0];
  const { cluster, source } = alert;
  const labels = {
    alertname: 'CrosscheckBacklog',
    cluster,
    severity: 'info',
    crosscheck_id: source,
  };
  const alerts = backlog.map((told) => told.alert);
  const annotations = { summary: backlogTitle(cluster, alerts) };
  return [{ labels, annotations, at, path: overviewPath({ cluster }) }];
}

/** A critical problem must page, also when it was already open before alerts began. */
function isSummarised({ isBacklog, alert }: SentAlert): boolean {
  return isBacklog && alert.severity !== 'critical';
}

/** By their labels. */
function firingOf(told: SentAlert[]): Map<string, Firing> {
  const backlog = told.filter(isSummarised);
  const summaries = [...groupBy(backlog, ({ alert }) => alert.source).values()].flatMap(summary);
  const firing = [...told.filter((each) => !isSummarised(each)).map(single), ...summaries];
  return new Map(firing.map((each) => [JSON.stringify(each.labels), each]));
}

/** Alertmanager knows only "resolved", so the summary says what really happened. */
function ended(firing: Firing, { events }: News): Firing {
  const { labels, annotations } = firing;
  const closing = events
    .filter((event) => event.type === 'closed')
    .find(({ told }) => told.alert.id === labels.crosscheck_id);
  const words = closing ? closingWords(closing.told.alert, closing.resolution) : 'Superseded';
  const said = { summary: `${words}: ${annotations.summary}`, resolution: closing?.resolution };
  return { ...firing, annotations: { ...annotations, ...said } };
}

export function alertmanagerChannel(publicUrl: string | undefined): Channel {
  let repeatedAt = -Infinity;
  const postable = ({ labels, annotations, at, path }: Firing, endsAt: Time): object => ({
    labels,
    annotations,
    startsAt: formatTime(Math.min(at, endsAt)),
    endsAt: formatTime(endsAt),
    generatorURL: linkTo(publicUrl, path) ?? undefined,
  });

  return {
    capacity: Infinity,
    path: '/api/v2/alerts',
    async send(news, post) {
      const { now } = news;
      // An alert that opens and closes in this delivery is sent as already ended.
      const closed = news.events.flatMap((event) => (event.type === 'closed' ? event.told : []));
      const before = firingOf([...new Set([...news.before, ...closed])]);
      const after = firingOf(news.after);
      const isRepeatDue = now - repeatedAt >= REPEAT_EVERY;
      const firing = [...after].filter(([labels]) => isRepeatDue || !before.has(labels));
      const gone = [...before].filter(([labels]) => !after.has(labels));
      const alerts = [
        ...firing.map(([, each]) => postable(each, now + VALID_FOR)),
        ...gone.map(([, each]) => postable(ended(each, news), now)),
      ];
      for (let start = 0; start < alerts.length; start += ALERTS_PER_REQUEST) {
        await post(alerts.slice(start, start + ALERTS_PER_REQUEST));
      }
      if (isRepeatDue) repeatedAt = now;
    },
  };
}
