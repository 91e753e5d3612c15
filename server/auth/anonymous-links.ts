import { jwtVerify, SignJWT } from 'jose';
import type { AnonymousLink, AnonymousLinkRequest } from '@/lib/api/anonymous-links';
import { formatDuration, formatTime } from '@/lib/model/time';
import { reportOfSnapshot } from '@/lib/share/report';
import type { Report } from '@/lib/share/report';
import { UserError } from '@/server/common/user-error';
import type { AuthConfig } from '@/server/config/auth-config';
import type { Scope } from '@/server/store/scope';
import type { Store } from '@/server/store/store';

/** Paths under this need no sign-in, because they hold a signed token. */
export const ANONYMOUS_ROOT = '/o/';

export const anonymousPath = (token: string): string => ANONYMOUS_ROOT + token;

interface OpenedLink {
  type: AnonymousLink['type'];
  snapshot: string;
  report: Report;
}

const ALGORITHM = 'HS256';

/** Links to one snapshot that need no sign-in. Whoever sees a snapshot may make and revoke them. */
export class AnonymousLinks {
  readonly types: AnonymousLink['type'][] = [];
  private key?: Uint8Array;

  constructor(
    private readonly store: Store,
    private readonly config: AuthConfig['anonymousLinks'],
  ) {
    if (config.previews) this.types.push('preview');
    if (config.outsiders) this.types.push('outsider');
  }

  async add(
    scope: Scope,
    snapshot: string,
    request: AnonymousLinkRequest,
  ): Promise<{ link: AnonymousLink; path: string } | undefined> {
    if (scope.everything || !(await this.store.snapshot(scope, snapshot))) return undefined;
    const { type } = request;
    if (!this.types.includes(type)) {
      throw new UserError(`auth.anonymousLinks in the config file allows no ${type} links.`);
    }
    const link = await this.store.signIn.links.add({
      snapshot,
      type,
      createdBy: scope.user,
      expires: formatTime(this.expiryOf(request)),
      scope: { ...scope, anonymous: true },
    });
    const token = await new SignJWT({ jti: link.id })
      .setProtectedHeader({ alg: ALGORITHM })
      .setExpirationTime(new Date(link.expires))
      .sign(await this.signingKey());
    return { link, path: anonymousPath(token) };
  }

  async of(scope: Scope, snapshot: string): Promise<AnonymousLink[] | undefined> {
    return (await this.store.snapshot(scope, snapshot)) && this.store.signIn.links.of(snapshot);
  }

  async revoke(scope: Scope, snapshot: string, id: string): Promise<boolean> {
    const isAdmin = !scope.everything && scope.admin;
    if (!isAdmin && !(await this.store.snapshot(scope, snapshot))) return false;
    return this.store.signIn.links.remove(snapshot, id);
  }

  /** Turning a type off in the config file also stops the links that were given out. */
  async open(token: string): Promise<OpenedLink | undefined> {
    if (this.types.length === 0) return undefined;
    const key = await this.signingKey();
    const verified = await jwtVerify(token, key, { algorithms: [ALGORITHM] }).catch(() => null);
    const link = verified && (await this.store.signIn.links.find(verified.payload.jti ?? ''));
    if (!link || !this.types.includes(link.type)) return undefined;
    const snapshot = await this.store.snapshot(link.scope, link.snapshot);
    return snapshot && { ...link, report: reportOfSnapshot(snapshot) };
  }

  private expiryOf({ expires }: AnonymousLinkRequest): number {
    const { maxLifetime } = this.config;
    const [now, wanted] = [Date.now(), Date.parse(expires ?? '')];
    if (expires === undefined) return now + maxLifetime;
    if (wanted > now && wanted <= now + maxLifetime) return wanted;
    throw new UserError(`A link must expire within the next ${formatDuration(maxLifetime)}.`);
  }

  private async signingKey(): Promise<Uint8Array> {
    this.key ??= await this.store.signIn.links.signingKey();
    return this.key;
  }
}
