import type { Session } from '@/lib/api/overview';
import type { RequestHeaders } from '@/server/auth/identity/identity';
import type { Visitor } from '@/server/auth/sign-in';
import { EVERYTHING } from '@/server/store/scope';
import type { Scope } from '@/server/store/scope';
import { notSignedIn } from './problem';
import { currentRuntime } from './runtime';
import type { Runtime } from './runtime';

/** Whoever made a request, and what they may read. */
export interface Reader extends Pick<Runtime, 'store' | 'basePath'> {
  scope: Scope;
  session: Session;
  /** `--public-url`, with the sub-path and no slash at its end. */
  publicUrl: string | null;
  baseUrl: string;
}

const WITHOUT_SIGN_IN: Visitor = {
  scope: EVERYTHING,
  person: { user: null, admin: true, unverified: [], signOutUrl: null, anonymousLinks: [] },
};

/** The base of absolute links: the public URL, or else the address that was asked. */
export function baseUrlFor(headers: RequestHeaders): string {
  return currentRuntime().session.publicUrl ?? `http://${headers.get('host')}`;
}

/** The one place where a request, for a page or for the API, gets its scope. */
export async function readerFor(headers: RequestHeaders): Promise<Reader> {
  const { store, session, basePath, signIn } = currentRuntime();
  const visitor = signIn ? await signIn.visitor(headers) : WITHOUT_SIGN_IN;
  if (!visitor) throw notSignedIn();
  return {
    store,
    scope: visitor.scope,
    session: { ...session, ...visitor.person },
    basePath,
    publicUrl: session.publicUrl,
    baseUrl: baseUrlFor(headers),
  };
}
