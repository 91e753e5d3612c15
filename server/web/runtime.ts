import type { Session } from '@/lib/api/overview';
import type { RequestHeaders } from '@/server/auth/identity/identity';
import type { Person, SignIn, Visitor } from '@/server/auth/sign-in';
import { notSignedIn } from '@/server/common/http-problem';
import { EVERYTHING } from '@/server/store/scope';
import type { Scope } from '@/server/store/scope';
import type { StoreEditor, StoreReader } from '@/server/store/store';
import type { Uploads } from '@/server/uploads/uploads';
import type { ChangeStream } from './change-stream';
import type { SourceHealth } from './source-health';

/** What routes and pages work with. Next.js bundles the pages apart, so they find it in a global. */
export interface Runtime {
  store: StoreReader & StoreEditor;
  uploads: Uploads;
  session: Omit<Session, keyof Person>;
  /** Absent where sign-in is off. */
  signIn?: SignIn;
  /** Empty, or `/sub/path`. */
  basePath: string;
  health: SourceHealth;
  stream: ChangeStream;
  reportError(error: unknown): void;
  /** Records that somebody who is signed in has changed something. */
  logAction(entry: { user: string; action: string; params: Record<string, string> }): void;
}

const shared = globalThis as { crosscheckRuntime?: Runtime };

export function provideRuntime(runtime: Runtime): void {
  shared.crosscheckRuntime = runtime;
}

export function currentRuntime(): Runtime {
  if (shared.crosscheckRuntime) return shared.crosscheckRuntime;
  throw new Error('These pages are served by `crosscheck` or `npm run dev`, not by `next` alone');
}

/** Whoever made a request, and what they may read. */
export interface Reader extends Pick<Runtime, 'store' | 'basePath'> {
  scope: Scope;
  session: Session;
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
    baseUrl: baseUrlFor(headers),
  };
}
