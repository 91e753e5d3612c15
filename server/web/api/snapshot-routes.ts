import {
  anonymousLinkListSchema,
  anonymousLinkRequestSchema,
  newAnonymousLinkSchema,
} from '@/lib/api/anonymous-links';
import { snapshotListSchema, snapshotRequestSchema, snapshotSchema } from '@/lib/api/snapshots';
import type { AnonymousLinks } from '@/server/auth/anonymous-links';
import { HttpProblem } from '@/server/common/http-problem';
import { currentRuntime } from '../runtime';
import { route } from './route';
import type { Route } from './route';

function anonymousLinks(): AnonymousLinks {
  const { signIn } = currentRuntime();
  if (!signIn) throw new HttpProblem(404, 'Sign-in is off, so every link opens without it.');
  return signIn.links;
}

export const SNAPSHOT_ROUTES: Route[] = [
  route({
    id: 'listSnapshots',
    method: 'GET',
    path: '/api/v1/snapshots',
    summary: 'The snapshots that you may delete, and the room for more',
    answer: snapshotListSchema,
    handle: ({ store, scope }) => store.snapshots(scope),
  }),
  route({
    id: 'addSnapshot',
    method: 'POST',
    path: '/api/v1/snapshots',
    summary: 'Freezes a resource or a filtered view',
    body: snapshotRequestSchema,
    status: 201,
    answer: snapshotSchema,
    handle: ({ store, scope, body }) => store.freeze(scope, body),
  }),
  route({
    id: 'getSnapshot',
    method: 'GET',
    path: '/api/v1/snapshots/{id}',
    summary: 'What was frozen, beside how it is now',
    answer: snapshotSchema,
    handle: ({ store, scope, params }) => store.snapshot(scope, params.id),
  }),
  route({
    id: 'removeSnapshot',
    method: 'DELETE',
    path: '/api/v1/snapshots/{id}',
    summary: 'Deletes a snapshot and its links, for its maker or an admin',
    status: 204,
    handle: ({ store, scope, params }) => store.removeSnapshot(scope, params.id),
  }),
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
