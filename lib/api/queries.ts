import * as z from 'zod';
import { REPORTED_STATES, RULE_IDS, SEVERITIES } from '@/lib/model/verdict';
import { timeSchema } from './resource';

/** Filters match exactly, except `q`. */
export const filterSchema = z.object({
  cluster: z.string().optional(),
  source: z.string().optional().describe('The key of a source, or of an upload.'),
  group: z.string().optional(),
  kind: z.string().optional(),
  namespace: z.string().optional(),
  name: z.string().optional(),
  state: z.enum(REPORTED_STATES).optional(),
  pending: z
    .stringbool()
    .optional()
    .describe('Whether it has a contradiction in its grace period.'),
  configuration: z.stringbool().optional().describe('Whether its kind has no status by design.'),
  rule: z.enum(RULE_IDS).optional(),
  severity: z.enum(SEVERITIES).optional().describe('Has a finding this bad or worse.'),
  labels: z.string().optional().describe('A label selector: `team=a,tier!=web,owner`.'),
  q: z
    .string()
    .optional()
    .describe("Text in the kind, `namespace/name`, a finding's summary or a reported failure."),
  controller: z.string().optional().describe("A controller's id."),
  problem: z.string().optional().describe("A problem's id, from the inbox."),
  muted: z.stringbool().optional().describe('Only what has a muted finding.'),
});

const pageShape = {
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: z.string().optional(),
};

export const RESOURCE_SORTS = ['worst', 'name', 'kind', 'namespace', 'changed'] as const;

export const resourceQuerySchema = filterSchema.extend({
  ...pageShape,
  offset: z.coerce.number().int().min(0).optional().describe('In place of a cursor, to jump.'),
  sort: z.enum(RESOURCE_SORTS).default('worst'),
  reverse: z.stringbool().optional(),
  cells: z.stringbool().optional().describe("Include the values of each kind's printer columns."),
  deleted: z.stringbool().optional().describe('Include deleted resources.'),
});

export const inboxQuerySchema = filterSchema.extend({ limit: pageShape.limit });

const rangeShape = { from: timeSchema.optional(), to: timeSchema.optional() };

/** Findings that opened or closed in the range, latest change first. */
export const findingQuerySchema = filterSchema.extend({ ...pageShape, ...rangeShape });

export const timelineQuerySchema = z.object(rangeShape);

export const activityQuerySchema = z.object({
  ...rangeShape,
  q: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(5000).default(1000),
});

/** With neither, the latest. */
export const objectQuerySchema = z.object({
  at: timeSchema.optional(),
  revision: z.coerce.number().int().optional(),
});

export type Filter = z.infer<typeof filterSchema>;
export type ResourceQuery = z.infer<typeof resourceQuerySchema>;
export type InboxQuery = z.infer<typeof inboxQuerySchema>;
export type FindingQuery = z.infer<typeof findingQuerySchema>;
export type TimelineQuery = z.infer<typeof timelineQuerySchema>;
export type ActivityQuery = z.infer<typeof activityQuerySchema>;
export type ObjectQuery = z.infer<typeof objectQuerySchema>;
