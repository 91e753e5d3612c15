// The export file: one JSON record on each line. Every later release must read what this one
// writes, so a field may be added but never changed. docs/export.md describes it.
import * as z from 'zod';
import { ACTIVITY_LEVELS, CERTAINTIES, HAPPENINGS, LANE_KINDS, TONES } from '@/lib/model/history';
import { COVERAGE_STATES, LOG_STATES } from '@/lib/model/observation';
import { REPORTED_STATES } from '@/lib/model/verdict';
import { body, count, groupKind, objectKey, prose, right, time } from './fields';
import { findingRecord, verdict } from './verdict-format';

export const EXPORT_FORMAT = 'crosscheck-export';
export const EXPORT_VERSION = 1;

export const headerSchema = z.object({
  format: z.literal(EXPORT_FORMAT),
  version: z.int().min(1),
});

const kind = groupKind.extend({
  plural: z.string(),
  selected: z.boolean(),
  custom: z.boolean(),
  state: z.enum([...COVERAGE_STATES, 'unwatched']),
  why: prose.optional(),
  controllerId: z.string().optional(),
  controllerWhy: prose.optional(),
  printerColumns: z
    .array(z.object({ name: prose, type: z.string(), path: z.string() }))
    .max(10)
    .optional(),
});

const gap = z.object({ kind: groupKind.optional(), from: time, to: time.nullable(), why: prose });

/** The records that follow, up to the next source, are its own. */
const source = z.object({
  type: z.literal('source'),
  key: z.string(),
  cluster: z.string().min(1),
  at: time,
  warnings: z.array(prose),
  kinds: z.array(kind),
  gaps: z.array(gap),
});

const activity = z.object({
  key: z.string(),
  source: z.enum(['event', 'log']),
  fingerprint: z.string(),
  level: z.enum(ACTIVITY_LEVELS),
  reason: prose.optional(),
  text: prose,
  origin: z.string(),
  firstAt: time,
  lastAt: time,
  count: z.number().min(0),
  needs: right.optional(),
});

const pod = z.object({
  name: z.string(),
  ready: z.boolean(),
  restarts: z.number(),
  image: z.string().optional(),
  startedAt: time.optional(),
});

const log = z.object({
  origin: z.string(),
  state: z.enum(LOG_STATES),
  why: prose.optional(),
  dropped: z.number(),
});

const controller = z.object({
  type: z.literal('controller'),
  id: z.string(),
  namespace: z.string(),
  name: z.string(),
  workload: z.string(),
  health: z.enum(['running', 'down', 'unknown']),
  why: prose.optional(),
  pods: z.array(pod),
  logs: z.array(log),
  happenings: z.array(
    z.object({
      key: z.string().optional(),
      type: z.enum(HAPPENINGS),
      at: time,
      text: prose,
    }),
  ),
  errors: z.array(activity),
});

const span = z
  .object({
    serial: count,
    kind: z.enum(LANE_KINDS),
    type: z.string(),
    status: prose,
    tone: z.enum(TONES),
    reason: prose.optional(),
    message: prose.optional(),
    earlierMessages: z.array(z.object({ until: time, message: prose.nullable() })).optional(),
    from: time,
    to: time.nullable(),
    generation: z.number().optional(),
    writer: z.string().optional(),
  })
  .refine(
    ({ kind, status }) => kind !== 'reported' || REPORTED_STATES.some((state) => state === status),
    'expected a reported state',
  );

const resource = z.object({
  type: z.literal('resource'),
  id: z.string(),
  key: objectKey,
  uid: z.string().optional(),
  createdAt: time.optional(),
  observedFrom: time,
  trimmedBefore: time.optional(),
  changedAt: time,
  goneAt: time.optional(),
  isUnwatched: z.boolean().optional(),
  verdict,
  findings: z.array(findingRecord),
  spans: z.array(span),
  activity: z.array(activity),
});

/** They follow their resource, newest first, so that a file cut short loses only the oldest. */
const revision = z.object({
  type: z.literal('revision'),
  resource: z.string(),
  number: count,
  at: time,
  writer: z.object({ name: z.string().optional(), certainty: z.enum(CERTAINTIES) }),
  fields: z.array(z.string()),
  merged: z.object({ changes: count, until: time }).optional(),
  body,
});

const end = z.object({
  type: z.literal('end'),
  resources: count,
  /** How much evidence, and how many events and log lines, the exporter might not see. */
  restricted: z.number(),
  /** The clusters where the exporter's rights could not be checked. */
  leftOut: z.array(prose).optional(),
});

export const recordSchema = z.discriminatedUnion('type', [
  source,
  controller,
  resource,
  revision,
  end,
]);

export type ExportRecord = z.output<typeof recordSchema>;
export type RecordOf<Type extends ExportRecord['type']> = Extract<ExportRecord, { type: Type }>;
