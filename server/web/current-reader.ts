import { headers } from 'next/headers';
import { cache } from 'react';
import { readerFor } from './reader';
import type { Reader } from './reader';
import { NONCE_HEADER } from './security-headers';

export interface PageReader extends Reader {
  /** What the Content-Security-Policy asks of this page's inline scripts and styles. */
  nonce: string | undefined;
}

/** For server components. */
export const currentReader: () => Promise<PageReader> = cache(async () => {
  const requestHeaders = await headers();
  const nonce = requestHeaders.get(NONCE_HEADER) ?? undefined;
  return { ...(await readerFor(requestHeaders)), nonce };
});
