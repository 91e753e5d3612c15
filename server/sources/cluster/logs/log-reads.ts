import type { LogTarget } from '@/lib/model/observation';
import type { ApiRequest } from '../client/api-client';
import { hasStatus, SilenceError } from '../client/api-error';
import { readLines } from '../client/bodies';
import { logPath } from '../client/paths';
import type { ClusterAccess } from '../cluster-access';
import { parseStampedLine } from './log-cursor';
import type { LogCursor, StampedLine } from './log-cursor';
import type { LogOutput } from './log-output';

class KubeletComplaint extends Error {}

export interface LogReading {
  target: LogTarget;
  cursor: LogCursor;
  output: LogOutput;
  signal: AbortSignal;
}

/** The requests for one container's log. Each goes on from where the last one stopped. */
export class LogReads {
  constructor(
    private readonly access: ClusterAccess,
    private readonly reading: LogReading,
  ) {}

  /** The run before this one, if there was one and the kubelet still has it. */
  async previous(): Promise<void> {
    try {
      await this.backlog(true);
    } catch (error) {
      if (!hasStatus(error, 400) && !(error instanceof KubeletComplaint)) throw error;
    }
  }

  /** The newest lines of a long backlog matter most, so it is cut at its start. */
  async backlog(previous = false): Promise<void> {
    const { output } = this.reading;
    const tailLines = this.access.tuning.logBacklogLines;
    let count = 0;
    const take = (line: StampedLine): void => {
      count += 1;
      output.add(line);
    };
    await this.access.client.stream(this.request({ previous, tailLines }), ({ body }) =>
      this.read(body, take),
    );
    if (count >= tailLines) output.countDropped(`only the last ${tailLines} lines were read`);
  }

  /** Returns when the container stops, or has been quiet for long. */
  follow(): Promise<void> {
    const { client, tuning } = this.access;
    const request = { ...this.request({ follow: true }), idleTimeout: tuning.logIdleTimeout };
    const take = (line: StampedLine): void => this.reading.output.addUnlessFlooded(line);
    return client
      .stream(request, ({ body }) => this.read(body, take))
      .catch((error: unknown) => {
        if (!(error instanceof SilenceError)) throw error;
      });
  }

  private request(query: ApiRequest['query']): ApiRequest {
    const { target, cursor, signal } = this.reading;
    const { namespace, pod, container } = target;
    return {
      path: logPath(namespace, pod),
      query: { container, timestamps: true, sinceTime: cursor.sinceTime, ...query },
      signal,
    };
  }

  private async read(
    body: AsyncIterable<Buffer>,
    take: (line: StampedLine) => void,
  ): Promise<void> {
    const { cursor, output, signal } = this.reading;
    const isNew = cursor.beginRead();
    let complaint: string | undefined;
    await readLines(body, this.access.tuning.logLineBytes, (text, wasCut) => {
      signal.throwIfAborted();
      const line = parseStampedLine(text);
      complaint = line ? undefined : text;
      if (!line || !isNew(line)) return;
      if (wasCut) output.countDropped('a very long line was cut short');
      take(line);
    });
    if (complaint) throw new KubeletComplaint(`the kubelet says: ${complaint.slice(0, 300)}`);
  }
}
