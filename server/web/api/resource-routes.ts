import { muteListSchema, muteRequestSchema, muteSchema } from '@/lib/api/mutes';
import { inboxSchema } from '@/lib/api/overview';
import { clusterChangeListSchema, problemDetailSchema } from '@/lib/api/problem';
import {
  activityQuerySchema,
  findingQuerySchema,
  inboxQuerySchema,
  objectQuerySchema,
  resourceQuerySchema,
  timelineQuerySchema,
} from '@/lib/api/queries';
import {
  activityListSchema,
  findingChangeListSchema,
  findingListSchema,
  objectAtSchema,
  resourceDetailSchema,
  resourceListSchema,
  timelineSchema,
} from '@/lib/api/resource';
import { displayName } from '@/lib/model/kube';
import { HttpProblem } from '@/server/common/http-problem';
import { findingChanges } from './finding-changes';
import { route } from './route';
import type { Route } from './route';

const orEmpty = (segment: string): string => (segment === '-' ? '' : segment);

export const RESOURCE_ROUTES: Route[] = [
  route({
    id: 'listResources',
    method: 'GET',
    path: '/api/v1/resources',
    summary: 'Resources that match the filters, worst first',
    query: resourceQuerySchema,
    answer: resourceListSchema,
    handle: ({ store, scope, query }) => store.resources(scope, query),
  }),
  route({
    id: 'getResource',
    method: 'GET',
    path: '/api/v1/resources/{id}',
    summary: 'One resource, with its references and dependants',
    answer: resourceDetailSchema,
    handle: ({ store, scope, params }) => store.resource(scope, params.id),
  }),
  route({
    id: 'getTimeline',
    method: 'GET',
    path: '/api/v1/resources/{id}/timeline',
    summary: "A resource's conditions, findings and revisions over time",
    query: timelineQuerySchema,
    answer: timelineSchema,
    handle: ({ store, scope, params, query }) => store.timeline(scope, params.id, query),
  }),
  route({
    id: 'listActivity',
    method: 'GET',
    path: '/api/v1/resources/{id}/activity',
    summary: 'Events and log lines about a resource',
    query: activityQuerySchema,
    answer: activityListSchema,
    handle: ({ store, scope, params, query }) => store.activity(scope, params.id, query),
  }),
  route({
    id: 'getObject',
    method: 'GET',
    path: '/api/v1/resources/{id}/object',
    summary: 'The redacted object, as it was at a time or revision',
    query: objectQuerySchema,
    answer: objectAtSchema,
    handle: ({ store, scope, params, query }) => store.objectAt(scope, params.id, query),
  }),
  route({
    id: 'getInbox',
    method: 'GET',
    path: '/api/v1/inbox',
    summary: 'Open findings and honest failures, grouped by cause and ranked',
    query: inboxQuerySchema,
    answer: inboxSchema,
    handle: ({ store, scope, query }) => store.inbox(scope, query),
  }),
  route({
    id: 'getProblem',
    method: 'GET',
    path: '/api/v1/problems/{id}',
    summary: 'One problem, open or closed: its cause, its resources, and what changed before it',
    answer: problemDetailSchema,
    handle: ({ store, scope, params }) => store.problem(scope, params.id),
  }),
  route({
    id: 'listClusterChanges',
    method: 'GET',
    path: '/api/v1/changes',
    summary: 'Spec edits, deleted references and changes to controllers in a time range',
    query: findingQuerySchema.omit({ cursor: true }),
    answer: clusterChangeListSchema,
    handle: ({ store, scope, query }) => store.clusterChanges(scope, query),
  }),
  route({
    id: 'listFindings',
    method: 'GET',
    path: '/api/v1/findings',
    summary: 'Findings that opened or closed in a time range',
    query: findingQuerySchema,
    answer: findingListSchema,
    handle: ({ store, scope, query }) => store.findings(scope, query),
  }),
  route({
    id: 'listFindingChanges',
    method: 'GET',
    path: '/api/v1/findings/changes',
    summary: 'The same, with those that changed together for one cause joined',
    query: findingQuerySchema.omit({ cursor: true }),
    answer: findingChangeListSchema,
    handle: (call) => findingChanges(call, call.query),
  }),
  route({
    id: 'goToResource',
    method: 'GET',
    path: '/c/{cluster}/{group}/{kind}/{namespace}/{name}',
    summary: 'Redirects to the latest resource of that name; `-` is no group or namespace',
    status: 307,
    async handle({ store, scope, basePath, params }) {
      const { cluster, group, kind, namespace, name } = params;
      const key = { group: orEmpty(group), kind, namespace: orEmpty(namespace), name };
      const id = await store.latestNamed(scope, cluster, key);
      if (!id) throw new HttpProblem(404, `No ${displayName(key)} is known in ${cluster}.`);
      return new Response(null, { status: 307, headers: { location: `${basePath}/r/${id}` } });
    },
  }),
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
    summary: 'Mutes one rule, or one problem, wherever every given field matches',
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
