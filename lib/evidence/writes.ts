import { parseFieldPath } from '@/lib/model/field-path';
import type { Writer } from '@/lib/model/history';
import { asObject, asText, isObject } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

/** One entry of `managedFields`: when a field manager last changed what it owns. */
export interface Write {
  manager: string;
  at?: Time;
  spec: boolean;
  status: boolean;
  /** It went to the `/status` subresource. */
  isSubresource: boolean;
  /** How many fields of the spec it owns. */
  owned: number;
}

function countFields(fields: Json | undefined): number {
  let count = 0;
  if (isObject(fields)) for (const key in fields) count += 1 + countFields(fields[key]);
  return count;
}

function toWrite(entry: JsonObject): Write {
  const fields = asObject(entry.fieldsV1);
  const isStatusWrite = entry.subresource === 'status';
  return {
    manager: asText(entry.manager) ?? 'unknown',
    at: parseTime(entry.time),
    // People trim `fieldsV1` from what they paste, and a write is then most likely to the spec.
    spec: !isStatusWrite && (fields === undefined || 'f:spec' in fields),
    status: isStatusWrite || (fields !== undefined && 'f:status' in fields),
    isSubresource: isStatusWrite,
    owned: countFields(fields?.['f:spec']),
  };
}

export function readWrites(object: KubeObject): Write[] {
  return (object.metadata.managedFields ?? []).map(toWrite);
}

/** The write of whoever owns a field. */
export function writeOf(object: KubeObject, field: string): Write | undefined {
  const steps = parseFieldPath(field) ?? [];
  const owns = (entry: JsonObject): boolean => {
    let owned = asObject(entry.fieldsV1);
    for (const step of steps) owned = asObject(owned?.[`f:${step}`]);
    return owned !== undefined;
  };
  const entry = object.metadata.managedFields?.find(owns);
  return entry && toWrite(entry);
}

/** The entries that are new, or whose time moved. Times have whole seconds, so gaining fields counts too. */
export function changedWrites(before: Write[], after: Write[]): Write[] {
  const existed = (write: Write): boolean =>
    before.some(
      (old) =>
        old.manager === write.manager &&
        old.at === write.at &&
        old.status === write.status &&
        old.owned >= write.owned,
    );
  return after.filter((write) => !existed(write));
}

/** Several changed entries mean that revisions were missed, so the latest is only a likely writer. */
export function writerAmong(changed: Write[]): Writer {
  const [newest] = changed.toSorted((a, b) => (b.at ?? 0) - (a.at ?? 0));
  if (!newest) return { certainty: 'unknown' };
  const isAlone = changed.every((write) => write.manager === newest.manager);
  return { name: newest.manager, certainty: isAlone ? 'observed' : 'inferred' };
}

/** Names a writer in a sentence, and says so where the name is only inferred. */
export function writerInWords({ name = 'an unknown writer', certainty }: Writer): string {
  return certainty === 'inferred' ? `a writer that was probably ${name}` : name;
}

const PERSONS_TOOL = /^kubectl|ctl$|(^|-)cli$|^mozilla|^oc$|dashboard|console|(^|-)ui$/i;
const CONTROLLER_WORD = /controller|operator|manager|reconciler|agent|scaler|scheduler|daemon/i;

export const isPersonsTool = (manager: string): boolean => PERSONS_TOOL.test(manager);

/** Whether a field manager is a program at work by itself, as opposed to a person's tool. */
export function isController(manager: string, writes: Write[]): boolean {
  if (isPersonsTool(manager)) return false;
  const writesStatus = writes.some((write) => write.manager === manager && write.status);
  return writesStatus || CONTROLLER_WORD.test(manager);
}
