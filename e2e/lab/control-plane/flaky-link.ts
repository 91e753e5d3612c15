import net from 'node:net';
import { listen, LOOPBACK } from './ports';

type Mode = 'open' | 'refusing' | 'silent';

/** A TCP relay to a port on loopback, which fails as networks do. */
export class FlakyLink {
  /** Connections made through it so far. */
  connections = 0;
  /** Bytes that came back through it so far. */
  bytesAnswered = 0;
  private mode: Mode = 'open';
  private readonly sockets = new Set<net.Socket>();
  private readonly server = net.createServer({ noDelay: true }, (client) => this.accept(client));

  constructor(private readonly targetPort: number) {}

  listen(): Promise<number> {
    return listen(this.server);
  }

  /** Breaks the open connections. New ones work. */
  cut(): void {
    this.sockets.forEach((socket) => socket.destroy());
  }

  /** Breaks the open connections, and new ones until `restore`. */
  refuse(): void {
    this.mode = 'refusing';
    this.cut();
  }

  /** Open connections carry nothing ever again, yet stay open. So do those made before `restore`. */
  silence(): void {
    this.mode = 'silent';
    this.sockets.forEach((socket) => socket.unpipe().resume());
  }

  restore(): void {
    this.mode = 'open';
  }

  close(): void {
    this.server.close();
    this.cut();
  }

  private accept(client: net.Socket): void {
    this.connections += 1;
    this.track(client);
    if (this.mode === 'refusing') client.destroy();
    if (this.mode !== 'open') return;
    const target = net.connect({ port: this.targetPort, host: LOOPBACK, noDelay: true });
    this.track(target);
    client.once('close', () => target.destroy());
    target.once('error', () => client.destroy());
    target.on('data', (chunk: Buffer) => (this.bytesAnswered += chunk.length));
    client.pipe(target).pipe(client);
  }

  private track(socket: net.Socket): void {
    this.sockets.add(socket);
    socket.on('error', () => socket.destroy()).once('close', () => this.sockets.delete(socket));
  }
}
