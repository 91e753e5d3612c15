import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { startFaultProxy } from '../../lab/control-plane/fault-proxy';
import type { JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import type { Bench } from '../bench';
import { upTo, waitFor } from '../measure';
import { widget, WIDGETS_PATH } from './widgets';

/** With a whole burst in its buffer, Node's HTTP/2 server would refuse other requests. */
const EVENTS_A_CHUNK = 100;

/** Stands in for the API server's list and watch of Widgets, at loads that it cannot take. */
export class Replay {
  kubeconfig = '';
  private watch?: ServerResponse;
  private version = 1;
  private readonly updated = new Map<number, KubeObject>();

  constructor(readonly count: number) {}

  answer(query: URLSearchParams, response: ServerResponse): void {
    response.writeHead(200, { 'content-type': 'application/json' });
    if (query.has('watch')) {
      this.watch = response.once('close', () => this.forget(response));
      response.flushHeaders();
    } else {
      response.end(this.page(Number(query.get('continue')), Number(query.get('limit'))));
    }
  }

  watched(): Promise<void> {
    return waitFor('Widgets to be watched', () => this.watch);
  }

  /** Makes the events, and returns a function that sends them as fast as they are read. */
  prepareUpdates(indexes: number[], statusOf: (index: number) => JsonObject): () => void {
    const events = indexes.map((index) => {
      const object = this.versioned(widget(index, statusOf(index)), ++this.version);
      this.updated.set(index, object);
      return `${JSON.stringify({ type: 'MODIFIED', object })}\n`;
    });
    const chunks = upTo(Math.ceil(events.length / EVENTS_A_CHUNK)).map((turn) =>
      Buffer.from(events.slice(turn * EVENTS_A_CHUNK, (turn + 1) * EVENTS_A_CHUNK).join('')),
    );
    return () => this.watch && Readable.from(chunks).pipe(this.watch, { end: false });
  }

  /** Ends the watch with 410 Gone, and returns once everything was listed again. */
  async expire(): Promise<void> {
    await this.watched();
    const object = { kind: 'Status', code: 410, message: 'too old resource version' };
    this.watch?.end(`${JSON.stringify({ type: 'ERROR', object })}\n`);
    this.watch = undefined;
    await this.watched();
  }

  private forget(watch: ServerResponse): void {
    if (this.watch === watch) this.watch = undefined;
  }

  private page(first: number, limit: number): string {
    const end = Math.min(first + (limit || Infinity), this.count);
    const items = upTo(end - first).map(
      (offset) => this.updated.get(first + offset) ?? this.versioned(widget(first + offset), 1),
    );
    const next = end < this.count ? String(end) : undefined;
    const metadata = { resourceVersion: String(this.version), continue: next };
    return JSON.stringify({ kind: 'WidgetList', metadata, items });
  }

  private versioned(object: KubeObject, version: number): KubeObject {
    object.metadata.resourceVersion = String(version);
    return object;
  }
}

/** Every other request goes on to the shared cluster. */
export async function startReplay(
  bench: Bench,
  count: number,
  context = 'replay',
): Promise<Replay> {
  const cluster = await bench.cluster();
  const proxy = await startFaultProxy(cluster);
  bench.defer(() => proxy.stop());
  const replay = new Replay(count);
  proxy.inject({
    when: ({ path }) => path === WIDGETS_PATH,
    answer: ({ query }, response) => replay.answer(query, response),
  });
  replay.kubeconfig = cluster.kubeconfig({ server: proxy.url, context });
  return replay;
}
