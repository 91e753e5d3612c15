import * as z from 'zod';
import {
  BASES,
  EVIDENCE_SOURCES,
  PRESENCES,
  RELATIONS,
  REPORTED_STATES,
  RULE_IDS,
  SEVERITIES,
} from '@/lib/model/verdict';
import { objectKey, prose, right, time } from './fields';
import { harmlessCommand } from './harmless-command';

const command = z.string().overwrite(harmlessCommand);

const grounds = z.object({ basis: z.enum(BASES), on: prose });

const evidence = z.object({
  source: z.enum(EVIDENCE_SOURCES),
  at: time,
  text: prose,
  origin: z.string().optional(),
  count: z.number().optional(),
  needs: right.optional(),
});

const finding = z.object({
  rule: z.enum(RULE_IDS),
  target: z.string(),
  severity: z.enum(SEVERITIES),
  summary: prose,
  since: time,
  evidence: z.array(evidence),
  command,
  causedBy: z.enum(RULE_IDS).optional(),
  cause: z.object({ key: z.string(), title: prose }).optional(),
  grounds: grounds.optional(),
});

export const findingRecord = z.object({
  finding,
  openedAt: time,
  closed: z.object({ at: time, resolution: z.enum(['fixed', 'unobserved']) }).optional(),
});

const claim = z.object({
  field: z.string().optional(),
  text: prose,
  reason: prose.optional(),
  message: prose.optional(),
  since: time.optional(),
  grounds: grounds.optional(),
});

const link = z.object({
  relation: z.enum(RELATIONS),
  field: z.string(),
  target: objectKey,
  presence: z.enum(PRESENCES),
  optional: z.boolean(),
  resourceId: z.string().optional(),
  missingKeys: z.array(z.string()).optional(),
});

const pending = finding
  .pick({ rule: true, target: true, summary: true, since: true })
  .extend({ dueAt: time });

const owned = z.object({ key: objectKey, reported: z.enum(REPORTED_STATES), says: prose });

export const verdict = z.object({
  reported: z.enum(REPORTED_STATES),
  claim,
  unchecked: z.array(z.object({ what: prose, why: prose, command: command.optional() })),
  links: z.array(link),
  pending: z.array(pending).optional(),
  owned: z.array(owned).optional(),
  isConfiguration: z.boolean().optional(),
});
