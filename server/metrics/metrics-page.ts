import { hash, timingSafeEqual } from 'node:crypto';
import { HttpProblem } from '@/server/common/http-problem';
import type { MetricsConfig } from '@/server/config/config-schema';
import { readSecret } from '@/server/config/secret-source';
import type { Measured } from './scrape';

export interface MetricsGuard extends MetricsConfig {
  hasSignIn: boolean;
  configFile?: string;
}

const digestOf = (text: string): Buffer => hash('sha256', text, 'buffer');

/** The counts span every scope, so with sign-in they are no user's to read. */
function admit(headers: Headers, token: string | undefined, hasSignIn: boolean): void {
  if (token === undefined) {
    if (!hasSignIn) return;
    throw new HttpProblem(403, 'With sign-in, metrics need `metrics.token` in the config file.');
  }
  const [, given = ''] = /^Bearer (.+)$/i.exec(headers.get('authorization') ?? '') ?? [];
  if (timingSafeEqual(digestOf(given), digestOf(token))) return;
  throw new HttpProblem(401, 'Metrics need their bearer token.', { 'www-authenticate': 'Bearer' });
}

/** Throws if the token cannot be read. It is read for each request, so it can be rotated. */
export function metricsPage(
  measured: Measured,
  guard: MetricsGuard,
): (headers: Headers) => Promise<Response> {
  const readToken = (): string | undefined =>
    guard.token && readSecret(guard.token, 'the token for metrics', guard.configFile);
  readToken();
  return async (headers) => {
    admit(headers, readToken(), guard.hasSignIn);
    const { CONTENT_TYPE, scrape } = await import('./scrape');
    return new Response(await scrape(measured), {
      headers: { 'content-type': CONTENT_TYPE, 'cache-control': 'no-store' },
    });
  };
}
