import * as z from 'zod';
import { problemSchema, sourceSchema } from './overview';
import { diagnosisSchema } from './problem';
import { filterSchema } from './queries';
import {
  activitySchema,
  objectAtSchema,
  resourceDetailSchema,
  storedResourceSchema,
  timelineSchema,
  timeSchema,
} from './resource';

export const snapshotRequestSchema = z.strictObject({
  subject: z.discriminatedUnion('type', [
    z.object({ type: z.literal('resource'), id: z.string() }),
    z.object({ type: z.literal('view'), filter: filterSchema }),
  ]),
  note: z.string().max(2000).default(''),
  view: z.string().max(2000).default('').describe("The query string of the sender's page."),
});

const frozenResourceSchema = z.object({
  resource: resourceDetailSchema,
  timeline: timelineSchema,
  activity: z.array(activitySchema),
  activityLeftOut: z
    .object({ cut: z.number(), restricted: z.number() })
    .optional()
    .describe('How many log lines and Events did not fit, and how many the reader may not read.'),
  object: objectAtSchema.nullable(),
});

export const snapshotSchema = snapshotRequestSchema.extend({
  id: z.string(),
  createdAt: timeSchema,
  createdBy: z.string().nullable(),
  problems: z.array(problemSchema).describe('For a view, its inbox.'),
  problemCount: z.number().describe('How many problems the view had, listed or not.'),
  diagnosis: diagnosisSchema
    .optional()
    .describe('For one problem, if the reader may see all of its resources.'),
  frozen: z.array(frozenResourceSchema).describe('The resource, or the worst of a view.'),
  total: z.number().describe('How many resources matched, frozen or not.'),
  leftOut: z
    .array(z.string())
    .describe("Clusters where its maker's or its reader's rights could not be checked."),
  sources: z
    .array(
      sourceSchema.pick({
        key: true,
        cluster: true,
        state: true,
        since: true,
        now: true,
        ready: true,
      }),
    )
    .optional()
    .describe('For a view, the state that its clusters were in.'),
  current: z.array(storedResourceSchema).describe('Those that are still stored, as they are now.'),
});

export const snapshotListSchema = z.object({
  snapshots: z
    .array(
      snapshotSchema.pick({ id: true, createdAt: true, createdBy: true }).extend({
        subject: z.string().describe("What was frozen. Empty for somebody else's."),
        note: z.string().describe("Empty for somebody else's."),
        bytes: z.number(),
      }),
    )
    .describe('The oldest 1,000.'),
  total: z.number(),
  used: z.number().describe("Bytes that snapshots take, everyone's counted."),
  quota: z.number().describe('Bytes that they may take.'),
});

export type SnapshotList = z.infer<typeof snapshotListSchema>;
export type SnapshotRequest = z.infer<typeof snapshotRequestSchema>;
export type FrozenResource = z.infer<typeof frozenResourceSchema>;
export type Snapshot = z.infer<typeof snapshotSchema>;
