import type { ResourceName } from '@/lib/api/resource';
import type { Time } from '@/lib/model/time';
import type { RuleId, Severity } from '@/lib/model/verdict';

/** What one receiver is told of one problem, or of a stale source. Stored as JSON. */
export interface Alert {
  /** A problem's id, or `stale-` and a source's key. */
  id: string;
  source: string;
  cluster: string;
  /** Null for an honest failure, and for a stale source. */
  rule: RuleId | null;
  severity: Severity;
  title: string;
  since: Time;
  /** Where all its resources are in one. */
  namespace: string | null;
  count: number;
  /** The first few. */
  resources: ResourceName[];
}

export function kindOf({ rule, count }: Alert): 'problem' | 'failure' | 'stale-source' {
  if (rule) return 'problem';
  return count > 0 ? 'failure' : 'stale-source';
}

/** An alert that a receiver knows of. Stored as JSON. */
export interface SentAlert {
  alert: Alert;
  /** To ask, when it closes, what became of them. */
  findings: number[];
  /** When it opened for the receiver. */
  at: Time;
  /** The worst that the receiver has heard. */
  peak: Pick<Alert, 'severity' | 'count'>;
  /** It was sent only as part of a summary. */
  isBacklog: boolean;
}

/** `moved`: still open, but under another cause or outside the receiver's route. */
export type Resolution = 'fixed' | 'unobserved' | 'muted' | 'moved';

export type AlertEvent =
  | { type: 'opened' | 'worsened'; told: SentAlert }
  | { type: 'closed'; told: SentAlert; resolution: Resolution }
  | { type: 'backlog'; source: string; cluster: string; alerts: Alert[] };

export interface News {
  events: AlertEvent[];
  /** All that is open for the receiver, without these events and with them. */
  before: SentAlert[];
  after: SentAlert[];
  now: Time;
}

/** How one service wants its news. */
export interface Channel {
  /** How many events go in one delivery. The rest wait for the next. */
  capacity: number;
  /** Added to the receiver's URL, unless it ends in that. */
  path?: string;
  /** Called every few seconds, also with no events. Throws if a request fails. */
  send(news: News, post: (body: unknown) => Promise<void>): Promise<void>;
}
