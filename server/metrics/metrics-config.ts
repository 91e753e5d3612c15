import * as z from 'zod';
import { secretSourceSchema } from '@/server/config/secret-source';

export const metricsSchema = z.strictObject({ token: secretSourceSchema.optional() });

export type MetricsConfig = z.infer<typeof metricsSchema>;
