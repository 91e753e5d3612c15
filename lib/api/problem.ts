import * as z from 'zod';
import { REPORTED_STATES, RULE_IDS } from '@/lib/model/verdict';
import { problemSchema } from './overview';
import {
  activitySchema,
  findingRecordSchema,
  relativeSchema,
  resourceNameSchema,
  timeSchema,
} from './resource';

/** Something that was done to a cluster. In a problem's story, also a finding that began or ended. */
const clusterChangeSchema = z.object({
  id: z.string(),
  type: z.enum(['edit', 'reference', 'controller', 'began', 'ended']),
  at: timeSchema,
  cluster: z.string(),
  text: z.string(),
  resource: resourceNameSchema.optional().describe('What was edited, or is affected.'),
  revision: z.number().optional(),
  controller: z.object({ id: z.string(), name: z.string() }).optional(),
});

export const clusterChangeListSchema = z.object({
  changes: z.array(clusterChangeSchema).describe('Latest first.'),
  hasMore: z.boolean(),
});

const treeRowSchema = z.object({
  depth: z.number(),
  type: z
    .enum(['affected', 'parent', 'owned', 'blocker', 'healthy', 'repeat'])
    .describe('A `repeat` is an affected resource that an earlier row already shows.'),
  label: z.string(),
  text: z.string().optional(),
  reported: z.enum(REPORTED_STATES).optional(),
  resources: z.array(resourceNameSchema).describe('The first few that the row stands for.'),
  count: z.number(),
});

const memberSchema = relativeSchema.extend({
  rule: z
    .enum(RULE_IDS)
    .nullable()
    .describe('Null for a failure or a wait that it reports itself.'),
  summary: z.string(),
  since: timeSchema,
  closedAt: timeSchema.nullable().describe('When it stopped being part of the problem.'),
});

export const problemDetailSchema = problemSchema.omit({ dependants: true }).extend({
  resources: z
    .array(memberSchema)
    .describe('Nearest to the cause first, and at most 1,000. The tree counts all.'),
  total: z.number().describe('How many resources have been part of it, repaired ones too.'),
  mutedBy: z.object({ id: z.string(), reason: z.string() }).optional(),
  finding: findingRecordSchema.optional().describe('The finding nearest to the cause.'),
  latestError: activitySchema.optional().describe('Where the cause is a reported failure.'),
  tree: z.array(treeRowSchema).describe('From the top-level resources down to the cause.'),
  changes: z.array(clusterChangeSchema).describe('From an hour before it began, oldest first.'),
  controllers: z.array(z.object({ id: z.string(), name: z.string(), cluster: z.string() })),
});

/** What a shared copy of a problem tells beyond its title. */
export const diagnosisSchema = problemDetailSchema.pick({
  tree: true,
  changes: true,
  finding: true,
  latestError: true,
});

export type Diagnosis = z.infer<typeof diagnosisSchema>;
export type ClusterChange = z.infer<typeof clusterChangeSchema>;
export type ClusterChangeList = z.infer<typeof clusterChangeListSchema>;
export type TreeRow = z.infer<typeof treeRowSchema>;
export type ProblemMember = z.infer<typeof memberSchema>;
export type ProblemDetail = z.infer<typeof problemDetailSchema>;
