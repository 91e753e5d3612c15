import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { isOurHost } from './hosts';
import type { HostPolicy } from './hosts';
import { HttpProblem, internalProblem } from './problem';
import { setSecurityHeaders } from './security-headers';

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface FrontDoor {
  hosts: HostPolicy;
  basePath: string;
  development: boolean;
  isHealthy(): boolean;
  isReady(): boolean;
  metrics: PageHandler;
  /** Answers whatever is let in. */
  pages: PageHandler;
  reportError(error: unknown): void;
}

const READ_METHODS = ['GET', 'HEAD'];
const API_METHODS = [...READ_METHODS, 'POST', 'PUT', 'PATCH', 'DELETE'];

const isUnder = (path: string, root: string): boolean => `${path}/`.startsWith(`${root}/`);

function answerProbe(response: ServerResponse, isFine: boolean, otherwise: string): void {
  if (!isFine) throw new HttpProblem(503, otherwise);
  response.writeHead(200, { 'content-type': 'text/plain', 'cache-control': 'no-store' });
  response.end('ok\n');
}

function refuseForeignHost({ headers: { host = '' } }: IncomingMessage, door: FrontDoor): void {
  if (isOurHost(host, door.hosts)) return;
  const detail = `This server is not known as ${host}. Name it with --public-url or --allow-host.`;
  throw new HttpProblem(403, detail);
}

/** Next.js fails on a bad escape, and PostgreSQL on a NUL. */
function refuseMalformed(url: string, path: string): void {
  try {
    decodeURIComponent(path);
  } catch {
    throw new HttpProblem(400, 'The path has a % that is not an escape.');
  }
  if (url.includes('%00')) throw new HttpProblem(400, 'The URL has a NUL character.');
}

function refuseMethod({ method = '' }: IncomingMessage, path: string, door: FrontDoor): void {
  const isForNextTools = door.development && path.startsWith('/__nextjs');
  const methods = isUnder(path, `${door.basePath}/api`) ? API_METHODS : READ_METHODS;
  if (methods.includes(method) || isForNextTools) return;
  throw new HttpProblem(405, `${method} is not taken here.`, { allow: methods.join(', ') });
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  door: FrontDoor,
): Promise<void> {
  const { url = '/' } = request;
  const [path = '/'] = url.split('?');
  setSecurityHeaders(request, response, door.development);
  refuseForeignHost(request, door);
  refuseMalformed(url, path);
  refuseMethod(request, path, door);

  const isProbe = (name: string): boolean => path === name || path === door.basePath + name;
  if (isProbe('/healthz')) answerProbe(response, door.isHealthy(), 'Crosscheck is stopping.');
  else if (isProbe('/readyz')) answerProbe(response, door.isReady(), 'Not all is judged yet.');
  else if (isProbe('/metrics')) await door.metrics(request, response);
  else if (isUnder(path, door.basePath)) await door.pages(request, response);
  else if (path === '/') response.writeHead(307, { location: door.basePath }).end();
  else throw new HttpProblem(404, `Crosscheck is served under ${door.basePath}.`);
}

/** Guards every request, and answers the probes itself, so that they never wait for Next.js. */
export function frontDoor(door: FrontDoor): RequestListener {
  return (request, response) => {
    answer(request, response, door).catch((error: unknown) => {
      const isRefusal = error instanceof HttpProblem;
      if (!isRefusal) door.reportError(error);
      const problem = isRefusal ? error : internalProblem();
      if (response.headersSent) response.destroy();
      else response.writeHead(problem.status, problem.headers).end(problem.body);
    });
  };
}
