import { parse, serialize } from 'hono/utils/cookie';
import type { CookieOptions } from 'hono/utils/cookie';
import { DAY, SECOND } from '@/lib/model/time';
import type { RequestHeaders } from './identity';

/** Browsers keep no cookie for longer. */
const LONGEST_LIFETIME = 400 * DAY;

/** A cookie that scripts cannot read, and that is sent only to addresses under `url`. */
export class Cookie {
  private readonly name: string;
  private readonly options: CookieOptions;

  constructor(name: string, url: string) {
    const { protocol, pathname: path } = new URL(url);
    const secure = protocol === 'https:';
    // With this prefix, a neighbouring host cannot plant one.
    this.name = secure && path === '/' ? `__Host-${name}` : name;
    this.options = { path, secure, httpOnly: true, sameSite: 'Lax' };
  }

  read(headers: RequestHeaders): string | undefined {
    return parse(headers.get('cookie') ?? '', this.name)[this.name];
  }

  /** The value of a Set-Cookie header. */
  set(value: string, lifetime: number): string {
    const maxAge = Math.ceil(Math.min(lifetime, LONGEST_LIFETIME) / SECOND);
    return serialize(this.name, value, { ...this.options, maxAge });
  }

  clear(): string {
    return this.set('', 0);
  }
}
