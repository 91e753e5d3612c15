import { sourceListSchema } from '@/lib/api/overview';
import { filterSchema } from '@/lib/api/queries';
import { uncheckedListSchema } from '@/lib/api/unchecked';
import { uploadListSchema, uploadQuerySchema } from '@/lib/api/uploads';
import { formatTime } from '@/lib/model/time';
import { HttpProblem } from '@/server/common/http-problem';
import { exportText } from '@/server/export/export-text';
import { leftOutOf } from '@/server/store/scope';
import { currentRuntime } from '../runtime';
import { route } from './route';
import type { Route } from './route';

const EXPORT_TYPE = 'application/x-ndjson';

function exportName(subject = 'export'): string {
  const moment = formatTime(Date.now()).slice(0, 16).replace(':', '');
  return `crosscheck-${subject.replace(/[^\w.-]+/g, '-').slice(0, 80)}-${moment}Z.jsonl`;
}

function nothingToExport(leftOut: string[]): HttpProblem {
  const detail =
    leftOut.length === 0
      ? 'No resource matches, so there is nothing to export.'
      : `Nothing was exported. Your rights could not be checked in ${leftOut.join(', ')}, so what matches there was left out.`;
  return new HttpProblem(404, detail);
}

/** `Readable.toWeb` would run thousands of chunks ahead of a slow download, on Node 20. */
function streamOf(chunks: AsyncGenerator<Buffer>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
  });
}

export const CAPTURE_ROUTES: Route[] = [
  route({
    id: 'listUploads',
    method: 'GET',
    path: '/api/v1/captures',
    summary: 'Uploaded captures, and the room for more',
    answer: uploadListSchema,
    async handle({ store, scope }) {
      return { sources: await store.uploads(scope), ...(await currentRuntime().uploads.room()) };
    },
  }),
  route({
    id: 'uploadCapture',
    method: 'POST',
    path: '/api/v1/captures',
    summary: 'Opens the body as a capture, with a source for each cluster in it',
    query: uploadQuerySchema,
    takesFile: true,
    status: 201,
    answer: sourceListSchema,
    async handle({ store, scope, session, query, incoming, outgoing }) {
      const hangUp = new AbortController();
      outgoing.once('close', () => hangUp.abort());
      const outcome = await currentRuntime().uploads.receive({
        name: query.name,
        owner: session.user,
        length: Number(incoming.headers['content-length']),
        // Destroying the request would close the connection before a refusal could be sent.
        body: incoming.iterator({ destroyOnReturn: false }),
        signal: hangUp.signal,
      });
      if (outcome.type === 'refused') {
        throw new HttpProblem(outcome.status, outcome.why, { connection: 'close' });
      }
      const sources = await store.sources(scope);
      return { sources: sources.filter(({ key }) => outcome.keys.includes(key)) };
    },
  }),
  route({
    id: 'shareUpload',
    method: 'PUT',
    path: '/api/v1/sources/{key}/shared',
    summary: 'Shows an upload to everyone who is signed in',
    status: 204,
    handle: ({ store, scope, params }) => store.shareUpload(scope, params.key, true),
  }),
  route({
    id: 'unshareUpload',
    method: 'DELETE',
    path: '/api/v1/sources/{key}/shared',
    summary: 'Shows an upload only to its uploader',
    status: 204,
    handle: ({ store, scope, params }) => store.shareUpload(scope, params.key, false),
  }),
  route({
    id: 'listUnchecked',
    method: 'GET',
    path: '/api/v1/unchecked',
    summary: 'What could not be checked for the matching resources, by reason',
    query: filterSchema,
    answer: uncheckedListSchema,
    handle: ({ store, scope, query }) => store.unchecked(scope, query),
  }),
  route({
    id: 'exportHistory',
    method: 'GET',
    path: '/api/v1/export',
    summary: 'The matching resources with their history and evidence, as one file',
    query: filterSchema,
    answer: EXPORT_TYPE,
    async handle({ store, scope, query }) {
      const records = await store.export(scope, query);
      if (!records) throw nothingToExport(leftOutOf(scope, query.cluster));
      const name = exportName(query.name ?? query.namespace ?? query.cluster);
      return new Response(streamOf(exportText(records)), {
        headers: {
          'content-type': EXPORT_TYPE,
          'content-disposition': `attachment; filename="${name}"`,
          // Otherwise the adapter would send an export that fails early as a whole, short file.
          'transfer-encoding': 'chunked',
        },
      });
    },
  }),
];
