// Sign-in answers two questions about a request. `identity/` finds out who sent it: from an OpenID
// session, a trusted proxy's headers or a Kubernetes token. `Scopes` then asks each cluster what that
// person may read, through `reviews/`. The result is the scope that every read of the store takes.
import type { Logger } from 'pino';
import type { Session } from '@/lib/api/overview';
import type { Scope } from '@/server/store/scope';
import type { Store } from '@/server/store/store';
import { UserError } from '@/server/common/user-error';
import { AnonymousLinks } from './anonymous-links';
import type { AuthConfig } from '@/server/config/auth-config';
import type { Identity, RequestHeaders } from './identity/identity';
import { KubernetesTokens } from './identity/kubernetes-tokens';
import { OidcSessions } from './identity/oidc-sessions';
import { TrustedProxy } from './identity/trusted-proxy';
import { Scopes } from './scopes';

export type Person = Pick<
  Session,
  'user' | 'admin' | 'unverified' | 'signOutUrl' | 'anonymousLinks'
>;

export interface Visitor {
  scope: Scope;
  person: Person;
}

/** Every way of signing in that the config file turns on. */
export class SignIn {
  readonly oidc?: OidcSessions;
  readonly links: AnonymousLinks;
  private readonly proxy?: TrustedProxy;
  private readonly tokens?: KubernetesTokens;
  private readonly scopes: Scopes;

  constructor(
    readonly config: AuthConfig,
    store: Store,
    publicUrl: string | undefined,
    log: Logger,
  ) {
    const { oidc, proxy, kubernetesTokens: tokens, recheckAfter } = config;
    if (oidc) {
      if (!publicUrl) throw new UserError('auth.oidc needs --public-url, to return people to');
      this.oidc = new OidcSessions(oidc, publicUrl, store.signIn.sessions, log);
    }
    this.proxy = proxy && new TrustedProxy(proxy);
    this.tokens = tokens && new KubernetesTokens(store.signIn, tokens.audiences, recheckAfter);
    this.links = new AnonymousLinks(store, config.anonymousLinks);
    this.scopes = new Scopes(store.signIn, config, (err) =>
      log.error({ err }, 'an access review could not be asked for'),
    );
  }

  /** The proxy comes first, because it may pass on a bearer token that is not for any cluster. */
  async identify(headers: RequestHeaders): Promise<Identity | undefined> {
    const proxied = this.proxy?.subjectOf(headers);
    if (proxied) return { via: 'proxy', name: proxied.user, subject: proxied };
    const subject = await this.oidc?.subjectOf(headers);
    if (subject) return { via: 'oidc', name: subject.user, subject };
    return this.tokens?.identify(headers);
  }

  async visitor(headers: RequestHeaders): Promise<Visitor | undefined> {
    const identity = await this.identify(headers);
    if (!identity) return undefined;
    const { scope, ...access } = await this.scopes.accessOf(identity);
    const person = {
      ...access,
      user: identity.name,
      signOutUrl: this.signOutUrl(identity) ?? null,
      anonymousLinks: this.links.types,
    };
    return { scope, person };
  }

  private signOutUrl({ via }: Identity): string | undefined {
    if (via === 'oidc') return this.oidc?.signedOutUrl;
    return via === 'proxy' ? this.config.proxy?.signOutUrl : undefined;
  }
}
