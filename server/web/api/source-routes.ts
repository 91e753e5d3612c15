import {
  controllerDetailSchema,
  controllerListSchema,
  kindListSchema,
  selectionSchema,
  sourceListSchema,
} from '@/lib/api/overview';
import { currentRuntime } from '@/server/web/runtime';
import { route } from './route';
import type { Route } from './route';

export const SOURCE_ROUTES: Route[] = [
  route({
    id: 'listSources',
    method: 'GET',
    path: '/api/v1/sources',
    summary: 'Clusters and captures, and whether each is current',
    answer: sourceListSchema,
    handle: async ({ store, scope }) => ({
      sources: await currentRuntime().health.sources(scope),
      retired: await store.retiredClusters(scope),
    }),
  }),
  route({
    id: 'removeSource',
    method: 'DELETE',
    path: '/api/v1/sources/{key}',
    summary: 'Deletes a capture, or retires a cluster and keeps its history',
    status: 204,
    handle: ({ store, scope, params }) => store.removeSource(scope, params.key),
  }),
  route({
    id: 'setSelection',
    method: 'PUT',
    path: '/api/v1/sources/{key}/selection',
    summary: 'Chooses the kinds to watch, in place of the flags',
    body: selectionSchema,
    status: 204,
    handle: ({ store, scope, params, body }) => store.setSelection(scope, params.key, body),
  }),
  route({
    id: 'resetSelection',
    method: 'DELETE',
    path: '/api/v1/sources/{key}/selection',
    summary: 'Goes back to the kinds that the flags select',
    status: 204,
    handle: ({ store, scope, params }) => store.setSelection(scope, params.key, null),
  }),
  route({
    id: 'listKinds',
    method: 'GET',
    path: '/api/v1/kinds',
    summary: 'Kinds, with their coverage and counts',
    answer: kindListSchema,
    handle: async ({ store, scope }) => ({ kinds: await store.kinds(scope) }),
  }),
  route({
    id: 'listControllers',
    method: 'GET',
    path: '/api/v1/controllers',
    summary: 'Controllers, with their pods and logs',
    answer: controllerListSchema,
    handle: async ({ store, scope }) => ({ controllers: await store.controllers(scope) }),
  }),
  route({
    id: 'getController',
    method: 'GET',
    path: '/api/v1/controllers/{id}',
    summary: 'One controller, with its restarts and the errors that name no resource',
    answer: controllerDetailSchema,
    handle: ({ store, scope, params }) => store.controller(scope, params.id),
  }),
];
