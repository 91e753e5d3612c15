import { once } from 'node:events';
import http from 'node:http';
import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { gunzipSync } from 'node:zlib';
import { QueryClient, QueryObserver } from '@tanstack/react-query';
import type { UseQueryOptions } from '@tanstack/react-query';
import { apiUrl } from '@/components/api/request';
import { Refresher } from '@/components/api/refresher';
import type { Change } from '@/lib/api/overview';
import type { QueryValues } from '@/lib/dashboard/links';
import type { Time } from '@/lib/model/time';
import { SERIAL_PATTERN } from './churn';

export type PageQuery = Pick<UseQueryOptions, 'queryKey' | 'meta'>;
export type Sighting = [serial: number, at: Time];

export interface Heard {
  at: Time;
  resources: Change['resources'];
}

/** A browser without the drawing: it holds a stream, and fetches again by the pages' own code. */
export class OpenPage {
  readonly heard: Heard[] = [];
  /** When its first query's answer showed a write. */
  readonly sightings: Sighting[] = [];
  readonly failures: unknown[] = [];
  fetches = 0;
  private readonly agent = new http.Agent({ keepAlive: true, maxSockets: 6 });
  private readonly client = new QueryClient();
  private readonly refresher = new Refresher(this.client);

  constructor(private readonly url: string) {}

  async open(queries: PageQuery[]): Promise<void> {
    const lines = createInterface({ input: await this.request(apiUrl('stream')) });
    lines.on('line', (line) => this.hear(line)).on('error', () => lines.close());
    for (const query of queries) {
      const { queryKey, meta } = query;
      const queryFn = (): Promise<unknown> => this.fetch(query, query === queries[0]);
      const options = { queryKey, meta, queryFn, staleTime: Infinity, structuralSharing: false };
      await this.client.fetchQuery(options);
      new QueryObserver(this.client, options).subscribe(({ error }) => {
        if (error) this.failures.push(error);
      });
    }
    this.fetches = 0;
  }

  close(): void {
    this.refresher.stop();
    this.agent.destroy();
  }

  private hear(line: string): void {
    if (!line.startsWith('data:')) return;
    const change = JSON.parse(line.slice('data:'.length)) as Change | Record<string, never>;
    if (!('topics' in change)) return;
    this.heard.push({ at: Date.now(), resources: change.resources });
    this.refresher.note(change as Change);
  }

  private async fetch({ queryKey }: PageQuery, isFirst: boolean): Promise<unknown> {
    const answer = await this.request(apiUrl(...(queryKey as [string, QueryValues])));
    const chunks: Buffer[] = [];
    await once(
      answer.on('data', (chunk: Buffer) => chunks.push(chunk)),
      'end',
    );
    const body = Buffer.concat(chunks);
    this.fetches += 1;
    const text = (answer.headers['content-encoding'] ? gunzipSync(body) : body).toString();
    if (isFirst) this.sightings.push([Number(SERIAL_PATTERN.exec(text)?.[1]), Date.now()]);
    return JSON.parse(text);
  }

  private async request(path: string): Promise<IncomingMessage> {
    const options = { agent: this.agent, headers: { 'accept-encoding': 'gzip' } };
    const request = http.get(this.url + path, options);
    const [answer] = (await once(request, 'response')) as [IncomingMessage];
    if (answer.statusCode !== 200) throw new Error(`${path} answered ${answer.statusCode}`);
    return answer;
  }
}

/** A write counts as shown once it, or a later one, has been sighted. */
export function shownAt(sightings: Sighting[], serial: number): Time {
  return sightings.find(([seen]) => seen >= serial)?.[1] ?? Infinity;
}
