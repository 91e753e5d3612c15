import { snapshotRequestSchema, snapshotSchema } from '@/lib/api/snapshots';
import { route } from './route';
import type { Route } from './route';

export const SNAPSHOT_ROUTES: Route[] = [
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
];
