import type { Session } from '@/lib/api/overview';
import { EVERYTHING } from '@/server/store/scope';
import type { Scope } from '@/server/store/scope';
import { currentRuntime } from './runtime';
import type { Runtime } from './runtime';

/** Whoever made a request, and what they may read. */
export interface Reader extends Pick<Runtime, 'store' | 'basePath'> {
  scope: Scope;
  session: Session;
  /** `--public-url`, with the sub-path and no slash at its end. */
  publicUrl: string | null;
  /** The base of absolute links: the public URL, or else the address that was asked. */
  baseUrl: string;
}

/** The one place where a request, for a page or for the API, gets its scope. */
export async function readerFor(headers: Pick<Headers, 'get'>): Promise<Reader> {
  const { store, session, basePath } = currentRuntime();
  return {
    store,
    scope: EVERYTHING,
    session: { ...session, user: null },
    basePath,
    publicUrl: session.publicUrl,
    baseUrl: session.publicUrl ?? `http://${headers.get('host')}`,
  };
}
