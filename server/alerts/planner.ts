import { isDeepStrictEqual } from 'node:util';
import type { Source } from '@/lib/api/overview';
import { groupBy } from '@/lib/model/group-by';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { titleOf } from '@/lib/problems/group';
import { labelOf } from '@/lib/problems/tree';
import { oneLine } from '@/lib/share/plain-text';
import type { AlertStore, Fate } from '@/server/store/alerts/alert-store';
import type { Failure } from '@/server/store/alerts/situation';
import { kindOf } from './alert';
import type { Alert, AlertEvent, Resolution, SentAlert } from './alert';
import type { Ledger } from './ledger';
import { isWorse } from './route';
import type { Member, Route } from './route';

const LISTED_RESOURCES = 5;

const staleAlertId = (source: string): string => `stale-${source}`;

/** For one or more findings with one cause, the nearest to that cause first. */
function problemAlert(findings: Member[]): Alert {
  const worst = findings.reduce((a, b) => (isWorse(b.severity, a.severity) ? b : a));
  const members = [...groupBy(findings, ({ resource }) => resource.id).values()].flatMap(
    ([first]) => (first ? { ...first, name: labelOf(first.resource) } : []),
  );
  const resources = members.map(({ resource }) => resource);
  const [lead = worst] = findings;
  const { cluster, namespace } = lead.resource;
  return {
    id: worst.problem,
    source: lead.source,
    cluster,
    rule: lead.rule,
    severity: worst.severity,
    title: oneLine(titleOf(lead, members)),
    since: findings.reduce((earliest, { since }) => Math.min(earliest, since), Infinity),
    namespace: resources.every((each) => each.namespace === namespace) ? namespace : null,
    count: resources.length,
    resources: resources.slice(0, LISTED_RESOURCES),
  };
}

function staleAlert({ key, cluster, since, why }: Source): Alert {
  return {
    id: staleAlertId(key),
    source: key,
    cluster,
    rule: null,
    severity: 'warning',
    title: oneLine(`Crosscheck cannot see ${cluster}${why ? `: ${why}` : ''}`),
    since: Date.parse(since),
    namespace: null,
    count: 0,
    resources: [],
  };
}

/** Fixed only if every one of its findings is. */
function ofProblem({ findings }: SentAlert, known: Map<number, Fate>): Resolution {
  const fates = new Set(findings.map((id) => known.get(id) ?? 'unobserved'));
  if (fates.has('open')) return 'moved';
  if (fates.has('muted')) return 'muted';
  return fates.has('unobserved') ? 'unobserved' : 'fixed';
}

function ofStaleSource({ alert }: SentAlert, sources: Source[]): Resolution {
  const source = sources.find(({ key }) => key === alert.source);
  if (!source) return 'unobserved';
  return source.state === 'live' ? 'fixed' : 'moved';
}

async function closingSteps(
  ended: SentAlert[],
  sources: Source[],
  store: Pick<AlertStore, 'fates'>,
): Promise<Step[]> {
  if (ended.length === 0) return [];
  const fates = await store.fates(ended.flatMap(({ findings }) => findings));
  return ended.map((told) => {
    const resolution =
      kindOf(told.alert) === 'stale-source' ? ofStaleSource(told, sources) : ofProblem(told, fates);
    return { event: { type: 'closed', told, resolution }, writes: [[told.alert.id, undefined]] };
  });
}

/** A change to the ledger, to be made once its event, if it has one, is delivered. */
export interface Step {
  event?: AlertEvent;
  /** By an alert's id. Undefined where it closes. */
  writes: [string, SentAlert | undefined][];
  summarises?: string;
  /** An alert that is no longer owed. This needs no delivery. */
  drops?: string;
}

/** A restart, or a standby taking over, is over by then. */
const SHORTEST_STALE_HOLD = MINUTE;

const isCurrent = ({ state, ready }: Source): boolean => state === 'live' && ready;

function sentAlertOf(alert: Alert, findings: Member[], at: Time, isBacklog = false): SentAlert {
  const peak = { severity: alert.severity, count: alert.count };
  return { alert, findings: findings.map(({ id }) => id), at, peak, isBacklog };
}

function announce(type: 'opened' | 'worsened', told: SentAlert): Step {
  return { event: { type, told }, writes: [[told.alert.id, told]] };
}

/**
 * What came and went while the receiver was down is opened and closed in one delivery. What was
 * muted must not be told, and what moved to another problem is told as that one.
 */
function missedSteps(closing: Step): Step[] {
  if (closing.event?.type !== 'closed') return [];
  const { told, resolution } = closing.event;
  if (resolution === 'moved' || resolution === 'muted')
    return [{ writes: [], drops: told.alert.id }];
  return [announce('opened', told), closing];
}

/** Some controllers reword a failure at every retry, which must not be a new alert each time. */
function underSentAlerts(failures: Failure[], ledger: Ledger): Failure[] {
  const alertOf = new Map(
    [...ledger.told].flatMap(([alert, { findings }]) => findings.map((id) => [id, alert] as const)),
  );
  return failures.map((each) => ({ ...each, problem: alertOf.get(each.id) ?? each.problem }));
}

/** Compares what is so with what a receiver has been told. */
export class Planner {
  /** By source. The store's own times would also count the time that we were not running. */
  private readonly staleSince = new Map<string, Time>();
  private readonly currentSince = new Map<string, Time>();

  constructor(
    private readonly store: Pick<AlertStore, 'situation' | 'fates'>,
    private readonly route: Route,
  ) {}

  async plan(ledger: Ledger, now: Time): Promise<Step[]> {
    const situation = await this.store.situation(this.route.audience);
    const members = [...situation.findings, ...underSentAlerts(situation.failures, ledger)];
    const routed = members.filter((member) => this.route.takes(member));
    // A problem that spans clusters is one alert, from the cluster that is nearest to its cause.
    const sourceOf = new Map(routed.toReversed().map(({ problem, source }) => [problem, source]));
    const bySource = groupBy(routed, ({ problem }) => sourceOf.get(problem));
    const sources = situation.sources.filter(({ cluster }) => this.route.takesCluster(cluster));
    const steps = sources.flatMap((source) => {
      this.follow(source, now);
      if (!isCurrent(source)) return this.staleSteps(source, ledger, now);
      const problems = [...groupBy(bySource.get(source.key) ?? [], (f) => f.problem).values()];
      if (!ledger.hasSummarised(source.key)) return this.backlogSteps(source, problems, now);
      return problems.flatMap((findings) => this.problemSteps(source, findings, ledger, now));
    });

    const open = new Set(routed.map(({ problem }) => problem));
    const hasEnded = ({ alert }: SentAlert): boolean => {
      const source = sources.find(({ key }) => key === alert.source);
      return !source || (isCurrent(source) && !open.has(alert.id));
    };
    const close = (alerts: Map<string, SentAlert>): Promise<Step[]> =>
      closingSteps([...alerts.values()].filter(hasEnded), situation.sources, this.store);
    return [
      ...steps,
      ...(await close(ledger.told)),
      ...(await close(ledger.owed)).flatMap(missedSteps),
    ];
  }

  private follow(source: Source, now: Time): void {
    const { key, state } = source;
    if (state === 'stale' && !this.staleSince.has(key)) this.staleSince.set(key, now);
    if (!isCurrent(source)) return void this.currentSince.delete(key);
    this.staleSince.delete(key);
    if (!this.currentSince.has(key)) this.currentSince.set(key, now);
  }

  private staleSteps(source: Source, ledger: Ledger, now: Time): Step[] {
    const { wantsStale, holdFor } = this.route;
    const length = now - (this.staleSince.get(source.key) ?? now);
    const isDue = source.state === 'stale' && length >= Math.max(holdFor, SHORTEST_STALE_HOLD);
    if (!wantsStale || !isDue || ledger.told.has(staleAlertId(source.key))) return [];
    return [announce('opened', sentAlertOf(staleAlert(source), [], now))];
  }

  /** The summary waits for the hold time too, so that it includes findings that come from logs. */
  private backlogSteps({ key, cluster }: Source, problems: Member[][], now: Time): Step[] {
    if (now - (this.currentSince.get(key) ?? now) < this.route.holdFor) return [];
    const told = problems.map((findings) =>
      sentAlertOf(problemAlert(findings), findings, now, true),
    );
    const alerts = told.map(({ alert }) => alert);
    const event: AlertEvent = { type: 'backlog', source: key, cluster, alerts };
    const writes: Step['writes'] = told.map((each) => [each.alert.id, each]);
    return [{ event: alerts.length > 0 ? event : undefined, writes, summarises: key }];
  }

  private problemSteps(source: Source, findings: Member[], ledger: Ledger, now: Time): Step[] {
    const known = ledger.told.get(findings[0]?.problem ?? '');
    const toldOf = new Set(known?.findings);
    const heldUntil = Date.parse(source.now) - this.route.holdFor;
    const due = findings.filter(({ id, openedAt }) => openedAt <= heldUntil || toldOf.has(id));
    if (due.length === 0) return [];

    const fresh = sentAlertOf(problemAlert(due), due, now);
    if (!known) return [announce('opened', fresh)];
    const { severity, count } = fresh.alert;
    if (isWorse(severity, known.peak.severity) || count >= 2 * known.peak.count) {
      return [announce('worsened', { ...fresh, at: known.at })];
    }
    const told = { ...known, alert: fresh.alert, findings: fresh.findings };
    return isDeepStrictEqual(told, known) ? [] : [{ writes: [[told.alert.id, told]] }];
  }
}
