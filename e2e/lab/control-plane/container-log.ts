import type { ServerResponse } from 'node:http';
import type { Time } from '@/lib/model/time';

interface Line {
  at: Time;
  stamp: string;
  text: string;
}

function startOf(query: URLSearchParams): Time {
  const sinceSeconds = query.get('sinceSeconds');
  if (sinceSeconds) return Date.now() - 1000 * Number(sinceSeconds);
  return Date.parse(query.get('sinceTime') ?? '') || 0;
}

/** The output of one run of a container, served as a kubelet serves it. */
export class ContainerLog {
  private readonly lines: Line[] = [];
  private readonly followers = new Map<ServerResponse, (line: Line) => void>();
  private hasEnded = false;

  append(text: string, at: Time): void {
    const stamp = new Date(at).toISOString().replace('Z', '000000Z');
    for (const part of text.split('\n')) {
      const line = { at, stamp, text: part };
      this.lines.push(line);
      this.followers.forEach((send) => send(line));
    }
  }

  end(): void {
    this.hasEnded = true;
    this.followers.forEach((_, response) => response.end());
    this.followers.clear();
  }

  serve(query: URLSearchParams, response: ServerResponse): void {
    const stamped = query.get('timestamps') === 'true';
    const since = startOf(query);
    const send = ({ at, stamp, text }: Line): void => {
      if (at >= since) response.write(stamped ? `${stamp} ${text}\n` : `${text}\n`);
    };
    const tail = Number(query.get('tailLines') ?? Infinity);
    response.flushHeaders();
    this.lines.slice(Math.max(0, this.lines.length - tail)).forEach(send);

    if (query.get('follow') === 'true' && !this.hasEnded) {
      this.followers.set(response, send);
      response.once('close', () => this.followers.delete(response));
    } else {
      response.end();
    }
  }
}
