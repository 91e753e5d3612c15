// An export comes from anyone, and from releases that knew fewer credentials. So its fields are
// checked and redacted again as they are read.
import * as z from 'zod';
import { LIMITS } from '@/lib/capture/limits';
import { toKubeObject } from '@/lib/model/kube';
import { redactObject } from '@/lib/redaction/redact-object';
import { redactText } from '@/lib/redaction/redact-text';

/** The most that a `Date` holds. */
const LAST_TIME = 8.64e15;

export const time = z.number().min(0).max(LAST_TIME);
export const count = z.int32().min(0);
export const prose = z.string().overwrite(redactText);

export const groupKind = z.object({ group: z.string(), kind: z.string() });
export const objectKey = groupKind.extend({ namespace: z.string(), name: z.string() });
/** With no `source`: the key of another cluster means nothing where the file is opened. */
export const right = groupKind.extend({ namespace: z.string() });

function nestsWithin(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return levels > 0 && Object.values(value).every((child) => nestsWithin(child, levels - 1));
}

export const body = z.unknown().transform((value, context) => {
  // What was stored may nest as deep as the limit, with a mask below it.
  const object = nestsWithin(value, 2 * LIMITS.nesting) ? toKubeObject(value) : undefined;
  if (object) return redactObject(object);
  context.addIssue('expected a Kubernetes object');
  return z.NEVER;
});
