import { HttpProblem, internalProblem } from '@/server/web/problem';
import { readerFor } from '@/server/web/reader';
import type { Reader } from '@/server/web/reader';
import { currentRuntime } from '@/server/web/runtime';
import { refuseForgery } from './forgery';
import type { Route } from './route';
import { ROUTES } from './routes';

type Params = Record<string, string>;
type Handler = (request: Request, context: { params: Promise<unknown> }) => Promise<Response>;
type Handlers = Record<'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE', Handler>;

const UNVERIFIED_HEADER = 'X-Crosscheck-Unverified';

function chooseRoute(routes: Route[], method: string): Route {
  if (routes.length === 0) throw new HttpProblem(404, 'No such route. See /api/v1/openapi.json.');
  const chosen = routes.find((route) => route.method === (method === 'HEAD' ? 'GET' : method));
  if (chosen) return chosen;
  const allow = routes.map((route) => route.method).join(', ');
  throw new HttpProblem(405, `This route takes ${allow}.`, { allow });
}

export function toProblem(error: unknown): HttpProblem {
  // By name, because the runtime's errors are classes of another bundle.
  if (error instanceof Error && error.name === 'HttpProblem') return error as HttpProblem;
  if (error instanceof Error && error.name === 'UserError') {
    return new HttpProblem(400, error.message);
  }
  currentRuntime().reportError(error);
  return internalProblem();
}

/** A script must be able to tell an empty list from one that could not be filled. */
export function readerHeaders({ session: { unverified } }: Reader): [string, string][] {
  return unverified.length > 0 ? [[UNVERIFIED_HEADER, String(unverified.length)]] : [];
}

/** What a route file exports. It has every method, as Next.js refuses others with no body. */
export function handlersFor(path: string): Handlers {
  const routes = ROUTES.filter((route) => route.path === path);
  const handler: Handler = async (request, { params }) => {
    try {
      const route = chooseRoute(routes, request.method);
      const reader = await readerFor(request.headers);
      if (route.method !== 'GET') refuseForgery(request.headers, reader.publicUrl);
      const response = await route.respond(request, (await params) as Params, reader);
      for (const [name, value] of readerHeaders(reader)) response.headers.set(name, value);
      return response;
    } catch (error) {
      return toProblem(error).toResponse();
    }
  };
  return { GET: handler, POST: handler, PUT: handler, PATCH: handler, DELETE: handler };
}
