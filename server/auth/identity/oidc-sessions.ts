import { AuthorizationResponseError, ResponseBodyError } from 'openid-client';
import type { Logger } from 'pino';
import * as z from 'zod';
import { withQuery } from '@/lib/dashboard/links';
import { MINUTE } from '@/lib/model/time';
import type { Subject } from '@/server/sources/reviewer';
import type { SessionStore } from '@/server/store/sign-in/sessions';
import { messageOf, UserError } from '@/server/common/user-error';
import type { OidcConfig } from '@/server/config/auth-config';
import { Cookie } from './cookie';
import { messagePage, redirect } from '../message-page';
import { lacksGroups, subjectOfClaims } from './claims';
import type { RequestHeaders } from './identity';
import { OidcClient } from './oidc-client';

const PATHS = { signIn: '/auth/sign-in', callback: '/auth/callback', out: '/auth/signed-out' };
const ATTEMPT_LIFETIME = 10 * MINUTE;
/** The longest that fits in a cookie. */
const LONGEST_RETURN_URL = 2000;

const attemptSchema = z.object({
  state: z.string(),
  nonce: z.string(),
  verifier: z.string(),
  next: z.string(),
});

function decodeAttempt(value = ''): z.infer<typeof attemptSchema> | undefined {
  try {
    return attemptSchema.parse(JSON.parse(Buffer.from(value, 'base64url').toString()));
  } catch {
    return undefined;
  }
}

/** Where to go after signing in: `next` if it is one of our pages, and otherwise the first. */
export function returnUrl(next: string | null, publicUrl: string): string {
  if (!next || !URL.canParse(next, publicUrl)) return publicUrl;
  const { href } = new URL(next, publicUrl);
  const rest = href.slice(publicUrl.length);
  const isOurs = href.startsWith(publicUrl) && /^(\/|\?|$)/.test(rest);
  return isOurs && !rest.startsWith('/auth/') && href.length <= LONGEST_RETURN_URL
    ? href
    : publicUrl;
}

function explain(error: unknown): string {
  if (error instanceof UserError) return error.message;
  if (error instanceof AuthorizationResponseError || error instanceof ResponseBodyError) {
    return `the provider answered ${error.error}`;
  }
  return "the provider cannot be reached, or its answer was refused. The server's log has the cause";
}

/** Signs browsers in through an OpenID provider, and knows them afterwards by a cookie. */
export class OidcSessions {
  readonly signedOutUrl: string;
  private readonly client: OidcClient;
  private readonly cookie: Cookie;

  constructor(
    private readonly config: OidcConfig,
    private readonly publicUrl: string,
    private readonly sessions: SessionStore,
    private readonly log: Logger,
  ) {
    this.client = new OidcClient(config, publicUrl + PATHS.callback);
    this.cookie = new Cookie('crosscheck-session', publicUrl);
    this.signedOutUrl = publicUrl + PATHS.out;
  }

  async subjectOf(headers: RequestHeaders): Promise<Subject | undefined> {
    const token = this.cookie.read(headers);
    return token ? this.sessions.find(token) : undefined;
  }

  async end(headers: RequestHeaders): Promise<void> {
    const token = this.cookie.read(headers);
    if (token) await this.sessions.end(token);
  }

  signInUrl(next: string): string {
    return withQuery(this.publicUrl + PATHS.signIn, { next });
  }

  /** Undefined unless `path`, less the base path, is a step of signing in or out. */
  async answer(path: string, url: URL, headers: RequestHeaders): Promise<Response | undefined> {
    if (path === PATHS.signIn) return this.leave(url, headers);
    if (path === PATHS.callback) return this.receive(url, headers);
    if (path !== PATHS.out) return undefined;
    return messagePage(200, headers, {
      title: 'You have signed out',
      text: 'You may still be signed in at your identity provider.',
      action: { label: 'Sign in', url: this.publicUrl },
    });
  }

  /** One for each attempt, as several tabs may sign in at once. */
  private attemptCookie(state: string): Cookie {
    return new Cookie(`crosscheck-attempt-${state}`, this.publicUrl + PATHS.callback);
  }

  private async leave({ searchParams }: URL, headers: RequestHeaders): Promise<Response> {
    const next = returnUrl(searchParams.get('next'), this.publicUrl);
    try {
      const { url, attempt } = await this.client.begin();
      const value = Buffer.from(JSON.stringify({ ...attempt, next })).toString('base64url');
      return redirect(url.href, [this.attemptCookie(attempt.state).set(value, ATTEMPT_LIFETIME)]);
    } catch (error) {
      return this.failure(502, headers, error, next);
    }
  }

  private async receive({ search, searchParams }: URL, headers: RequestHeaders): Promise<Response> {
    const attempt = decodeAttempt(
      this.attemptCookie(searchParams.get('state') ?? '').read(headers),
    );
    const next = returnUrl(attempt?.next ?? null, this.publicUrl);
    try {
      if (!attempt) throw new UserError('it took too long, or began in another browser');
      const claims = await this.client.finish(search, attempt);
      const subject = subjectOfClaims(claims, this.config);
      const lifetime = this.config.sessionLifetime;
      await this.end(headers);
      const token = await this.sessions.begin(subject, Date.now() + lifetime);
      this.log.info({ user: subject.user }, `${subject.user} signed in`);
      const response = lacksGroups(claims, this.config)
        ? this.withoutGroups(subject, headers, next)
        : redirect(next);
      response.headers.append('set-cookie', this.cookie.set(token, lifetime));
      response.headers.append('set-cookie', this.attemptCookie(attempt.state).clear());
      return response;
    } catch (error) {
      return this.failure(403, headers, error, next);
    }
  }

  private withoutGroups({ user }: Subject, headers: RequestHeaders, next: string): Response {
    this.log.warn({ user }, `the ID token of ${user} has _claim_names in place of its groups`);
    return messagePage(200, headers, {
      title: 'Your groups are missing',
      text:
        'You are signed in, but your identity provider left your groups out, as it does when there ' +
        'are very many. You will see only what is granted to you by name. Ask its administrator to ' +
        'send only the groups that are assigned to this application.',
      action: { label: 'Continue', url: next },
    });
  }

  private failure(status: number, headers: RequestHeaders, error: unknown, next: string): Response {
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : undefined;
    const messages = [error, cause].filter(Boolean).map(messageOf);
    this.log.warn(`a sign-in failed: ${messages.join(': ')}`);
    return messagePage(status, headers, {
      title: 'Signing in failed',
      text: `You were not signed in: ${explain(error)}.`,
      action: { label: 'Try again', url: next },
    });
  }
}
