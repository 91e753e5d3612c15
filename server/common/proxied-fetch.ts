import type { RequestInit as UndiciInit } from 'undici';
import { proxyFor } from './network';

/**
 * `fetch` for services outside the cluster. It follows no redirect, and an https URL goes through
 * `HTTPS_PROXY`. `ca` is trusted in place of the system's authorities.
 * No error quotes a path or a login.
 */
export async function proxiedFetch(
  target: string | URL,
  init: RequestInit,
  ca?: string,
): Promise<Response> {
  // It is large, so it is loaded late. In the bundle it then has only a default export.
  const { Agent, fetch, ProxyAgent } = (await import('undici')).default;
  const url = new URL(target);
  const proxy = url.protocol === 'https:' ? proxyFor(url) : undefined;
  const tls = { ca, allowPartialTrustChain: true };
  const dispatcher = proxy
    ? new ProxyAgent({ uri: proxy.href, requestTls: tls })
    : new Agent({ connect: tls });
  try {
    const options = { ...(init as UndiciInit), redirect: 'manual', dispatcher } as const;
    return (await fetch(url, options)) as unknown as Response;
  } catch (error) {
    init.signal?.throwIfAborted();
    // Only the code is told, because the message about a malformed header would quote it.
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    const through = proxy ? ` through the proxy ${proxy.host}` : '';
    throw new Error(`it cannot be reached${through} (${cause?.code ?? name})`);
  } finally {
    // This waits until the answer has been read.
    void dispatcher.close();
  }
}
