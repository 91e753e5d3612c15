import { TOPICS } from '@/lib/api/overview';
import type { Change, Topic } from '@/lib/api/overview';
import { SECOND } from '@/lib/model/time';
import type { Scope } from '@/server/store/scope';
import type { StoreReader } from '@/server/store/store';
import { Throttle } from '@/server/common/throttle';

type ChangeLog = Pick<StoreReader, 'sequence' | 'changesSince' | 'onCommit'>;

interface Subscriber {
  scope: Scope;
  scopeKey: string;
  /** It has been told of everything up to here. */
  sequence: number;
  /** Topics that changed with no commit. */
  owed: Set<Topic>;
  controller: ReadableStreamDefaultController<Uint8Array>;
}

const COALESCE_FOR = 100;
const PING_INTERVAL = 10 * SECOND;

function encode(event: string, id: number, data: object): Uint8Array {
  return Buffer.from(`id: ${id}\nevent: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
}

const hasRoom = ({ controller }: Subscriber): boolean => (controller.desiredSize ?? 0) > 0;

/**
 * Tells browsers what changed. Nothing is queued for a slow one: it keeps only its place in the
 * store's sequence, and gets all that it missed as one change when it reads again.
 */
export class ChangeStream {
  private readonly subscribers = new Set<Subscriber>();
  private readonly delivery: Throttle;
  private readonly pinger = setInterval(() => this.ping(), PING_INTERVAL);
  private readonly stopListening: () => void;
  private latest = 0;

  constructor(
    private readonly store: ChangeLog,
    reportError: (error: unknown) => void,
  ) {
    this.delivery = new Throttle(COALESCE_FOR, () => this.deliver(), reportError);
    this.stopListening = store.onCommit(() => this.delivery.request());
  }

  /** A stream of the changes after a sequence number, which is closed when `end` resolves. */
  async open(
    scope: Scope,
    after: number | undefined,
    end: Promise<void>,
  ): Promise<ReadableStream<Uint8Array>> {
    const current = await this.store.sequence();
    const sequence = after ?? current;
    let subscriber: Subscriber;
    return new ReadableStream({
      start: (controller) => {
        const scopeKey = JSON.stringify(scope);
        subscriber = { scope, scopeKey, sequence, owed: new Set(), controller };
        this.subscribers.add(subscriber);
        void end.then(() => this.subscribers.delete(subscriber) && controller.close());
        // Headers wait for the first chunk.
        controller.enqueue(encode('ping', sequence, {}));
        this.delivery.request();
      },
      pull: () => {
        if (this.isBehind(subscriber)) this.delivery.request();
      },
      cancel: () => void this.subscribers.delete(subscriber),
    });
  }

  /** For a change that the store does not know of. */
  announce(topic: Topic): void {
    for (const subscriber of this.subscribers) subscriber.owed.add(topic);
    this.delivery.request();
  }

  close(): void {
    clearInterval(this.pinger);
    this.stopListening();
    this.delivery.stop();
    for (const { controller } of this.subscribers) controller.close();
    this.subscribers.clear();
  }

  private isBehind({ sequence, owed }: Subscriber): boolean {
    return sequence !== this.latest || owed.size > 0;
  }

  private ping(): void {
    for (const subscriber of this.subscribers) {
      if (!hasRoom(subscriber)) continue;
      subscriber.controller.enqueue(encode('ping', subscriber.sequence, {}));
    }
    // Makes up for a notification that was lost, or a delivery that failed.
    this.delivery.request();
  }

  /** Subscribers with the same scope and place share one read of the store. */
  private async deliver(): Promise<void> {
    if (this.subscribers.size === 0) return;
    const subscribers = [...this.subscribers];
    this.latest = await this.store.sequence();
    const changes = new Map<string, Change>();
    for (const subscriber of subscribers) {
      if (!this.isBehind(subscriber) || !hasRoom(subscriber)) continue;
      const place = `${subscriber.sequence} ${subscriber.scopeKey}`;
      const change = changes.get(place) ?? (await this.changeFor(subscriber));
      changes.set(place, change);
      this.send(subscriber, change);
    }
  }

  private async changeFor({ scope, sequence }: Subscriber): Promise<Change> {
    const isOfAnotherDatabase = sequence > (await this.store.sequence());
    if (isOfAnotherDatabase) return { sequence: this.latest, topics: [...TOPICS], resources: null };
    const change = await this.store.changesSince(scope, sequence);
    return change ?? { sequence: Math.max(sequence, this.latest), topics: [], resources: [] };
  }

  private send(subscriber: Subscriber, change: Change): void {
    const topics = [...new Set([...change.topics, ...subscriber.owed])];
    subscriber.sequence = change.sequence;
    subscriber.owed.clear();
    if (topics.length === 0 || !this.subscribers.has(subscriber)) return;
    subscriber.controller.enqueue(encode('change', change.sequence, { ...change, topics }));
  }
}
