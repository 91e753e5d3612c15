import {
  anonymousLinkListSchema,
  anonymousLinkRequestSchema,
  newAnonymousLinkSchema,
} from '@/lib/api/anonymous-links';
import type { AnonymousLinks } from '@/server/auth/anonymous-links';
import { HttpProblem } from '@/server/web/problem';
import { currentRuntime } from '@/server/web/runtime';
import { route } from './route';
import type { Route } from './route';

function anonymousLinks(): AnonymousLinks {
  const { signIn } = currentRuntime();
  if (!signIn) throw new HttpProblem(404, 'Sign-in is off, so every link opens without it.');
  return signIn.links;
}

export const ANONYMOUS_LINK_ROUTES: Route[] = [
  route({
    id: 'listAnonymousLinks',
    method: 'GET',
    path: '/api/v1/snapshots/{id}/links',
    summary: "A snapshot's links that need no sign-in, without their URLs",
    answer: anonymousLinkListSchema,
    async handle({ scope, params }) {
      const links = await anonymousLinks().of(scope, params.id);
      return links && { links };
    },
  }),
  route({
    id: 'addAnonymousLink',
    method: 'POST',
    path: '/api/v1/snapshots/{id}/links',
    summary: 'Makes a link to a snapshot that needs no sign-in',
    body: anonymousLinkRequestSchema,
    status: 201,
    answer: newAnonymousLinkSchema,
    async handle({ scope, params, body, baseUrl }) {
      const added = await anonymousLinks().add(scope, params.id, body);
      return added && { ...added.link, url: baseUrl + added.path };
    },
  }),
  route({
    id: 'revokeAnonymousLink',
    method: 'DELETE',
    path: '/api/v1/snapshots/{id}/links/{link}',
    summary: 'Revokes such a link',
    status: 204,
    handle: ({ scope, params }) => anonymousLinks().revoke(scope, params.id, params.link),
  }),
];
