import * as z from 'zod';
import { timeSchema } from './resource';

export const anonymousLinkTypeSchema = z
  .enum(['preview', 'outsider'])
  .describe('`preview` shows a headline and a picture. `outsider` shows the snapshot.');

export const anonymousLinkRequestSchema = z.strictObject({
  type: anonymousLinkTypeSchema,
  expires: timeSchema.optional().describe('Default: as late as the config file allows.'),
});

const anonymousLinkSchema = z.object({
  id: z.string(),
  type: anonymousLinkTypeSchema,
  createdBy: z.string(),
  expires: timeSchema,
});

export const newAnonymousLinkSchema = anonymousLinkSchema.extend({
  url: z.string().describe('Given only this once.'),
});

export const anonymousLinkListSchema = z.object({ links: z.array(anonymousLinkSchema) });

export type AnonymousLinkRequest = z.infer<typeof anonymousLinkRequestSchema>;
export type AnonymousLink = z.infer<typeof anonymousLinkSchema>;
export type NewAnonymousLink = z.infer<typeof newAnonymousLinkSchema>;
