import http2 from 'node:http2';
import type { Socket } from 'node:net';
import type { Tuning } from '../tuning';
import { methodOf } from './connection';
import type { Connection, WireRequest, WireResponse } from './connection';

const MIB = 1024 * 1024;
/** With Node's default of 64 KiB, a large list would take many round trips. */
const STREAM_WINDOW = 4 * MIB;
const CONNECTION_WINDOW = 32 * MIB;
const MOST_STREAMS = 250;
const SILENT_PINGS = 3;
const LOST = 'the connection was lost';

export class Http2Connection implements Connection {
  private readonly session: http2.ClientHttp2Session;
  private streams = 0;
  private isClosing = false;
  private heardAt: number;
  /** Counted rather than timed, so that a busy thread of ours is not taken for a dead link. */
  private unansweredPings = 0;

  constructor(
    origin: string,
    private readonly socket: Socket,
    private readonly tuning: Tuning,
    private readonly onSilence: (since: number) => void,
  ) {
    this.heardAt = tuning.wallClock();
    this.session = http2.connect(origin, {
      createConnection: () => socket,
      settings: { initialWindowSize: STREAM_WINDOW, enablePush: false },
      maxSessionMemory: (4 * CONNECTION_WINDOW) / MIB,
    });
    const pinger = setInterval(() => this.ping(), tuning.pingInterval).unref();
    this.session
      .once('connect', () => this.isOpen && this.session.setLocalWindowSize(CONNECTION_WINDOW))
      .on('error', () => this.close())
      .once('close', () => clearInterval(pinger));
  }

  get isOpen(): boolean {
    return !this.isClosing && !this.session.destroyed;
  }

  /** After a GOAWAY its streams go on, but it takes no new ones. */
  get hasRoom(): boolean {
    if (!this.isOpen || this.session.closed) return false;
    const allowed = this.session.remoteSettings.maxConcurrentStreams ?? MOST_STREAMS;
    return this.streams < Math.min(allowed, MOST_STREAMS);
  }

  send(request: WireRequest): Promise<WireResponse> {
    const headers = { ...request.headers, ':method': methodOf(request), ':path': request.path };
    const stream = this.session.request(headers, { signal: request.signal });
    if (request.review !== undefined) stream.end(request.review);
    this.streams += 1;
    return new Promise((resolve, reject) => {
      stream.on('error', reject).once('close', () => {
        this.streams -= 1;
        reject(new Error(LOST));
      });
      stream.once('response', (answer) => {
        resolve({ status: answer[':status'] ?? 0, headers: answer, body: this.read(stream) });
      });
    });
  }

  /**
   * Whoever acts on an answer is still inside Node's HTTP/2 parser, and destroying the session from
   * there corrupts the process's memory.
   */
  close(): void {
    this.isClosing = true;
    setImmediate(() => {
      this.session.destroy(new Error(LOST));
      setImmediate(() => this.socket.destroy());
    });
  }

  private async *read(stream: http2.ClientHttp2Stream): AsyncIterable<Buffer> {
    for await (const chunk of stream) {
      this.hear();
      yield chunk as Buffer;
    }
    // Node ends a cancelled stream as if it were complete.
    if (stream.rstCode) throw new Error(LOST);
  }

  private hear(): void {
    this.unansweredPings = 0;
    this.heardAt = this.tuning.wallClock();
  }

  private ping(): void {
    if (!this.isOpen) return;
    if (this.unansweredPings < SILENT_PINGS) {
      this.unansweredPings += 1;
      this.session.ping((error) => error ?? this.hear());
    } else {
      this.close();
      this.onSilence(this.heardAt);
    }
  }
}
