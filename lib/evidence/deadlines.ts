import { Cron } from 'croner';
import { latest } from '@/lib/model/extremes';
import { valueAt } from '@/lib/model/field-path';
import { asNumber, asObject, asText } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { parseDuration, parseTime, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { KindProfile } from '@/lib/profiles/schema';
import type { StatusMarks } from './status-marks';
import { readWrites } from './writes';

/** A time that the object itself promises: by then something will have happened. */
export interface Deadline {
  type: 'expiry' | 'run' | 'heartbeat' | 'timeout';
  /** The field that makes the promise. */
  field: string;
  at: Time;
  /** How often the thing recurs, if it does. */
  period?: number;
  /** When it last happened. */
  lastAt?: Time;
}

const EXPIRY = /^(notAfter|expir(y|es|ation)(At|Time|Date|Timestamp)?|validUntil)$/;
const NEXT_RUN = /^next(Schedule|Run|Backup|Rotation|Refresh|Sync|Execution|Snapshot)/;
const SCHEDULE = /^(schedule|cron|cronSchedule|cronExpression)$/;
const TIME_ZONE = /^time[zZ]one$/;
const HEARTBEAT = /^last(Heartbeat|Observed|Seen|Contact|Ping)(At|Time|Timestamp)?$/;
const HEARTBEAT_PERIOD = /^heartbeat(Frequency|Interval|Period)(Seconds)?$/;
const TIMEOUT = /^(activeDeadlineSeconds|timeout)$/;
const START = /^start(Time|edAt|Timestamp)$/;

interface Field {
  field: string;
  value: Json | undefined;
}

/** The field that a profile names or, failing that, the one with a conventional name. */
function fieldOf(
  object: KubeObject,
  path: string | undefined,
  pattern: RegExp,
  ...parts: ('spec' | 'status')[]
): Field | undefined {
  if (path) return { field: path, value: valueAt(object, path) };
  for (const part of parts) {
    const fields: JsonObject = asObject(object[part]) ?? {};
    const key = Object.keys(fields).find((name) => pattern.test(name));
    if (key) return { field: `${part}.${key}`, value: fields[key] };
  }
  return undefined;
}

/** A bare number is a number of seconds, as everywhere in Kubernetes. */
function lengthOf(value: Json | undefined): number | undefined {
  const seconds = asNumber(value);
  return (
    (seconds === undefined ? parseDuration(asText(value) ?? '') : seconds * SECOND) || undefined
  );
}

/** The next two runs after a time, for the forms that Go's cron libraries accept. */
function runsAfter(expression: string, timeZone: string | undefined, from: Time): Time[] {
  const [, zone = timeZone ?? 'UTC', pattern = ''] =
    /^(?:(?:CRON_)?TZ=(\S+)\s+)?(.*)$/s.exec(expression.trim()) ?? [];
  const every = pattern.startsWith('@every ') ? parseDuration(pattern.slice(7)) : undefined;
  if (every) return [from + every, from + 2 * every];
  try {
    return new Cron(pattern, { timezone: zone }).nextRuns(2, new Date(from)).map(Number);
  } catch {
    // What is not a cron expression promises nothing.
    return [];
  }
}

function nextRun(
  object: KubeObject,
  { schedule }: KindProfile,
  marks: StatusMarks,
): Deadline | undefined {
  const cron = fieldOf(object, schedule?.cron, SCHEDULE, 'spec');
  const expression = asText(cron?.value);
  const lastAt = schedule ? parseTime(valueAt(object, schedule.lastRun)) : marks.lastRun?.at;
  if (!cron || !expression || lastAt === undefined) {
    const next = fieldOf(object, undefined, NEXT_RUN, 'status');
    const at = parseTime(next?.value);
    const period =
      at !== undefined && lastAt !== undefined && at > lastAt ? at - lastAt : undefined;
    return next && at !== undefined ? { type: 'run', field: next.field, at, period } : undefined;
  }
  // An edit may have changed the schedule, or ended a suspension.
  const edits = readWrites(object).filter(({ spec, status }) => spec && !status);
  const from = latest([lastAt, ...edits.map(({ at }) => at)]) ?? lastAt;
  const timeZone = asText(fieldOf(object, schedule?.timeZone, TIME_ZONE, 'spec')?.value);
  const [at, following] = runsAfter(expression, timeZone, from);
  if (at === undefined || following === undefined) return undefined;
  return { type: 'run', field: cron.field, at, period: following - at, lastAt };
}

function nextHeartbeat(object: KubeObject, { heartbeat }: KindProfile): Deadline | undefined {
  const beat = fieldOf(object, heartbeat?.field, HEARTBEAT, 'status');
  const lastAt = parseTime(beat?.value);
  if (!beat || lastAt === undefined) return undefined;
  const period =
    parseDuration(heartbeat?.period ?? '') ??
    lengthOf(fieldOf(object, heartbeat?.period, HEARTBEAT_PERIOD, 'status', 'spec')?.value);
  if (!period) return undefined;
  return { type: 'heartbeat', field: beat.field, at: lastAt + period, period, lastAt };
}

function expiry(object: KubeObject, profile: KindProfile): Deadline | undefined {
  const found = fieldOf(object, profile.expiry, EXPIRY, 'status');
  const at = parseTime(found?.value);
  return found && at !== undefined ? { type: 'expiry', field: found.field, at } : undefined;
}

function timeout(object: KubeObject): Deadline | undefined {
  const limit = fieldOf(object, undefined, TIMEOUT, 'spec');
  const length = lengthOf(limit?.value);
  const startedAt = limit && parseTime(fieldOf(object, undefined, START, 'status')?.value);
  if (!limit || !length || startedAt === undefined) return undefined;
  return { type: 'timeout', field: limit.field, at: startedAt + length };
}

export function readDeadlines(
  object: KubeObject,
  profile: KindProfile,
  marks: StatusMarks,
): Deadline[] {
  return [
    expiry(object, profile),
    nextRun(object, profile, marks),
    nextHeartbeat(object, profile),
    timeout(object),
  ].filter((deadline) => deadline !== undefined);
}
