import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { readSecret } from '@/server/config/secret-source';
import type { PageHandler } from '@/server/web/front-door';
import { HttpProblem } from '@/server/web/problem';
import type { MetricsConfig } from './metrics-config';
import type { Measured } from './scrape';

export interface MetricsGuard extends MetricsConfig {
  hasSignIn: boolean;
  configFile?: string;
}

const digestOf = (text: string): Buffer => hash('sha256', text, 'buffer');

/** The counts span every scope, so with sign-in they are no user's to read. */
function admit({ headers }: IncomingMessage, token: string | undefined, hasSignIn: boolean): void {
  if (token === undefined) {
    if (!hasSignIn) return;
    throw new HttpProblem(403, 'With sign-in, metrics need `metrics.token` in the config file.');
  }
  const [, given = ''] = /^Bearer (.+)$/i.exec(headers.authorization ?? '') ?? [];
  if (timingSafeEqual(digestOf(given), digestOf(token))) return;
  throw new HttpProblem(401, 'Metrics need their bearer token.', { 'www-authenticate': 'Bearer' });
}

/** Throws if the token cannot be read. It is read for each request, so it can be rotated. */
export function metricsPage(measured: Measured, guard: MetricsGuard): PageHandler {
  const readToken = (): string | undefined =>
    guard.token && readSecret(guard.token, 'the token for metrics', guard.configFile);
  readToken();
  return async (request, response) => {
    admit(request, readToken(), guard.hasSignIn);
    const { CONTENT_TYPE, scrape } = await import('./scrape');
    const text = await scrape(measured);
    response
      .writeHead(200, { 'content-type': CONTENT_TYPE, 'cache-control': 'no-store' })
      .end(text);
  };
}
