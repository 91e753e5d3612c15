import type { HttpBindings } from '@hono/node-server';
import * as z from 'zod';
import { Hono } from 'hono';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { compress } from 'hono/compress';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { sessionSchema } from '@/lib/api/overview';
import { groupBy } from '@/lib/model/group-by';
import { MINUTE, SECOND } from '@/lib/model/time';
import { HttpProblem, toProblem } from '@/server/common/http-problem';
import { ServerReader } from '@/server/common/server-reader';
import { baseUrlFor, currentRuntime, readerFor } from '../runtime';
import { CAPTURE_ROUTES } from './capture-routes';
import { describeApi } from './openapi';
import { RESOURCE_ROUTES } from './resource-routes';
import { respond, route } from './route';
import type { Call, Route } from './route';
import { SNAPSHOT_ROUTES } from './snapshot-routes';
import { SOURCE_ROUTES } from './source-routes';

interface Api {
  request(path: string, init: RequestInit): Promise<Response> | Response;
}

const MAX_BODY_BYTES = 64 * 1024;

/** Answers one MCP request. Its tools call the API with the request's own credentials. */
async function answerMcp(request: Request, api: Api): Promise<Response> {
  const baseUrl = baseUrlFor(request.headers);
  // The protocol asks for this check, so that another site's page cannot use a person's session.
  const origin = request.headers.get('origin');
  if (origin !== null && origin !== new URL(baseUrl).origin) {
    throw new HttpProblem(403, `A page of ${origin} may not use this server.`);
  }
  const headers = new Headers(request.headers);
  headers.delete('accept-encoding');
  const server = new ServerReader(baseUrl, (path) => api.request(path, { headers }));

  const { createMcpHandler } = await import('@modelcontextprotocol/server');
  const { createMcpServer } = await import('@/server/mcp/tools');
  const options = { maxRequestBodySize: MAX_BODY_BYTES, maxSubscriptions: 0 };
  return createMcpHandler(() => createMcpServer(async () => server), options).fetch(request);
}

const MAX_BODY_KIB = 64;
const CHECK_STREAM_EVERY = 2 * SECOND;
/** A proxy can tell that its own session has ended only when a new request passes through it. */
const LONGEST_SIGNED_IN_STREAM = 5 * MINUTE;

const sequenceSchema = z.coerce.number().int().min(0);

/**
 * Resolves when the client has gone, or its session or permissions have changed. A browser then
 * reconnects, and either fetches everything again or learns that it is signed out.
 */
async function streamEnd({ outgoing, headers, scope, session }: Call): Promise<void> {
  const endsAt = session.user === null ? Infinity : Date.now() + LONGEST_SIGNED_IN_STREAM;
  while (!outgoing.closed && Date.now() < endsAt) {
    await sleep(CHECK_STREAM_EVERY, undefined, { ref: false });
    const now = await readerFor(headers).catch(() => undefined);
    if (!isDeepStrictEqual([scope, session], [now?.scope, now?.session])) return;
  }
}

export const ROUTES: Route[] = [
  ...RESOURCE_ROUTES,
  ...SOURCE_ROUTES,
  ...CAPTURE_ROUTES,
  ...SNAPSHOT_ROUTES,
  route({
    id: 'getSession',
    method: 'GET',
    path: '/api/v1/session',
    summary: 'The version, the mode and the user',
    answer: sessionSchema,
    handle: async ({ session }) => session,
  }),
  route({
    id: 'signOut',
    method: 'DELETE',
    path: '/api/v1/session',
    summary: "Ends the session of the request's cookie, if it has one",
    status: 204,
    async handle({ headers }) {
      await currentRuntime().signIn?.oidc?.end(headers);
      return true;
    },
  }),
  route({
    id: 'streamChanges',
    method: 'GET',
    path: '/api/v1/stream',
    summary: 'Server-sent events that say what changed',
    query: z.object({
      after: sequenceSchema.optional().describe('The last id seen. Last-Event-ID wins over it.'),
    }),
    answer: 'text/event-stream',
    async handle(call) {
      const lastId = sequenceSchema.safeParse(call.headers.get('last-event-id') || undefined).data;
      const after = lastId ?? call.query.after;
      const stream = await currentRuntime().stream.open(call.scope, after, streamEnd(call));
      // Without the second header, nginx holds events back.
      const headers = { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' };
      return new Response(stream, { headers });
    },
  }),
  route({
    id: 'describeApi',
    method: 'GET',
    path: '/api/v1/openapi.json',
    summary: 'This API, as an OpenAPI document',
    answer: z.record(z.string(), z.unknown()),
    handle: async ({ session, baseUrl }) => describeApi(ROUTES, session.version, baseUrl),
  }),
];

const limitBody: MiddlewareHandler = (c, next) => {
  // The middleware rebuilds a chunked request, which takes a real Request and not the adapter's.
  c.req.raw = c.req.raw.clone();
  const onError = (): never => {
    throw new HttpProblem(413, `The body is over ${MAX_BODY_KIB} KiB.`, { connection: 'close' });
  };
  return bodyLimit({ maxSize: MAX_BODY_KIB * 1024, onError })(c, next);
};

export function apiRouter(): Hono<{ Bindings: HttpBindings }> {
  const api = new Hono<{ Bindings: HttpBindings }>();
  // MCP's tools call this router directly, and need the same errors as any other client.
  api.onError((error) => toProblem(error, currentRuntime().reportError).toResponse());
  api.use('/api/*', compress({ encoding: 'gzip' }));
  for (const [template, routes] of groupBy(ROUTES, ({ path }) => path)) {
    const path = template.replace(/\{(\w+)\}/g, ':$1');
    for (const route of routes) {
      if (route.body) api.on(route.method, path, limitBody);
      api.on(route.method, path, (c) => respond(route, c));
    }
    const allow = routes.map(({ method }) => method).join(', ');
    api.all(path, () => {
      throw new HttpProblem(405, `This route takes ${allow}.`, { allow });
    });
  }
  api.all('/mcp', (c) => answerMcp(c.req.raw, api));
  api.all('/api/*', () => {
    throw new HttpProblem(404, 'No such route. See /api/v1/openapi.json.');
  });
  return api;
}
