import { childPath } from '@/lib/model/field-path';
import type { Json } from '@/lib/model/json';
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { hashText } from './spec-digest';

/** What a status shows of its controller's work, apart from the state that it reports. */
export interface StatusMarks {
  /** Changes when the work advances, and not when it is merely tried again. */
  progress: number;
  /** Whether it counts its progress, so that a fresh write most likely means an advance. */
  countsProgress: boolean;
  /** The latest time at which it says that something happened, heartbeats included. */
  newestTime?: Time;
  /** When the work began, or last moved on: the latest time that is no heartbeat. */
  movedAt?: Time;
  /** The time in a field such as `lastSuccessfulTime`. */
  lastSuccess?: { field: string; at: Time };
  /** Set where it counts many attempts, which with any back-off have taken a long time. */
  hasTriedOften?: boolean;
  lastRun?: { field: string; at: Time };
}

/** A time counts only under a key that tells of the past. One planned time would shift a capture. */
const PAST =
  /^last|^time(stamp)?$|transition|start|creat|finish|complet|since|updat|observ|heartbeat|refresh|sync|[a-z]ed(At|On|Time)/i;
const PLANNED =
  /next|expir|renew|until|deadline|valid|estimat|planned|upcoming|pending|window|(?<!last)schedul/i;
const MOVEMENT = /transition|start|creat|finish|complet|since/i;
const LAST_RUN =
  /^last(Backup|Schedule|Run|Appl|Sync|Refresh|Execut|Deploy|Trigger|Snapshot|Push|Upgrade)/;
const LAST_SUCCESS = /^lastSucce/;
const NOT_PROGRESS =
  /retr|attempt|fail|error|generation|time|duration|elapsed|restart|version|age$|seconds|^(?!ready|updated|complete|succe|done|processed).*count$/i;
const PROGRESS_KEY = /progress|percent|done|transferred|processed|copied/i;
const STATE_KEY = /^(status|state|phase|stage|step|reason)$/i;
const ATTEMPTS = /^(?!max)\w*(attempts?|retry|retries)(Count)?$/i;
const MANY_ATTEMPTS = 10;
const MAX_DEPTH = 6;

/** `45%`, `3/10`, `3 of 10`, `3 pods remaining` or `waiting for 3 pods`. */
export const PROGRESS_FIGURE =
  /\d[\d.]{0,8}\s?%|(?<![\w./:-])\d+\s?(?:\/|of|out of)\s?\d+(?![\w/:-]|\.\d)|\b\d+ (?!retr|attempt|tries|sec|min)\w+ (?:remaining|left)|aiting (?:for|on) \d+ (?!sec|min)[a-z]+s\b/;

function noteTime(marks: StatusMarks, key: string, parent: string, at: Time): void {
  if (!PAST.test(key) || PLANNED.test(key) || PLANNED.test(parent)) return;
  marks.newestTime = Math.max(marks.newestTime ?? at, at);
  if (MOVEMENT.test(key)) marks.movedAt = Math.max(marks.movedAt ?? at, at);
  if (parent === 'status' && LAST_SUCCESS.test(key)) {
    marks.lastSuccess = { field: childPath(parent, key), at };
  }
  if (LAST_RUN.test(key) && at > (marks.lastRun?.at ?? 0)) {
    marks.lastRun = { field: childPath(parent, key), at };
  }
}

function noteLeaf(marks: StatusMarks, key: string, parent: string, value: string | number): void {
  const at = parseTime(value);
  if (at !== undefined) return noteTime(marks, key, parent, at);

  if (typeof value === 'number' && value >= MANY_ATTEMPTS && ATTEMPTS.test(key)) {
    marks.hasTriedOften = true;
  }
  const isFigure =
    typeof value === 'number' ? !NOT_PROGRESS.test(key) : PROGRESS_FIGURE.test(value);
  if (isFigure || STATE_KEY.test(key)) marks.progress = hashText(String(value), marks.progress);
  if (isFigure && PROGRESS_KEY.test(`${parent}.${key}`)) marks.countsProgress = true;
}

function walk(
  marks: StatusMarks,
  value: Json | undefined,
  key: string,
  parent: string,
  depth: number,
): void {
  if (typeof value === 'string' || typeof value === 'number') {
    return noteLeaf(marks, key, parent, value);
  }
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return;
  if (Array.isArray(value)) {
    for (const item of value) walk(marks, item, key, parent, depth + 1);
    return;
  }
  const path = parent === '' ? key : `${parent}.${key}`;
  for (const child in value) walk(marks, value[child], child, path, depth + 1);
}

export function readStatusMarks(status: Json | undefined): StatusMarks {
  const marks: StatusMarks = {
    progress: 0,
    countsProgress: false,
    newestTime: undefined,
    movedAt: undefined,
  };
  walk(marks, status, 'status', '', 0);
  return marks;
}
