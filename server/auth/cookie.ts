import { SECOND } from '@/lib/model/time';
import type { RequestHeaders } from './identity/identity';

/** One that scripts cannot read, sent only under `url`. Its value must be base64url. */
export class Cookie {
  private readonly name: string;
  private readonly attributes: string;

  constructor(name: string, url: string) {
    const { protocol, pathname } = new URL(url);
    const isSecure = protocol === 'https:';
    // With this prefix, a neighbouring host cannot plant one.
    this.name = isSecure && pathname === '/' ? `__Host-${name}` : name;
    this.attributes = `Path=${pathname}; HttpOnly; SameSite=Lax${isSecure ? '; Secure' : ''}`;
  }

  read(headers: RequestHeaders): string | undefined {
    const pairs = (headers.get('cookie') ?? '').split(';').map((pair) => pair.trim());
    return pairs.find((pair) => pair.startsWith(`${this.name}=`))?.slice(this.name.length + 1);
  }

  /** The value of a Set-Cookie header. */
  set(value: string, lifetime: number): string {
    return `${this.name}=${value}; Max-Age=${Math.ceil(lifetime / SECOND)}; ${this.attributes}`;
  }

  clear(): string {
    return this.set('', 0);
  }
}
