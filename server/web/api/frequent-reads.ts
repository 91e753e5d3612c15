import type { IncomingMessage, ServerResponse } from 'node:http';
import type { PageHandler } from '@/server/web/front-door';
import { readerFor } from '@/server/web/reader';
import { readerHeaders, toProblem } from './handlers';
import type { Route } from './route';
import { ROUTES } from './routes';
import { encode, SharedAnswers } from './shared-answers';
import type { Encoded } from './shared-answers';

/** Their answers depend only on what is stored, the URL and the scope. */
const SHARED = [
  'listResources',
  'getResource',
  'getTimeline',
  'listActivity',
  'getObject',
  'getInbox',
  'listFindings',
  'listKinds',
];
/** A source can be in trouble with no commit to say so. */
const FREQUENT = [...SHARED, 'listSources'];

/** An id that needs decoding is left to Next.js. */
const MATCHERS = ROUTES.filter(({ id }) => FREQUENT.includes(id)).map((route) => ({
  route,
  pattern: new RegExp(`^${route.path.replace(/\{(\w+)\}/g, '(?<$1>[\\w-]+)')}(?:\\?|$)`),
}));

const TAKES_GZIP = /(^|,)\s*gzip\s*(,|$)/;

interface Match {
  route: Route;
  params: Record<string, string>;
}

function findRead({ method, url = '' }: IncomingMessage, basePath: string): Match | undefined {
  if (method !== 'GET') return undefined;
  for (const { route, pattern } of MATCHERS) {
    const found = pattern.exec(url.slice(basePath.length));
    if (found) return { route, params: { ...found.groups } };
  }
  return undefined;
}

function headersOf({ headers }: IncomingMessage): Headers {
  return new Headers(
    Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]),
  );
}

function send(response: ServerResponse, { plain, gzipped }: Encoded): void {
  const takesGzip = TAKES_GZIP.test(response.req.headers['accept-encoding'] ?? '');
  if (gzipped && takesGzip) response.setHeader('content-encoding', 'gzip');
  response.setHeader('content-type', 'application/json');
  response.setHeader('cache-control', 'no-store');
  response.setHeader('vary', 'accept-encoding');
  response.end(gzipped && takesGzip ? gzipped : plain);
}

/**
 * Answers what open pages fetch again and again, and passes on all else. The routes are the same
 * as those that Next.js serves, but its routing costs several times what most of these reads do.
 */
export function withFrequentReads(basePath: string, pages: PageHandler): PageHandler {
  const answers = new SharedAnswers();

  async function serve(
    { route, params }: Match,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const headers = headersOf(request);
    const reader = await readerFor(headers);
    const read = async (): Promise<Encoded> => {
      const asked = new Request(`http://host${request.url}`, { headers });
      return encode(await route.respond(asked, params, reader));
    };
    const answer = SHARED.includes(route.id)
      ? await answers.get([await reader.store.sequence(), request.url, reader.scope], read)
      : await read();
    for (const [name, value] of readerHeaders(reader)) response.setHeader(name, value);
    send(response, answer);
  }

  return (request, response) => {
    const match = findRead(request, basePath);
    if (!match) return pages(request, response);
    return serve(match, request, response).catch((error) => Promise.reject(toProblem(error)));
  };
}
