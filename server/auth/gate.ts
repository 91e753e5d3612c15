import type { IncomingMessage, ServerResponse } from 'node:http';
import type { PageHandler } from '@/server/web/front-door';
import { notSignedIn } from '@/server/web/problem';
import { ANONYMOUS_ROOT } from './anonymous-path';
import type { RequestHeaders } from './identity/identity';
import { PEER_HEADER } from './identity/trusted-proxy';
import { messagePage, redirect } from './pages/message-page';
import type { SignIn } from './sign-in';

/** These are the same for everybody, or check a signature themselves. */
const OPEN_ROOTS = ['/_next/static/', ANONYMOUS_ROOT];

function headersOf({ headers }: IncomingMessage): RequestHeaders {
  return { get: (name) => headers[name.toLowerCase()]?.toString() ?? null };
}

async function write(answer: Response, response: ServerResponse): Promise<void> {
  answer.headers.forEach((value, name) => response.appendHeader(name, value));
  response.writeHead(answer.status).end(await answer.text());
}

/** A script or a page's own fetch cannot follow a person to the provider. */
function refuse(signIn: SignIn, path: string, url: URL, headers: RequestHeaders): Response {
  const wantsPage = !path.startsWith('/api/') && headers.get('accept')?.includes('text/html');
  if (!wantsPage) return notSignedIn().toResponse();
  if (signIn.oidc) return redirect(signIn.oidc.signInUrl(url.pathname + url.search));
  return messagePage(401, headers, {
    title: 'You are not signed in',
    text: signIn.config.proxy
      ? 'Open Crosscheck through the proxy that signs people in.'
      : 'This Crosscheck takes only Kubernetes bearer tokens.',
  });
}

/** Lets nobody through to a page or route, present or future, who has not signed in. */
export function gate(signIn: SignIn, basePath: string, pages: PageHandler): PageHandler {
  return async (request, response) => {
    request.headers[PEER_HEADER] = request.socket.remoteAddress ?? '';
    const headers = headersOf(request);
    // Parsing resolves dot segments, by which a path could only seem to be an open one.
    const url = new URL(`http://host${request.url}`);
    const path = url.pathname.startsWith(basePath) ? url.pathname.slice(basePath.length) : '';

    const step = await signIn.oidc?.answer(path, url, headers);
    if (step) return write(step, response);
    const isOpen = OPEN_ROOTS.some((root) => path.startsWith(root));
    if (isOpen || (await signIn.identify(headers))) return pages(request, response);
    return write(refuse(signIn, path, url, headers), response);
  };
}
