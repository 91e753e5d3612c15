import type { Logger } from 'pino';
import { backoff } from '@/lib/model/backoff';
import { formatDuration, HOUR, MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { AlertStore, LedgerLease } from '@/server/store/alerts/alert-store';
import { messageOf } from '@/server/common/user-error';
import type { Channel, News } from './alert';
import { DeliveryError } from './endpoint';
import type { Endpoint } from './endpoint';
import { Ledger } from './ledger';
import { Planner } from './planner';
import type { Step } from './planner';
import type { Route } from './route';

export interface Receiver {
  name: string;
  route: Route;
  channel: Channel;
  endpoint: Pick<Endpoint, 'post'>;
}

export interface DeliveryHealth {
  receiver: string;
  /** Whether this process is the one that notifies it. */
  isSender: boolean;
  delivered: number;
  failed: number;
  /** Failures since the last success. */
  failing: number;
}

const FIRST_RETRY_AFTER = 5 * SECOND;
const LONGEST_BACK_OFF = 5 * MINUTE;
const LONGEST_RETRY_AFTER = HOUR;

/** Keeps one receiver told. What was not delivered is planned again, from the store and the ledger. */
export class Notifier {
  readonly health: DeliveryHealth;
  private readonly planner: Planner;
  private lease: LedgerLease | undefined;
  private ledger = new Ledger(new Map());
  private retryAt = 0;

  constructor(
    private readonly store: AlertStore,
    private readonly receiver: Receiver,
    private readonly log: Pick<Logger, 'warn'>,
    private readonly now: () => Time = Date.now,
  ) {
    this.planner = new Planner(store, receiver.route);
    this.health = { receiver: receiver.name, isSender: false, delivered: 0, failed: 0, failing: 0 };
  }

  /** Makes at most one delivery. Throws only if the store does. */
  async tick(): Promise<void> {
    const lease = this.lease ?? (await this.takeLease());
    if (!lease) return;
    const planned = await this.planner.plan(this.ledger, this.now());
    if (this.lease !== lease) return;
    for (const { writes, drops } of planned) {
      for (const [id, alert] of writes) if (alert) this.ledger.owe(id, alert);
      if (drops) this.ledger.drop(drops);
    }
    const steps = this.withinCapacity(planned);
    if (this.now() >= this.retryAt && (await this.deliver(this.newsOf(steps)))) this.record(steps);
    await this.ledger.saveTo(lease);
  }

  async release(): Promise<void> {
    const { lease } = this;
    this.setLease(undefined);
    await lease?.release();
  }

  private async takeLease(): Promise<LedgerLease | undefined> {
    const lease = await this.store.leaseLedger(this.receiver.name);
    if (!lease) return undefined;
    this.ledger = new Ledger(lease.entries);
    this.setLease(lease);
    void lease.lost.then(async () => {
      if (this.lease === lease) await this.release();
    });
    return lease;
  }

  private setLease(lease: LedgerLease | undefined): void {
    this.lease = lease;
    Object.assign(this.health, { isSender: lease !== undefined, failing: 0 });
  }

  private withinCapacity(steps: Step[]): Step[] {
    const spoken = steps.filter(({ event }) => event).slice(0, this.receiver.channel.capacity);
    return [...steps.filter(({ event }) => !event), ...spoken];
  }

  private newsOf(steps: Step[]): News {
    const after = new Map([...this.ledger.told, ...steps.flatMap(({ writes }) => writes)]);
    return {
      events: steps.flatMap(({ event }) => event ?? []),
      before: [...this.ledger.told.values()],
      after: [...after.values()].filter((told) => told !== undefined),
      now: this.now(),
    };
  }

  private async deliver(news: News): Promise<boolean> {
    const { channel, endpoint } = this.receiver;
    try {
      await channel.send(news, async (body) => {
        await endpoint.post(body);
        this.health.delivered += 1;
      });
    } catch (error) {
      this.backOff(error);
      return false;
    }
    this.health.failing = 0;
    return true;
  }

  private backOff(error: unknown): void {
    this.health.failed += 1;
    this.health.failing += 1;
    const ours = backoff(this.health.failing, FIRST_RETRY_AFTER, LONGEST_BACK_OFF);
    const asked = error instanceof DeliveryError ? error.retryAfter : 0;
    const pause = Math.max(ours, Math.min(asked, LONGEST_RETRY_AFTER));
    this.retryAt = this.now() + pause;
    const next = `trying again in ${formatDuration(pause)}`;
    this.log.warn(`${this.receiver.name} was not notified: ${messageOf(error)}; ${next}`);
  }

  private record(steps: Step[]): void {
    for (const { writes, summarises } of steps) {
      for (const [id, told] of writes) this.ledger.note(id, told);
      if (summarises) this.ledger.noteSummary(summarises);
    }
  }
}
