import { sessionSchema } from '@/lib/api/overview';
import { currentRuntime } from '@/server/web/runtime';
import { route } from './route';
import type { Route } from './route';

export const SESSION_ROUTES: Route[] = [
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
];
