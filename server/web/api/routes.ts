import * as z from 'zod';
import { guardStream } from '@/server/auth/guard-stream';
import { readerFor } from '@/server/web/reader';
import { currentRuntime } from '@/server/web/runtime';
import { ANONYMOUS_LINK_ROUTES } from './anonymous-link-routes';
import { CAPTURE_ROUTES } from './capture-routes';
import { MUTE_ROUTES } from './mute-routes';
import { describeApi } from './openapi';
import { RESOURCE_ROUTES } from './resource-routes';
import { route } from './route';
import type { Route } from './route';
import { SESSION_ROUTES } from './session-routes';
import { SNAPSHOT_ROUTES } from './snapshot-routes';
import { SOURCE_ROUTES } from './source-routes';

const sequenceSchema = z.coerce.number().int().min(0);

/** Without the last two, compression and nginx hold events back. */
const STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
};

export const ROUTES: Route[] = [
  ...RESOURCE_ROUTES,
  ...SOURCE_ROUTES,
  ...CAPTURE_ROUTES,
  ...MUTE_ROUTES,
  ...SNAPSHOT_ROUTES,
  ...ANONYMOUS_LINK_ROUTES,
  ...SESSION_ROUTES,
  route({
    id: 'streamChanges',
    method: 'GET',
    path: '/api/v1/stream',
    summary: 'Server-sent events that say what changed',
    query: z.object({
      after: sequenceSchema.optional().describe('The last id seen. Last-Event-ID wins over it.'),
    }),
    answer: 'text/event-stream',
    async handle({ scope, session, query, headers }) {
      const lastEventId = sequenceSchema.safeParse(headers.get('last-event-id') || undefined).data;
      const stream = await currentRuntime().openStream(scope, lastEventId ?? query.after);
      if (session.user === null) return new Response(stream, { headers: STREAM_HEADERS });
      const guarded = guardStream(stream, [scope, session], async () => {
        const reader = await readerFor(headers);
        return [reader.scope, reader.session];
      });
      return new Response(guarded, { headers: STREAM_HEADERS });
    },
  }),
  route({
    id: 'describeApi',
    method: 'GET',
    path: '/api/v1/openapi.json',
    summary: 'This API, as an OpenAPI document',
    answer: z.record(z.string(), z.unknown()),
    handle: async ({ session, baseUrl }) => describeApi(ROUTES, session.version, baseUrl),
  }),
];
