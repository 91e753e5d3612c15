import * as z from 'zod';
import { parseFieldPath } from '@/lib/model/field-path';
import { parseDuration } from '@/lib/model/time';
import { RULE_IDS, SEVERITIES } from '@/lib/model/verdict';
import { faultIn } from './cel';

const fieldPath = z
  .string()
  .refine(parseFieldPath, 'expected a field path such as spec.secrets[].name');

export const durationSchema = z
  .string()
  .refine((text) => parseDuration(text) !== undefined, 'expected a duration such as 90s or 1h30m');

const expression = z.string().superRefine((text, context) => {
  const fault = faultIn(text);
  if (fault) context.addIssue({ code: 'custom', message: `invalid CEL expression: ${fault}` });
});

const words = z.array(z.string().min(1));
const labels = z.record(z.string(), z.string());

const statusSchema = z.strictObject({
  none: z.boolean().optional().describe('The kind never has a status.'),
  optional: z.boolean().optional().describe('The kind owes no status. One that it has is read.'),
  run: z.boolean().optional().describe('Whether it runs once, so that ready or failed is final.'),
  sumsUpOthers: z
    .boolean()
    .optional()
    .describe('Its status only repeats those of other resources.'),
  conditions: z
    .strictObject({
      ready: words.optional().describe('Types that must all be True for it to be ready.'),
      failure: words.optional().describe('Types that mean failure unless they are False.'),
      failsWhenTrue: words.optional().describe('Types that mean failure while they are True.'),
      failsWhenFalse: words.optional().describe('Types that mean failure while they are False.'),
      advisory: words.optional().describe('Types that decide nothing.'),
    })
    .optional(),
  state: z
    .strictObject({
      field: fieldPath,
      ready: words.optional(),
      progressing: words.optional(),
      waiting: words.optional().describe('Progressing by design, and so never stuck.'),
      failed: words.optional(),
      suspended: words.optional(),
      deleting: words.optional(),
      partial: z.boolean().optional().describe('Read any other value as usual, not as unknown.'),
    })
    .optional()
    .describe('A field whose value is the state, and the values that mean each state.'),
  healthCheckExprs: z
    .strictObject({
      current: expression,
      inProgress: expression.optional(),
      failed: expression.optional(),
    })
    .optional()
    .describe("CEL expressions that give the state, as in Flux's healthCheckExprs."),
  readyCounts: z
    .array(fieldPath)
    .optional()
    .describe('Fields that add up to its ready members, or one that holds a fraction such as 2/3.'),
  observedGeneration: fieldPath.optional(),
  suspend: z
    .array(z.union([fieldPath, z.strictObject({ field: fieldPath, value: z.string().optional() })]))
    .optional()
    .describe('Fields that suspend it when true, or when they have the given value or any value.'),
});

const referenceSchema = z.strictObject({
  field: fieldPath.describe('The field that holds the name.'),
  group: z.string().default(''),
  kind: z.string().min(1),
  namespaceField: fieldPath.optional().describe("Default: the resource's own namespace."),
  role: z.enum(['input', 'output']).default('input'),
  keys: words.optional().describe('Keys that the Secret or ConfigMap must have.'),
  optional: z.boolean().optional(),
  default: z.string().optional().describe("The name if unset. {name} is the resource's own."),
  unless: fieldPath.optional().describe('A field that switches the reference off when true.'),
});

export const ruleSettingsSchema = z.partialRecord(
  z.enum(RULE_IDS),
  z.strictObject({
    enabled: z.boolean().optional(),
    severity: z.enum(SEVERITIES).optional(),
    grace: durationSchema.optional(),
  }),
);

const kindProfileSchema = z.strictObject({
  status: statusSchema.optional(),
  checks: z
    .array(
      z.strictObject({
        rule: expression.describe('A CEL expression that must be true while it reports ready.'),
        message: z.string().min(1).describe('Completes "Reports ready, but also …".'),
      }),
    )
    .optional(),
  references: z
    .strictObject({
      fields: z.array(referenceSchema).optional(),
      ignore: z.array(fieldPath).optional().describe('Fields under which nothing is a reference.'),
    })
    .optional(),
  controller: z
    .strictObject({
      namespace: z.string().optional(),
      name: z.string().optional().describe("The Deployment's or StatefulSet's name."),
      labels: labels.optional().describe("Labels of the controller's pods."),
      container: z.string().optional(),
    })
    .optional(),
  phrases: z
    .strictObject({
      success: words.optional().describe('Announce that the resource is ready.'),
      suspended: words.optional().describe('Say that the resource is being left alone.'),
      ignore: words.optional().describe('Look like errors or successes, and are neither.'),
    })
    .optional()
    .describe("Text in a log line, or in an event's reason or message. Case is ignored."),
  pool: z
    .strictObject({
      size: fieldPath,
      ready: fieldPath,
      members: z.strictObject({ group: z.string().default(''), kind: z.string().min(1) }),
    })
    .optional()
    .describe('The resource promises a number of ready members, which it owns.'),
  schedule: z
    .strictObject({
      cron: fieldPath.describe('The field that holds the cron expression.'),
      timeZone: fieldPath.optional().describe('The field that holds its time zone.'),
      lastRun: fieldPath.describe('The field that holds the time of the last run.'),
    })
    .optional()
    .describe('The resource promises to run on a schedule.'),
  expiry: fieldPath.optional().describe('The field that holds the time at which it expires.'),
  heartbeat: z
    .strictObject({
      field: fieldPath.describe('The field that holds the time of the last heartbeat.'),
      period: z
        .union([durationSchema, fieldPath])
        .describe('A duration such as 5m, or the field that holds one.'),
    })
    .optional()
    .describe('The controller promises to refresh a time this often.'),
  identity: fieldPath.optional().describe('The field that identifies what it manages outside.'),
  helmRelease: z
    .strictObject({
      name: z.array(fieldPath).optional().describe("Default: the resource's own name."),
      namespace: z.array(fieldPath).optional().describe("Default: the resource's own namespace."),
      labelled: z
        .boolean()
        .optional()
        .describe(
          'What it installs names the resource in the labels GROUP/name and GROUP/namespace.',
        ),
    })
    .optional()
    .describe('The resource installs a Helm release. Of each list, the first set field counts.'),
  rules: ruleSettingsSchema.optional(),
});

const matchSchema = z.strictObject({
  group: z.string().describe('Empty for the core group. *.example.com matches every subdomain.'),
  kinds: words.optional().describe('Default: every kind of the group.'),
  labels: labels.optional().describe('A built-in object that has them is judged as a resource.'),
  fields: z
    .record(fieldPath, z.array(z.string()))
    .optional()
    .describe("Fields, and the values of which each must have one. '' stands for unset."),
});

const entrySchema = kindProfileSchema
  .extend({ match: matchSchema })
  // A label tells only the group of the resource that it names.
  .refine(
    ({ match, helmRelease }) =>
      !helmRelease?.labelled || !(match.kinds ?? match.labels ?? match.fields),
    { path: ['helmRelease', 'labelled'], message: 'expected an entry that matches a whole group' },
  );

export const profileSchema = z.strictObject({
  version: z.literal(1),
  name: z.string().min(1),
  operator: z.string().optional().describe('The name by which people know the operator.'),
  source: z.string().optional().describe('What the facts were read from, and at which version.'),
  kinds: z.array(entrySchema).min(1),
});

export type Profile = z.infer<typeof profileSchema>;
export type RuleSettings = z.infer<typeof ruleSettingsSchema>;

/** What every matching entry says about one object, merged. Empty where none matches. */
export type KindProfile = z.infer<typeof kindProfileSchema>;
