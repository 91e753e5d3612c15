import * as z from 'zod';
import { RULE_IDS } from '@/lib/model/verdict';
import { timeSchema } from './resource';

const muteFields = z.strictObject({
  rule: z.enum(RULE_IDS).optional(),
  problem: z.string().optional().describe("A problem's id."),
  cluster: z.string().optional(),
  group: z.string().optional(),
  kind: z.string().optional(),
  namespace: z.string().optional(),
  name: z.string().optional(),
  reason: z.string().trim().min(1).max(500),
  expires: timeSchema.optional(),
});

/** Mutes one rule, or one problem, wherever every given field matches. */
export const muteRequestSchema = muteFields.refine(({ rule, problem }) => rule ?? problem, {
  path: ['rule'],
  message: 'expected a rule or a problem',
});

export const muteSchema = muteFields.extend({
  id: z.string(),
  from: z.enum(['dashboard', 'config']),
  createdAt: timeSchema,
  createdBy: z.string().nullable(),
});

export const muteListSchema = z.object({ mutes: z.array(muteSchema) });

export type MuteRequest = z.infer<typeof muteRequestSchema>;
export type Mute = z.infer<typeof muteSchema>;
