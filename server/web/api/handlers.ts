import { HttpProblem, internalProblem } from '@/server/web/problem';
import { readerFor } from '@/server/web/reader';
import { currentRuntime } from '@/server/web/runtime';
import { refuseForgery } from './forgery';
import type { Route } from './route';
import { ROUTES } from './routes';

type Params = Record<string, string>;
type Handler = (request: Request, context: { params: Promise<unknown> }) => Promise<Response>;
type Handlers = Record<'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE', Handler>;

function chooseRoute(routes: Route[], method: string): Route {
  if (routes.length === 0) throw new HttpProblem(404, 'No such route. See /api/v1/openapi.json.');
  const chosen = routes.find((route) => route.method === (method === 'HEAD' ? 'GET' : method));
  if (chosen) return chosen;
  const allow = routes.map((route) => route.method).join(', ');
  throw new HttpProblem(405, `This route takes ${allow}.`, { allow });
}

export function toProblem(error: unknown): HttpProblem {
  if (error instanceof HttpProblem) return error;
  // By name, because the store's UserError is a class of another bundle.
  if (error instanceof Error && error.name === 'UserError') {
    return new HttpProblem(400, error.message);
  }
  currentRuntime().reportError(error);
  return internalProblem();
}

/** What a route file exports. It has every method, as Next.js refuses others with no body. */
export function handlersFor(path: string): Handlers {
  const routes = ROUTES.filter((route) => route.path === path);
  const handler: Handler = async (request, { params }) => {
    try {
      const route = chooseRoute(routes, request.method);
      const reader = await readerFor(request.headers);
      if (route.method !== 'GET') refuseForgery(request.headers, reader.publicUrl);
      return await route.respond(request, (await params) as Params, reader);
    } catch (error) {
      return toProblem(error).toResponse();
    }
  };
  return { GET: handler, POST: handler, PUT: handler, PATCH: handler, DELETE: handler };
}
