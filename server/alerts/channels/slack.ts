import { changesPath } from '@/lib/dashboard/links';
import { SLACK } from '@/lib/share/slack';
import type { AlertEvent, Channel } from '../alert';
import {
  backlogTitle,
  closingWords,
  eventPath,
  linkTo,
  resourceList,
  worstFirst,
} from '../wording';

/** Slack takes 50 blocks, but nobody reads as many. */
const LISTED_EVENTS = 10;
const LISTED_IN_BACKLOG = 5;
const LONGEST_SECTION = 3000;
const SEVERITY_WORDS = { critical: 'Critical', warning: 'Warning', info: 'Info' };

/** Slack wants `&`, `<` and `>` escaped. `SLACK.text` has already replaced the last two. */
const escape = (text: string): string => text.replaceAll('&', '&amp;');

function linesOf(event: AlertEvent): string[] {
  if (event.type === 'backlog') {
    const listed = worstFirst(event.alerts, ({ severity }) => severity).slice(0, LISTED_IN_BACKLOG);
    return [
      SLACK.strong(backlogTitle(event.cluster, event.alerts)),
      ...listed.map((alert) => `• ${SLACK.text(`${alert.title} (${resourceList(alert)})`)}`),
    ];
  }
  const { alert } = event.told;
  const opening = SEVERITY_WORDS[alert.severity] + (event.type === 'worsened' ? ', and worse' : '');
  const state = event.type === 'closed' ? closingWords(alert, event.resolution) : opening;
  const headline = `${SLACK.strong(`${state}:`)} ${SLACK.text(alert.title)}`;
  if (alert.count === 0) return [headline];
  return [headline, SLACK.text(`${alert.cluster} · ${resourceList(alert)}`)];
}

/** A section that is too long loses whole lines, so that no escape is split and the link stays. */
function section(lines: string[], url: string | null): object {
  const link = url ? [`<${escape(url)}|Open in Crosscheck>`] : [];
  const kept = lines.map(escape);
  const text = (): string => [...kept, ...link].join('\n');
  while (kept.length > 1 && text().length > LONGEST_SECTION) kept.pop();
  return { type: 'section', text: { type: 'mrkdwn', text: text(), verbatim: true } };
}

function restLine(rest: AlertEvent[]): string {
  const closed = rest.filter(({ type }) => type === 'closed').length;
  return `And ${rest.length} more: ${rest.length - closed} open, ${closed} closed`;
}

function message(events: AlertEvent[], publicUrl: string | undefined): object {
  const ranked = worstFirst(events, (event) => {
    if (event.type === 'backlog') {
      return event.alerts.some(({ severity }) => severity === 'critical') ? 'critical' : 'warning';
    }
    return event.type === 'closed' ? 'info' : event.told.alert.severity;
  });
  const [listed, rest] = [ranked.slice(0, LISTED_EVENTS), ranked.slice(LISTED_EVENTS)];
  const blocks = listed.map((event) =>
    section(linesOf(event), linkTo(publicUrl, eventPath(event))),
  );
  if (rest.length > 0) blocks.push(section([restLine(rest)], linkTo(publicUrl, changesPath())));
  const [headline = ''] = listed.flatMap(linesOf);
  return { text: escape(headline), blocks, unfurl_links: false, unfurl_media: false };
}

/** All the news is one message, which keeps a storm within Slack's one message a second. */
export function slackChannel(publicUrl: string | undefined): Channel {
  return {
    capacity: Infinity,
    async send({ events }, post) {
      if (events.length > 0) await post(message(events, publicUrl));
    },
  };
}
