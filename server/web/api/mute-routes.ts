import { muteListSchema, muteRequestSchema, muteSchema } from '@/lib/api/mutes';
import { route } from './route';
import type { Route } from './route';

export const MUTE_ROUTES: Route[] = [
  route({
    id: 'listMutes',
    method: 'GET',
    path: '/api/v1/mutes',
    summary: 'Mutes from the dashboard and the config file',
    answer: muteListSchema,
    handle: async ({ store, scope }) => ({ mutes: await store.mutes(scope) }),
  }),
  route({
    id: 'addMute',
    method: 'POST',
    path: '/api/v1/mutes',
    summary: 'Mutes one rule wherever every given field matches',
    body: muteRequestSchema,
    status: 201,
    answer: muteSchema,
    handle: ({ store, scope, body }) => store.addMute(scope, body),
  }),
  route({
    id: 'removeMute',
    method: 'DELETE',
    path: '/api/v1/mutes/{id}',
    summary: 'Lifts a mute',
    status: 204,
    handle: ({ store, scope, params }) => store.removeMute(scope, params.id),
  }),
];
