import * as z from 'zod';
import { HAPPENINGS } from '@/lib/model/history';
import { COVERAGE_STATES, LOG_STATES, SOURCE_STATES } from '@/lib/model/observation';
import { REPORTED_STATES, RULE_IDS, SEVERITIES } from '@/lib/model/verdict';
import { anonymousLinkTypeSchema } from './anonymous-links';
import { activitySchema, resourceNameSchema, timeSchema } from './resource';

/** One row of the inbox: one cause, with the findings, failures and waits that follow from it. */
export const problemSchema = z.object({
  id: z.string(),
  type: z.enum(['finding', 'failure']),
  rule: z.enum(RULE_IDS).nullable(),
  severity: z.enum(SEVERITIES),
  title: z.string().describe('It quotes the error, if the reader may see that.'),
  plainTitle: z.string().optional().describe('The title without its quote, if it has one.'),
  since: timeSchema,
  closed: z
    .object({ at: timeSchema, resolution: z.enum(['fixed', 'unobserved']) })
    .optional()
    .describe('A closed problem is listed only when asked for by its id.'),
  count: z.number().describe('How many resources have it.'),
  dependants: z.number().describe('How many resources name those.'),
  longstanding: z.boolean().describe('It began over a week before the present of its source.'),
  resources: z.array(resourceNameSchema).describe('The first few, nearest to the cause first.'),
});

export const inboxSchema = z.object({
  problems: z.array(problemSchema).describe('Ranked; longstanding ones last.'),
  total: z.number(),
  muted: z.number().describe('Open findings that are muted, and so not listed.'),
});

export const kindSummarySchema = z.object({
  source: z.string(),
  cluster: z.string(),
  group: z.string(),
  kind: z.string(),
  plural: z.string(),
  selected: z.boolean(),
  custom: z.boolean(),
  state: z.enum([...COVERAGE_STATES, 'unwatched']),
  why: z.string().nullable(),
  controllerId: z.string().nullable(),
  controllerWhy: z.string().nullable(),
  printerColumns: z
    .array(z.object({ name: z.string(), type: z.string(), path: z.string() }))
    .optional()
    .describe('Those of its CRD that `kubectl get` shows.'),
  total: z.number(),
  counts: z.record(z.enum(REPORTED_STATES), z.number()),
  pending: z
    .record(z.enum(REPORTED_STATES), z.number())
    .describe('How many of each count have a contradiction in its grace period.'),
  configuration: z.number().describe('How many of `counts.unknown` have no status by design.'),
  withFindings: z.number().describe('Resources with a finding that is not muted.'),
  history: z
    .array(z.number())
    .describe('Findings open in each of the last 24 hours, oldest first.'),
});

export const kindListSchema = z.object({ kinds: z.array(kindSummarySchema) });

export const selectionSchema = z.object({
  select: z.array(z.string().min(1)),
  exclude: z.array(z.string().min(1)),
});

export const sourceSchema = z.object({
  key: z.string(),
  cluster: z.string(),
  type: z.enum(['cluster', 'capture', 'demo']),
  state: z.enum(SOURCE_STATES),
  since: timeSchema,
  why: z.string().nullable(),
  now: timeSchema.describe('Its present. For a capture, the time that it is judged as of.'),
  ready: z.boolean(),
  unread: z.array(z.string()),
  warnings: z.array(z.string()),
  resources: z.number(),
  selection: selectionSchema.nullable().describe('Chosen in the dashboard, in place of the flags.'),
  doctorCommand: z
    .string()
    .optional()
    .describe('Prints the permissions that its collector lacks. Only for those who see all of it.'),
  upload: z
    .object({ owner: z.string().nullable(), shared: z.boolean(), bytes: z.number() })
    .nullable(),
});

export const sourceListSchema = z.object({
  sources: z.array(sourceSchema),
  retired: z
    .array(z.string())
    .optional()
    .describe('The names of clusters that are no longer read.'),
});

const controllerSchema = z.object({
  id: z.string(),
  source: z.string(),
  cluster: z.string(),
  namespace: z.string(),
  name: z.string(),
  workload: z.string(),
  health: z.enum(['running', 'down', 'unknown']),
  why: z.string().nullable(),
  kinds: z.array(z.object({ group: z.string(), kind: z.string(), why: z.string() })),
  pods: z.array(
    z.object({
      name: z.string(),
      ready: z.boolean(),
      restarts: z.number(),
      image: z.string().nullable(),
      startedAt: timeSchema.nullable(),
    }),
  ),
  logs: z.array(
    z.object({
      origin: z.string(),
      state: z.enum(LOG_STATES),
      why: z.string().nullable(),
      dropped: z.number(),
    }),
  ),
});

export const controllerListSchema = z.object({ controllers: z.array(controllerSchema) });

export const controllerDetailSchema = controllerSchema.extend({
  happenings: z.array(
    z.object({
      key: z.string(),
      type: z.enum(HAPPENINGS),
      at: timeSchema,
      text: z.string(),
      isFirst: z.boolean().describe('The earliest image known of its container, so not a change.'),
    }),
  ),
  errors: z.array(activitySchema).describe('Logged errors that name no resource, newest first.'),
});

const names = z.array(z.string()).min(1).optional();

/** A link to a team's own tool, as the config file gives it. */
export const linkTemplateSchema = z.strictObject({
  name: z.string().min(1),
  for: z.enum(['resource', 'controller']).default('resource'),
  url: z.string().regex(/^https?:\/\//, 'expected an http or https URL'),
  match: z.strictObject({ clusters: names, groups: names, kinds: names }).optional(),
});

export const sessionSchema = z.object({
  version: z.string(),
  mode: z.enum(['live', 'demo', 'capture']),
  notice: z.string().nullable().describe('Why the demo is running, if nobody asked for it.'),
  publicUrl: z.string().nullable().describe('The base of links that others can open.'),
  user: z.string().nullable().describe('Null when there is no sign-in.'),
  admin: z.boolean().describe('May retire a cluster, and choose its kinds.'),
  unverified: z
    .array(z.object({ cluster: z.string(), why: z.string() }))
    .describe("Clusters that every answer leaves out, as the user's rights could not be checked."),
  signOutUrl: z.string().nullable().describe('Where to go after deleting the session.'),
  anonymousLinks: z.array(anonymousLinkTypeSchema).describe('The types that may be made.'),
  links: z.array(linkTemplateSchema).optional(),
});

export const TOPICS = [
  'resources',
  'findings',
  'sources',
  'kinds',
  'controllers',
  'mutes',
] as const;

/** The data of a `change` event on the stream, whose id is `sequence`. */
export const changeSchema = z.object({
  sequence: z.number(),
  topics: z.array(z.enum(TOPICS)),
  resources: z.array(z.string()).nullable().describe('Ids. Null when too many changed to list.'),
});

export type Problem = z.infer<typeof problemSchema>;
export type Inbox = z.infer<typeof inboxSchema>;
export type KindSummary = z.infer<typeof kindSummarySchema>;
export type Source = z.infer<typeof sourceSchema>;
export type SourceList = z.infer<typeof sourceListSchema>;
export type Controller = z.infer<typeof controllerSchema>;
export type ControllerDetail = z.infer<typeof controllerDetailSchema>;
export type LinkTemplate = z.infer<typeof linkTemplateSchema>;
export type Session = z.infer<typeof sessionSchema>;
export type Topic = (typeof TOPICS)[number];
export type Change = z.infer<typeof changeSchema>;
