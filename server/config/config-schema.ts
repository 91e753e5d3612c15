import * as z from 'zod';
import { muteRequestSchema } from '@/lib/api/mutes';
import { linkTemplateSchema } from '@/lib/api/overview';
import { unknownPlaceholder } from '@/lib/dashboard/outside-links';
import { parseDuration } from '@/lib/model/time';
import { ruleSettingsSchema } from '@/lib/profiles/schema';
import { parseBytes } from '@/lib/text/bytes';
import { alertsSchema } from './alerts-config';
import { authSchema } from './auth-config';
import { secretSourceSchema } from './secret-source';

const word = z.string().min(1);
const words = z.array(word);

const size = word.refine(parseBytes, 'expected a size such as 500MB or 1GiB').optional();

const retentionSchema = z.strictObject({
  maxAge: word.refine(parseDuration, 'expected a duration such as 12h or 14d').optional(),
  maxSize: size,
});

const metricsSchema = z.strictObject({ token: secretSourceSchema.optional() });

const linkSchema = linkTemplateSchema.superRefine(({ url }, context) => {
  const unknown = unknownPlaceholder(url);
  const message = `${unknown} is not a placeholder that Crosscheck knows`;
  if (unknown) context.addIssue({ code: 'custom', path: ['url'], message });
});

export const configFileSchema = z.strictObject({
  version: z.literal(1, 'write `version: 1`, with no quotes'),
  clusters: z.array(z.strictObject({ context: word, name: word.optional() })).optional(),
  namespaces: words.optional(),
  select: words.optional(),
  exclude: words.optional(),
  selector: word.optional(),
  profiles: words.optional(),
  builtinProfiles: z.boolean().optional(),
  rules: ruleSettingsSchema.optional(),
  uploads: z.strictObject({ maxSize: size, quota: size, memory: size }).optional(),
  mutes: z.array(muteRequestSchema).optional(),
  retention: retentionSchema.optional(),
  auth: authSchema.optional(),
  alerts: alertsSchema.optional(),
  metrics: metricsSchema.optional(),
  links: z.array(linkSchema).optional(),
});

export type MetricsConfig = z.infer<typeof metricsSchema>;
export type ConfigFile = z.infer<typeof configFileSchema>;
