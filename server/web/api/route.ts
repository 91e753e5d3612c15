import type { z } from 'zod';
import { HttpProblem } from '@/server/web/problem';
import type { Reader } from '@/server/web/reader';
import { currentRuntime } from '@/server/web/runtime';
import { readBody, readQuery } from './request-input';

type ParameterNames<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParameterNames<Rest>
  : never;

interface Call<Path, Query, Body> extends Reader {
  params: Record<ParameterNames<Path>, string>;
  query: Query;
  body: Body;
  headers: Headers;
  request: Request;
}

interface Description<Path extends string, Query, Body, Answer> {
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
  /** Of success. Default: 200. */
  status?: number;
  /** The schema of a JSON answer, or the media type of any other. */
  answer?: z.ZodType<Answer> | 'text/event-stream' | 'application/x-ndjson';
}

interface Definition<Path extends string, Query, Body, Answer> extends Description<
  Path,
  Query,
  Body,
  Answer
> {
  /** Undefined or false: there is no such thing within the reader's scope. True: done. */
  handle(call: Call<Path, Query, Body>): Promise<NoInfer<Answer> | Response | boolean | undefined>;
}

export interface Route extends Description<string, unknown, unknown, unknown> {
  respond(request: Request, params: Record<string, string>, reader: Reader): Promise<Response>;
}

/** Wraps a handler, so that it gets only valid input and need only return a value. */
export function route<Path extends string, Query = undefined, Body = undefined, Answer = never>(
  definition: Definition<Path, Query, Body, Answer>,
): Route {
  const { handle, ...description } = definition;
  return {
    ...description,
    async respond(request, params, reader) {
      const query = definition.query && readQuery<Query>(request, definition.query);
      const body = definition.body && (await readBody(request, definition.body));
      const call = { ...reader, params, query, body, request, headers: request.headers };
      const result = await handle(call as Call<Path, Query, Body>);
      const response = toResponse(result, definition.status);
      const { user } = reader.session;
      if (user !== null && definition.method !== 'GET') {
        currentRuntime().logAction({ user, action: definition.id, params });
      }
      return response;
    },
  };
}

function toResponse(result: unknown, status = 200): Response {
  if (result === undefined || result === false) {
    throw new HttpProblem(404, 'It does not exist, or is past retention.');
  }
  if (result instanceof Response) return result;
  const init = { status, headers: { 'cache-control': 'no-store' } };
  return result === true ? new Response(null, init) : Response.json(result, init);
}
