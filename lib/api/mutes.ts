import * as z from 'zod';
import { RULE_IDS } from '@/lib/model/verdict';
import { timeSchema } from './resource';

/** Mutes one rule wherever every given field matches. */
export const muteRequestSchema = z.strictObject({
  rule: z.enum(RULE_IDS),
  cluster: z.string().optional(),
  group: z.string().optional(),
  kind: z.string().optional(),
  namespace: z.string().optional(),
  name: z.string().optional(),
  reason: z.string().trim().min(1).max(500),
  expires: timeSchema.optional(),
});

export const muteSchema = muteRequestSchema.extend({
  id: z.string(),
  from: z.enum(['dashboard', 'config']),
  createdAt: timeSchema,
  createdBy: z.string().nullable(),
});

export const muteListSchema = z.object({ mutes: z.array(muteSchema) });

export type MuteRequest = z.infer<typeof muteRequestSchema>;
export type Mute = z.infer<typeof muteSchema>;
