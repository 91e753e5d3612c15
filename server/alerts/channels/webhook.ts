import { formatTime } from '@/lib/model/time';
import { digest } from '@/server/store/database/text';
import { kindOf } from '../alert';
import type { Alert, AlertEvent, Channel } from '../alert';
import { alertPath, backlogTitle, eventPath, linkTo, worstFirst } from '../wording';

const VERSION = 1;
const EVENTS_PER_REQUEST = 100;
const LISTED_IN_BACKLOG = 100;

/** Field by field, because this is a public format and `Alert` is not. */
function present(alert: Alert, url: string | null): object {
  const { id, cluster, rule, severity, title, namespace, count, resources } = alert;
  const kind = kindOf(alert);
  const since = formatTime(alert.since);
  return { id, kind, cluster, rule, severity, title, since, namespace, count, resources, url };
}

function presentEvent(event: AlertEvent, publicUrl: string | undefined): object {
  const { type } = event;
  const url = linkTo(publicUrl, eventPath(event));
  if (event.type === 'backlog') {
    const { source, cluster, alerts } = event;
    const listed = worstFirst(alerts, ({ severity }) => severity).slice(0, LISTED_IN_BACKLOG);
    return {
      id: digest(`${type} ${source}`),
      type,
      cluster,
      title: backlogTitle(cluster, alerts),
      count: alerts.length,
      alerts: listed.map((alert) => present(alert, linkTo(publicUrl, alertPath(alert)))),
      url,
    };
  }
  const { alert, findings } = event.told;
  return {
    id: digest(JSON.stringify([type, alert.id, alert.since, alert.severity, findings])),
    type,
    resolution: event.type === 'closed' ? event.resolution : undefined,
    alert: present(alert, url),
  };
}

export function webhookChannel(publicUrl: string | undefined, receiver: string): Channel {
  return {
    capacity: EVENTS_PER_REQUEST,
    async send({ events, now }, post) {
      if (events.length === 0) return;
      const presented = events.map((event) => presentEvent(event, publicUrl));
      await post({ version: VERSION, receiver, sentAt: formatTime(now), events: presented });
    },
  };
}
