import * as z from 'zod';
import { parseLabelSelector } from '@/lib/model/label-selector';
import { parseDuration } from '@/lib/model/time';
import { SEVERITIES } from '@/lib/model/verdict';
import { secretSourceSchema } from './secret-source';

const names = z.array(z.string()).min(1);

const matchSchema = z.strictObject({
  clusters: names.optional(),
  namespaces: names.optional(),
  labels: z.string().refine(parseLabelSelector, 'expected a label selector').optional(),
  severity: z.enum(SEVERITIES).optional(),
});

const receiverSchema = z.strictObject({
  name: z.string().regex(/^[\w.-]{1,63}$/, 'expected up to 63 letters, digits, ".", "_" and "-"'),
  type: z.enum(['slack', 'alertmanager', 'webhook']),
  url: secretSourceSchema,
  token: secretSourceSchema.optional(),
  match: matchSchema.optional(),
  for: z
    .string()
    .refine((text) => parseDuration(text) !== undefined, 'expected a duration such as 0s or 5m')
    .optional(),
  failures: z.boolean().optional(),
  staleSources: z.boolean().optional(),
});

export const alertsSchema = z.strictObject({
  receivers: z
    .array(receiverSchema)
    .refine(
      (receivers) => new Set(receivers.map(({ name }) => name)).size === receivers.length,
      'two receivers have the same name',
    ),
});

export type ReceiverConfig = z.infer<typeof receiverSchema>;
