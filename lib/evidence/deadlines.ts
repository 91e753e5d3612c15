import { Cron } from 'croner';
import { compact } from '@/lib/model/compact';
import { latest } from '@/lib/model/extremes';
import { valueAt } from '@/lib/model/field-path';
import { asNumber, asObject, asText, isFalse, isTrue, objectsIn } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { HOUR, MINUTE, parseDuration, parseTime, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { splitWords } from '@/lib/model/words';
import type { KindProfile } from '@/lib/profiles/schema';
import type { StatusMarks } from './status-marks';
import { readWrites } from './writes';

/** A time that the object itself promises: by then something will have happened. */
export interface Deadline {
  type: 'expiry' | 'renewal' | 'run' | 'refresh' | 'heartbeat' | 'timeout';
  /** The field that makes the promise. */
  field: string;
  at: Time;
  /** How often the thing recurs, if it does. */
  period?: number;
  /** When it last happened. */
  lastAt?: Time;
}

/** A schedule, as its spec gives it. */
export interface Timetable {
  field: string;
  expression: string;
  timeZone?: string;
  /** An edit may have changed the schedule, or ended a suspension. */
  editedAt?: Time;
  endsAt?: Time;
}

const EXPIRY =
  /^(cert|certificate|licen[cs]e)?(notAfter|expir(y|es|ation)(At|Time|Date|Timestamp)?|validUntil)$/i;
const RENEWAL = /^(renewalTime|renewAt|nextRenewal(At|Time)?)$/;
/** A renewal is a piece of work that only begins at its time. */
const RENEWAL_TAKES = 30 * MINUTE;
const INTERVAL =
  /^(?:(?:re)?(sync)|(refresh|poll|check|scan|reconcile)(?:ing)?)?(?:Interval|Period)$/i;
/** These move at every pass, whereas the time of the last sync or update may move only at a change. */
const LOOKS = ['refresh', 'poll', 'check', 'scan', 'reconcile', 'run'];
/** A controller that polls often may still be held up for minutes by its queue. */
const SHORTEST_REFRESH = 10 * MINUTE;
const NEXT_RUN = /^next(Schedule|Run|Backup|Rotation|Refresh|Sync|Execution|Snapshot|Trigger)/;
const SCHEDULE = /^(schedule|cron|cronSchedule|cronExpression)$/;
/** The schedule of one of these says when work may be done, if there is any. */
const WINDOW = /update|upgrade|maintenance|window/i;
const SCHEDULE_END = /^(end(Time|At|Date)|until)$/;
const RUN_TIME =
  /^last((Successful|Completed)?(Run|Schedule|Backup|Snapshot|Execut)|(Success(ful)?|Complet(ed|ion))(At|Time|Timestamp)?$)/;
/** These tell when the schedule itself was set up, and not when it last fired. */
const SET_UP_TIME = /\.last(Appl|Deploy|Upgrade)\w*$/;
/** The parts of a status whose expiry is the resource's own. That of `lastBackup` is not. */
const CREDENTIAL = /^(cert|certificate|tls|token|credentials?|licen[cs]e)$/;
const TIME_ZONE = /^time[zZ]one$/;
const HEARTBEAT = /^last(Heartbeat|Observed|Seen|Contact|Ping)(At|Time|Timestamp)?$/;
const HEARTBEAT_PERIOD = /^heartbeat(Frequency|Interval|Period)(Seconds)?$/;
const TIMEOUT = /^(activeDeadlineSeconds|timeout|timeoutSeconds|duration)$/;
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
  ...parts: string[]
): Field | undefined {
  if (path) return { field: path, value: valueAt(object, path) };
  for (const part of parts) {
    const dot = part.indexOf('.');
    const whole = object[dot < 0 ? part : part.slice(0, dot)];
    const fields = asObject(dot < 0 ? whole : asObject(whole)?.[part.slice(dot + 1)]);
    for (const key in fields) {
      if (pattern.test(key)) return { field: `${part}.${key}`, value: fields[key] };
    }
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

interface Schedule {
  cron?: Field;
  timeZone?: Field;
  lastAt?: Time;
}

function latestTimeIn(
  fields: Json | undefined,
  isWanted: (key: string) => boolean,
): Time | undefined {
  const entries = Object.entries(asObject(fields) ?? {});
  return latest(entries.map(([key, value]) => (isWanted(key) ? parseTime(value) : undefined)));
}

const isSwitchedOff = ({ enabled, disabled, suspend, paused }: JsonObject): boolean =>
  isFalse(enabled) || isTrue(disabled ?? suspend ?? paused);

/** The time of the next run stays in the status when the schedule is switched off. */
function hasScheduleSwitchedOff({ spec }: KubeObject): boolean {
  return objectsIn(Object.values(asObject(spec) ?? {})).some(
    (part) => isSwitchedOff(part) && Object.keys(part).some((key) => SCHEDULE.test(key)),
  );
}

/** A schedule in `spec.backup` is kept only by the times in `status.backup` or `status.lastBackup…`. */
function scheduleOfAPart(object: KubeObject): Schedule | undefined {
  for (const [name, value] of Object.entries(asObject(object.spec) ?? {})) {
    const part = asObject(value);
    const cron = part && !WINDOW.test(name) && fieldOf(object, undefined, SCHEDULE, `spec.${name}`);
    if (!cron || isSwitchedOff(part)) continue;
    const lastAt = latest([
      latestTimeIn(asObject(object.status)?.[name], (key) => RUN_TIME.test(key)),
      latestTimeIn(
        object.status,
        (key) => key.startsWith('last') && key.toLowerCase().includes(name.toLowerCase()),
      ),
    ]);
    const timeZone = fieldOf(object, undefined, TIME_ZONE, `spec.${name}`, 'spec');
    if (lastAt !== undefined) return { cron, timeZone, lastAt };
  }
  return undefined;
}

function scheduleOf(object: KubeObject, { schedule }: KindProfile, marks: StatusMarks): Schedule {
  const cron = fieldOf(object, schedule?.cron, SCHEDULE, 'spec');
  const timeZone = fieldOf(object, schedule?.timeZone, TIME_ZONE, 'spec');
  if (schedule) return { cron, timeZone, lastAt: parseTime(valueAt(object, schedule.lastRun)) };
  const { lastRun } = marks;
  const lastAt = latest([
    lastRun && !SET_UP_TIME.test(lastRun.field) ? lastRun.at : undefined,
    latestTimeIn(object.status, (key) => RUN_TIME.test(key)),
  ]);
  return (cron ? undefined : scheduleOfAPart(object)) ?? { cron, timeZone, lastAt };
}

function lastEdit(object: KubeObject): Time | undefined {
  return latest(
    readWrites(object).map(({ spec, status, at }) => (spec && !status ? at : undefined)),
  );
}

function timetableOf(object: KubeObject, { cron, timeZone }: Schedule): Timetable | undefined {
  const expression = asText(cron?.value);
  if (!cron || !expression) return undefined;
  return {
    field: cron.field,
    expression,
    timeZone: asText(timeZone?.value),
    editedAt: lastEdit(object),
    endsAt: parseTime(fieldOf(object, undefined, SCHEDULE_END, 'spec')?.value),
  };
}

export function runAfter(timetable: Timetable, lastAt: Time): Deadline | undefined {
  const { field, expression, timeZone, editedAt = 0, endsAt = Infinity } = timetable;
  const [at, following] = runsAfter(expression, timeZone, Math.max(lastAt, editedAt));
  if (at === undefined || following === undefined || at >= endsAt) return undefined;
  return { type: 'run', field, at, period: following - at, lastAt };
}

function statedRun(object: KubeObject, lastAt: Time | undefined): Deadline | undefined {
  const next = fieldOf(object, undefined, NEXT_RUN, 'status', 'status.trigger', 'status.schedule');
  const at = parseTime(next?.value);
  if (!next || at === undefined || hasScheduleSwitchedOff(object)) return undefined;
  const period = lastAt !== undefined && at > lastAt ? at - lastAt : undefined;
  return { type: 'run', field: next.field, at, period };
}

/** A time that is no later than this may have been written for that change, and not periodically. */
function lastChange(object: KubeObject): Time | undefined {
  const conditions = objectsIn(asObject(object.status)?.conditions);
  return latest([
    parseTime(object.metadata.creationTimestamp),
    lastEdit(object),
    ...conditions.map(({ lastTransitionTime }) => parseTime(lastTransitionTime)),
  ]);
}

/** `spec.refreshInterval` with `status.refreshTime`, or `spec.interval` with `status.lastPollTime`. */
function nextRefresh(object: KubeObject, { field, value }: Field): Deadline | undefined {
  const [, sync, other] = INTERVAL.exec(field.slice('spec.'.length)) ?? [];
  const verb = sync ?? other;
  // A run of something else, such as a pipeline, may start only when a poll finds a change.
  const ownRun = `${splitWords(object.kind).at(-1)}run`;
  const timeKey = new RegExp(
    `^(last)?(re)?(${verb ?? [...LOOKS, ownRun].join('|')})(n?e?d)?(At|Time|Timestamp)?$`,
    'i',
  );
  const lastAt = latestTimeIn(object.status, (key) => timeKey.test(key));
  const length = typeof value === 'string' ? parseDuration(value) : undefined;
  if (!length || lastAt === undefined) return undefined;
  // A policy beside the interval may switch it off, and one that never recurred may be meant not to.
  const policy = asText(asObject(object.spec)?.[`${verb}Policy`]) ?? 'Periodic';
  const hasRecurred = lastAt > (lastChange(object) ?? lastAt) + length;
  if (policy !== 'Periodic' || !hasRecurred) return undefined;
  const period = Math.max(length, SHORTEST_REFRESH);
  return { type: 'refresh', field, at: lastAt + length, period, lastAt };
}

/** A heartbeat that went on long after the last change is periodic, even if nothing gives the period. */
function assumedPeriod(object: KubeObject, field: string, lastAt: Time): number | undefined {
  const isUnedited = (object.metadata.generation ?? 1) === 1;
  const hasRecurred = isUnedited && lastAt > (lastChange(object) ?? lastAt) + HOUR;
  return hasRecurred && field.startsWith('status.lastHeartbeat') ? HOUR : undefined;
}

function nextHeartbeat(object: KubeObject, { heartbeat }: KindProfile): Deadline | undefined {
  const beat = fieldOf(object, heartbeat?.field, HEARTBEAT, 'status');
  const lastAt = parseTime(beat?.value);
  if (!beat || lastAt === undefined) return undefined;
  const period =
    parseDuration(heartbeat?.period ?? '') ??
    lengthOf(fieldOf(object, heartbeat?.period, HEARTBEAT_PERIOD, 'status', 'spec')?.value) ??
    assumedPeriod(object, beat.field, lastAt);
  if (!period) return undefined;
  return { type: 'heartbeat', field: beat.field, at: lastAt + period, period, lastAt };
}

/** Seconds since 1970, from 2001 to 2096. A smaller number is a lifetime. */
function fromEpoch(value: Json | undefined): Time | undefined {
  return typeof value === 'number' && value > 1e9 && value < 4e9 ? value * SECOND : undefined;
}

function expiry(object: KubeObject, profile: KindProfile): Deadline | undefined {
  const parts = Object.keys(asObject(object.status) ?? {}).filter((key) => CREDENTIAL.test(key));
  const places = ['status', ...parts.map((key) => `status.${key}`)];
  const found = fieldOf(object, profile.expiry, EXPIRY, ...places);
  const at = parseTime(found?.value) ?? fromEpoch(found?.value);
  return found && at !== undefined ? { type: 'expiry', field: found.field, at } : undefined;
}

function renewal(object: KubeObject): Deadline | undefined {
  const found = fieldOf(object, undefined, RENEWAL, 'status');
  const at = parseTime(found?.value);
  if (!found || at === undefined) return undefined;
  return { type: 'renewal', field: found.field, at, period: RENEWAL_TAKES };
}

function timeout(object: KubeObject): Deadline | undefined {
  const limit = fieldOf(object, undefined, TIMEOUT, 'spec');
  const length = lengthOf(limit?.value);
  const startedAt = limit && parseTime(fieldOf(object, undefined, START, 'status')?.value);
  if (!limit || !length || startedAt === undefined) return undefined;
  return { type: 'timeout', field: limit.field, at: startedAt + length };
}

export interface Timing {
  deadlines: readonly Deadline[];
  /** Set where it has a schedule, and its status does not record the runs. */
  timetable?: Timetable;
  /** How often its spec asks for it to be reconciled. */
  interval?: number;
}

export function readTiming(object: KubeObject, profile: KindProfile, marks: StatusMarks): Timing {
  const schedule = scheduleOf(object, profile, marks);
  const { lastAt } = schedule;
  const timetable = timetableOf(object, schedule);
  const isRecorded = timetable && lastAt !== undefined;
  const run = isRecorded ? runAfter(timetable, lastAt) : statedRun(object, lastAt);
  const interval = fieldOf(object, undefined, INTERVAL, 'spec');
  const expires = expiry(object, profile);
  const deadlines = [
    expires,
    expires && renewal(object),
    run,
    interval && nextRefresh(object, interval),
    nextHeartbeat(object, profile),
    timeout(object),
  ].filter((deadline) => deadline !== undefined);
  return {
    deadlines: compact(deadlines),
    timetable: isRecorded || run ? undefined : timetable,
    interval: lengthOf(interval?.value),
  };
}
