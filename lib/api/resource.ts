import * as z from 'zod';
import { ACTIVITY_LEVELS, CERTAINTIES, LANE_KINDS, TONES } from '@/lib/model/history';
import {
  BASES,
  EVIDENCE_SOURCES,
  PRESENCES,
  RELATIONS,
  REPORTED_STATES,
  RULE_IDS,
  SEVERITIES,
} from '@/lib/model/verdict';

export const timeSchema = z.iso.datetime({ offset: true });

const objectKeySchema = z.object({
  group: z.string(),
  kind: z.string(),
  namespace: z.string().nullable(),
  name: z.string(),
});

export const resourceNameSchema = objectKeySchema.extend({ id: z.string(), cluster: z.string() });

const groundsSchema = z.object({
  basis: z.enum(BASES),
  on: z.string().describe('Completes the sentence "This rests on …".'),
});

const evidenceSchema = z.object({
  source: z.enum(EVIDENCE_SOURCES),
  at: timeSchema,
  text: z.string(),
  origin: z.string().optional(),
  count: z.number().optional(),
  restricted: z.boolean().optional().describe('The text only names the right that is lacking.'),
});

const findingSchema = z.object({
  rule: z.enum(RULE_IDS),
  target: z.string(),
  severity: z.enum(SEVERITIES),
  summary: z.string(),
  since: timeSchema,
  evidence: z.array(evidenceSchema),
  command: z.string(),
  causedBy: z.enum(RULE_IDS).optional(),
  cause: z.object({ key: z.string(), title: z.string() }).optional(),
  grounds: groundsSchema.optional(),
  mutedBy: z.object({ id: z.string(), reason: z.string() }).optional(),
});

const pendingSchema = findingSchema
  .pick({ rule: true, target: true, summary: true, since: true })
  .extend({ dueAt: timeSchema.describe('When it becomes a finding, unless it ends first.') });

const ownedSchema = z.object({
  key: objectKeySchema,
  reported: z.enum(REPORTED_STATES),
  says: z.string().describe('What its status says, in a few words.'),
});

const isConfiguration = z
  .boolean()
  .optional()
  .describe('It reports `unknown` because its kind has no status by design.');

const isUnwatched = z
  .boolean()
  .optional()
  .describe('It was not seen to be deleted: `deletedAt` is when Crosscheck stopped watching it.');

const claimSchema = z.object({
  field: z.string().optional(),
  text: z.string(),
  reason: z.string().optional(),
  message: z.string().optional(),
  since: timeSchema.optional(),
  grounds: groundsSchema.optional(),
});

export const resourceSchema = resourceNameSchema.extend({
  uid: z.string().optional(),
  reported: z.enum(REPORTED_STATES),
  claim: claimSchema,
  findings: z.array(findingSchema),
  unchecked: z.array(
    z.object({ what: z.string(), why: z.string(), command: z.string().optional() }),
  ),
  pending: z.array(pendingSchema).optional().describe('Contradictions in their grace period.'),
  isConfiguration,
});

export const storedResourceSchema = resourceSchema.extend({
  source: z.string().describe("The source's key."),
  createdAt: timeSchema.nullable(),
  changedAt: timeSchema,
  deletedAt: timeSchema.nullable(),
  isUnwatched,
  cells: z.record(z.string(), z.string()).optional().describe('By printer column, if asked for.'),
  recent: z
    .array(z.object({ state: z.enum(REPORTED_STATES), from: timeSchema }))
    .describe('Its last few reported states, oldest first.'),
});

export const resourceListSchema = z.object({
  resources: z.array(storedResourceSchema),
  total: z.number(),
  next: z.string().nullable(),
});

export const relativeSchema = resourceNameSchema.extend({
  reported: z.enum(REPORTED_STATES),
  severity: z.enum(SEVERITIES).nullable().describe('Of its worst finding that is not muted.'),
  createdAt: timeSchema.nullable(),
  deletedAt: timeSchema.nullable(),
  source: z.string().describe("The source's key."),
  isPending: z.boolean().optional().describe('It has a contradiction in its grace period.'),
  isConfiguration,
  isUnwatched,
});

export const resourceDetailSchema = storedResourceSchema.extend({
  labels: z.record(z.string(), z.string()),
  plural: z.string(),
  context: z.string().optional().describe('The kubeconfig context that its cluster is read with.'),
  controller: z
    .object({ id: z.string(), namespace: z.string(), name: z.string(), why: z.string() })
    .nullable(),
  links: z.array(
    z.object({
      relation: z.enum(RELATIONS),
      field: z.string(),
      target: objectKeySchema,
      presence: z.enum(PRESENCES),
      optional: z.boolean(),
      missingKeys: z.array(z.string()).optional().describe('Needed keys that the target lacks.'),
      resource: relativeSchema.nullable(),
    }),
  ),
  owned: z
    .array(ownedSchema)
    .optional()
    .describe('The first few built-in objects that it owns and the reader may read, worst first.'),
  dependants: z
    .array(relativeSchema.extend({ relation: z.enum(RELATIONS) }))
    .describe('The worst few of the resources that name it or that it owns.'),
  dependantCount: z.number(),
  otherLives: z.array(relativeSchema).describe('The same name in this source, with another uid.'),
  twins: z.array(relativeSchema).describe('The same name in other sources.'),
});

export const findingRecordSchema = findingSchema.extend({
  resource: resourceNameSchema,
  openedAt: timeSchema,
  closedAt: timeSchema.nullable(),
  resolution: z.enum(['fixed', 'unobserved']).nullable(),
});

export const findingListSchema = z.object({
  findings: z.array(findingRecordSchema),
  total: z.number(),
  next: z.string().nullable(),
});

/** One row of the Changes page: findings with one cause that opened, or closed, together. */
const findingChangeSchema = z.object({
  id: z.string(),
  type: z.enum(['opened', 'fixed', 'unobserved']),
  at: timeSchema,
  count: z.number(),
  stillOpen: z.number(),
  findings: z.array(findingRecordSchema).describe('The first few.'),
});

export const findingChangeListSchema = z.object({
  changes: z.array(findingChangeSchema).describe('Latest first.'),
  hasMore: z.boolean(),
  isCut: z.boolean().describe('Too many findings changed to read, so counts may be too low.'),
});

const spanSchema = z.object({
  status: z.string(),
  tone: z.enum(TONES),
  reason: z.string().nullable(),
  message: z.string().nullable(),
  earlierMessages: z
    .array(z.object({ until: timeSchema, message: z.string().nullable() }))
    .optional()
    .describe('What it said before `message`, oldest first. Null stands for those not kept.'),
  from: timeSchema,
  to: timeSchema.nullable(),
  generation: z.number().nullable(),
  writer: z.string().nullable(),
});

const laneSchema = z.object({
  kind: z.enum(LANE_KINDS),
  type: z.string(),
  spans: z.array(spanSchema),
});

export const activitySchema = z.object({
  key: z.string(),
  source: z.enum(['event', 'log']),
  fingerprint: z.string(),
  level: z.enum(ACTIVITY_LEVELS),
  reason: z.string().nullable(),
  text: z.string(),
  origin: z.string(),
  firstAt: timeSchema,
  lastAt: timeSchema,
  count: z.number(),
});

export const activityListSchema = z.object({
  activity: z.array(activitySchema).describe('Newest first.'),
  total: z.number(),
  restricted: z.number().describe('How many more the reader has no right to.'),
});

const revisionSchema = z.object({
  number: z.number().describe('Counts up within the resource.'),
  at: timeSchema,
  generation: z.number().nullable(),
  writer: z.object({ name: z.string().optional(), certainty: z.enum(CERTAINTIES) }),
  fields: z.array(z.string()).describe('The first few fields that changed.'),
  merged: z
    .object({ changes: z.number(), until: timeSchema })
    .optional()
    .describe(
      'It holds the object as of `until`, after so many more changes. With none, only timestamps in its status moved.',
    ),
});

export const timelineSchema = z.object({
  now: timeSchema.describe("The source's present: where open spans end."),
  observedFrom: timeSchema.describe("Before this, only the object's own timestamps are known."),
  trimmedBefore: timeSchema
    .optional()
    .describe('Some history up to then was dropped for its size.'),
  conditions: z.array(laneSchema).describe('Conditions, phases and state fields.'),
  lanes: z.array(laneSchema).describe('The reported state, the generation and each reference.'),
  gaps: z.array(z.object({ from: timeSchema, to: timeSchema.nullable(), why: z.string() })),
  findings: z.array(findingRecordSchema).describe('Open and closed.'),
  revisions: z.array(revisionSchema).describe('Oldest first.'),
});

const bodySchema = z.record(z.string(), z.unknown());

export const objectAtSchema = z.object({
  revision: revisionSchema,
  object: bodySchema,
  previous: bodySchema.nullable().describe('The object one revision earlier.'),
});

export type ResourceName = z.infer<typeof resourceNameSchema>;
export type ApiEvidence = z.infer<typeof evidenceSchema>;
export type ApiFinding = z.infer<typeof findingSchema>;
export type ApiObjectKey = z.infer<typeof objectKeySchema>;
export type ApiPending = z.infer<typeof pendingSchema>;
export type ApiOwned = z.infer<typeof ownedSchema>;
export type ApiClaim = z.infer<typeof claimSchema>;
export type Resource = z.infer<typeof resourceSchema>;
export type StoredResource = z.infer<typeof storedResourceSchema>;
export type ResourceList = z.infer<typeof resourceListSchema>;
export type Relative = z.infer<typeof relativeSchema>;
export type ResourceDetail = z.infer<typeof resourceDetailSchema>;
export type FindingRecord = z.infer<typeof findingRecordSchema>;
export type FindingList = z.infer<typeof findingListSchema>;
export type FindingChange = z.infer<typeof findingChangeSchema>;
export type FindingChangeList = z.infer<typeof findingChangeListSchema>;
export type ApiSpan = z.infer<typeof spanSchema>;
export type ApiLane = z.infer<typeof laneSchema>;
export type ApiActivity = z.infer<typeof activitySchema>;
export type ActivityList = z.infer<typeof activityListSchema>;
export type ApiRevision = z.infer<typeof revisionSchema>;
export type Timeline = z.infer<typeof timelineSchema>;
export type ObjectAt = z.infer<typeof objectAtSchema>;
