import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { z } from 'zod';
import { HttpProblem } from '@/server/common/http-problem';
import { currentRuntime, readerFor } from '../runtime';
import type { Reader } from '../runtime';

export const FORGERY_HEADER = 'X-Crosscheck';

type ParameterNames<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParameterNames<Rest>
  : never;

export interface Call<Path = string, Query = unknown, Body = unknown> extends Reader, HttpBindings {
  params: Record<ParameterNames<Path>, string>;
  query: Query;
  body: Body;
  headers: Headers;
}

/** One operation of the API. The router and the OpenAPI document are both built from these. */
export interface Route<Path = string, Query = unknown, Body = unknown, Answer = unknown> {
  /** Unique. Generated clients name their methods after it. */
  id: string;
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** From the site's root, with parameters in braces. */
  path: Path;
  summary: string;
  query?: z.ZodObject & z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The body is a file, which the handler reads from the request. */
  takesFile?: boolean;
  /** The status of success. Default: 200. */
  status?: number;
  /** The schema of a JSON answer, or the media type of any other. */
  answer?: z.ZodType<Answer> | 'text/event-stream' | 'application/x-ndjson';
  /** Undefined or false becomes a 404, and true an answer with no body. */
  handle(call: Call<Path, Query, Body>): Promise<NoInfer<Answer> | Response | boolean | undefined>;
}

/** Infers the handler's types from the path and the schemas. */
export function route<Path extends string, Query = undefined, Body = undefined, Answer = never>(
  definition: Route<Path, Query, Body, Answer>,
): Route {
  return definition;
}

function validated<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new HttpProblem(400, faults.join('; '));
}

/** An empty parameter counts as absent, except `group`: the core API group has an empty name. */
export function readQuery<T>(url: string, schema: z.ZodType<T>): T {
  const given = [...new URL(url).searchParams].filter(([name, value]) => value || name === 'group');
  return validated(schema, Object.fromEntries(given));
}

function notJson(): never {
  throw new HttpProblem(400, 'The body is not JSON.');
}

/** Another site cannot send a header of its own without a preflight, which we never grant. */
function refuseForgery(headers: Headers, publicUrl: string | null): void {
  if (headers.get(FORGERY_HEADER) !== '1') {
    const detail = `A request that changes something must send the header ${FORGERY_HEADER}: 1.`;
    throw new HttpProblem(403, detail);
  }
  const origin = headers.get('origin');
  const host = headers.get('host');
  const ours = [`http://${host}`, `https://${host}`, publicUrl && new URL(publicUrl).origin];
  if (origin !== null && !ours.includes(origin)) {
    const detail = `A page of ${origin} may change nothing here. Behind a proxy, set --public-url.`;
    throw new HttpProblem(403, detail);
  }
}

function toResponse(result: unknown, status = 200): Response {
  if (result === undefined || result === false) {
    throw new HttpProblem(404, 'It does not exist, or is past retention.');
  }
  if (result instanceof Response) return result;
  if (result === true) return new Response(null, { status });
  // With its length stated, an answer that is too small to gain by it is not compressed.
  const json = Buffer.from(JSON.stringify(result));
  const headers = { 'content-type': 'application/json', 'content-length': `${json.length}` };
  return new Response(json, { status, headers });
}

/** Finds out who is asking, validates the input, and turns the handler's value into a response. */
export async function respond(
  route: Route,
  { req, env }: Context<{ Bindings: HttpBindings }>,
): Promise<Response> {
  const { headers } = req.raw;
  const reader = await readerFor(headers);
  const { user, unverified, publicUrl } = reader.session;
  const isWrite = route.method !== 'GET';
  if (isWrite) refuseForgery(headers, publicUrl);

  const params: Record<string, string> = req.param();
  const query = route.query && readQuery(req.url, route.query);
  const body = route.body && validated(route.body, await req.json().catch(notJson));
  const result = await route.handle({ ...reader, ...env, params, query, body, headers });
  const response = toResponse(result, route.status);

  if (isWrite && user !== null) currentRuntime().logAction({ user, action: route.id, params });
  response.headers.set('cache-control', 'no-store');
  // A script must be able to tell an empty list from one that could not be filled.
  if (unverified.length > 0)
    response.headers.set('X-Crosscheck-Unverified', `${unverified.length}`);
  return response;
}
