import type { Session, Source } from '@/lib/api/overview';
import type { Person, SignIn } from '@/server/auth/sign-in';
import type { Scope } from '@/server/store/scope';
import type { StoreEditor, StoreReader } from '@/server/store/store';
import type { Uploads } from '@/server/uploads/uploads';

/** What the process hands to the pages and routes, which Next.js bundles apart from it. */
export interface Runtime {
  store: StoreReader & StoreEditor;
  uploads: Uploads;
  session: Omit<Session, keyof Person>;
  /** Absent where sign-in is off. */
  signIn?: SignIn;
  /** Empty, or `/sub/path`. */
  basePath: string;
  /** The store's sources, with the troubles that could not be written to it. */
  sources(scope: Scope): Promise<Source[]>;
  openStream(scope: Scope, after: number | undefined): Promise<ReadableStream<Uint8Array>>;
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
