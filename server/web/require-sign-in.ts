import type { MiddlewareHandler } from 'hono';
import { ANONYMOUS_ROOT } from '@/server/auth/anonymous-links';
import { messagePage, redirect } from '@/server/auth/message-page';
import { notSignedIn } from '@/server/common/http-problem';
import { currentRuntime } from './runtime';

/** Static files are the same for everybody, and an anonymous link carries its own signature. */
const OPEN_ROOTS = ['/_next/static/', ANONYMOUS_ROOT];

/** With sign-in on, lets nobody who has not signed in reach a page or a route. */
export const requireSignIn: MiddlewareHandler = async ({ req }, next) => {
  const { signIn } = currentRuntime();
  if (!signIn) return next();
  const { headers } = req.raw;
  const url = new URL(req.url);

  const step = await signIn.oidc?.answer(req.path, url, headers);
  if (step) return step;
  const isOpen = OPEN_ROOTS.some((root) => req.path.startsWith(root));
  if (isOpen || (await signIn.identify(headers))) return next();

  // Only a person in a browser can be sent on to the provider. A script gets a plain 401.
  const wantsPage = !req.path.startsWith('/api/') && headers.get('accept')?.includes('text/html');
  if (!wantsPage) throw notSignedIn();
  if (signIn.oidc) return redirect(signIn.oidc.signInUrl(url.pathname + url.search));
  return messagePage(401, headers, {
    title: 'You are not signed in',
    text: signIn.config.proxy
      ? 'Open Crosscheck through the proxy that signs people in.'
      : 'This Crosscheck takes only Kubernetes bearer tokens.',
  });
};
