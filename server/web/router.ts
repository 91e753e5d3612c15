/**
 * Every HTTP request comes through this router, from top to bottom: it gets the security headers,
 * passes the guards, and is answered by a probe, by the API or, failing those, by Next.js, which
 * renders the pages. With sign-in, only the probes come before the check of who is asking. A handler
 * refuses a request by throwing an `HttpProblem`.
 */
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { NONCE, secureHeaders } from 'hono/secure-headers';
import { PEER_HEADER } from '@/server/auth/identity/trusted-proxy';
import { NONCE_HEADER } from '@/server/auth/message-page';
import { HttpProblem, toProblem } from '@/server/common/http-problem';
import { apiRouter } from './api/routes';
import { isOurHost } from './hosts';
import type { HostPolicy } from './hosts';
import { requireSignIn } from './require-sign-in';

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

interface Site {
  hosts: HostPolicy;
  basePath: string;
  development: boolean;
  isHealthy(): boolean;
  isReady(): boolean;
  metrics(headers: Headers): Promise<Response>;
  /** Resolves once Next.js has loaded, or with nothing in a process that only collects. */
  pages: Promise<PageHandler | undefined>;
  reportError(error: unknown): void;
}

interface Env {
  Bindings: HttpBindings;
  Variables: { isPage?: true };
}

const pathOf = ({ url }: Request): string => new URL(url).pathname;
const isUnder = (path: string, root: string): boolean => `${path}/`.startsWith(`${root}/`);

function securityHeaders(development: boolean): ReturnType<typeof secureHeaders> {
  return secureHeaders({
    // In development, React evaluates code for its stack traces, and styles arrive with no nonce.
    contentSecurityPolicy: {
      defaultSrc: ["'self'"],
      scriptSrc: [NONCE, "'strict-dynamic'", ...(development ? ["'unsafe-eval'"] : [])],
      styleSrc: ["'self'", development ? "'unsafe-inline'" : NONCE],
      styleSrcAttr: ["'unsafe-inline'"],
      imgSrc: ["'self'", 'data:', 'blob:'],
      workerSrc: ["'self'"],
      objectSrc: ["'none'"],
      baseUri: ["'none'"],
      formAction: ["'self'"],
      frameAncestors: ["'none'"],
    },
    permissionsPolicy: { camera: [], geolocation: [], microphone: [] },
    referrerPolicy: 'same-origin',
    xFrameOptions: 'DENY',
    // Chats embed our preview pictures, and HSTS is for whoever owns the domain to choose.
    crossOriginResourcePolicy: false,
    strictTransportSecurity: false,
  });
}

function refuseBadRequest(request: Request, hosts: HostPolicy): void {
  const host = request.headers.get('host') ?? '';
  if (!isOurHost(host, hosts)) {
    const detail = `This server is not known as ${host}. Name it with --public-url or --allow-host.`;
    throw new HttpProblem(403, detail);
  }
  // Next.js fails on a bad escape, and PostgreSQL on a NUL.
  if (request.url.includes('%00')) throw new HttpProblem(400, 'The URL has a NUL character.');
  try {
    decodeURIComponent(pathOf(request));
  } catch {
    throw new HttpProblem(400, 'The path has a % that is not an escape.');
  }
}

function probe(isFine: boolean, otherwise: string): Response {
  if (!isFine) throw new HttpProblem(503, otherwise);
  return new Response('ok\n', { headers: { 'cache-control': 'no-store' } });
}

function createRouter(site: Site): Hono<Env> {
  const { basePath, development } = site;
  const app = new Hono<Env>({
    // The probes also answer at the root, so a path outside the base path is routed as it is.
    getPath(request) {
      const path = pathOf(request);
      return isUnder(path, basePath) ? path.slice(basePath.length) || '/' : path;
    },
  });
  app.onError((error) => toProblem(error, site.reportError).toResponse());

  // Next.js writes to the socket itself, so it runs last, once the middleware has set its headers.
  app.use(async (c, next) => {
    await next();
    if (!c.var.isPage) return;
    const { incoming, outgoing } = c.env;
    c.res.headers.forEach((value, name) => outgoing.setHeader(name, value));
    // It takes the nonce for its scripts from the request's policy.
    incoming.headers['content-security-policy'] =
      c.res.headers.get('content-security-policy') ?? '';
    await (
      await site.pages
    )?.(incoming, outgoing);
    c.res = RESPONSE_ALREADY_SENT;
  });
  app.use(securityHeaders(development));
  app.use((c, next) => {
    refuseBadRequest(c.req.raw, site.hosts);
    // These overwrite whatever the client sent, both for our handlers and for those of Next.js.
    for (const [name, value = ''] of [
      [NONCE_HEADER, c.get('secureHeadersNonce')],
      [PEER_HEADER, c.env.incoming.socket.remoteAddress],
    ] as const) {
      c.req.raw.headers.set(name, value);
      c.env.incoming.headers[name] = value;
    }
    return next();
  });

  app.get('/healthz', () => probe(site.isHealthy(), 'Crosscheck is stopping.'));
  app.get('/readyz', () => probe(site.isReady(), 'Not every kind has been judged yet.'));
  app.get('/metrics', (c) => site.metrics(c.req.raw.headers));

  app.use(async (c, next) => {
    if (!isUnder(pathOf(c.req.raw), basePath)) {
      if (c.req.path === '/') return c.redirect(basePath, 307);
      throw new HttpProblem(404, `Crosscheck is served under ${basePath}.`);
    }
    if (!(await site.pages)) throw new HttpProblem(404, 'This process only collects.');
    return next();
  }, requireSignIn);
  app.route('/', apiRouter());
  app.all('*', (c) => {
    const { method, path } = c.req;
    if (!['GET', 'HEAD'].includes(method) && !(development && path.startsWith('/__nextjs'))) {
      throw new HttpProblem(405, `${method} is not allowed here.`, { allow: 'GET, HEAD' });
    }
    c.set('isPage', true);
    return c.body(null);
  });
  return app;
}

export function requestListener(site: Site): RequestListener {
  const listener = getRequestListener(createRouter(site).fetch, {
    // Next.js runs in this process too, and expects Node's own Request and Response.
    overrideGlobalObjects: false,
    errorHandler: () => new HttpProblem(400, 'The URL or its host is malformed.').toResponse(),
  });
  return (request, response) => void listener(request, response);
}
