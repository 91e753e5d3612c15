import { snapshotListSchema, snapshotRequestSchema, snapshotSchema } from '@/lib/api/snapshots';
import { route } from './route';
import type { Route } from './route';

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
];
