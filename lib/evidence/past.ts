import { latest } from '@/lib/model/extremes';
import type { Writer } from '@/lib/model/history';
import type { ObjectKey } from '@/lib/model/kube';
import { HOUR, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { ReportedState } from '@/lib/model/verdict';
import { recordEdit } from './edits';
import type { EditHistory } from './edits';
import { specWrittenAt, statusWrittenAt } from './facts';
import type { Facts } from './facts';
import type { FieldChange } from './spec-digest';
import { isController } from './writes';

/** A stretch between two ready states. */
export interface Lapse {
  from: Time;
  /** Absent while it lasts. */
  to?: Time;
  failed: boolean;
  claim: string;
  reason?: string;
  /** It only waited for something else that it depends on. */
  isWait?: boolean;
}

export interface Resumption {
  field: string;
  suspendedAt?: Time;
  suspendedBy?: string;
  at: Time;
  by: Writer;
  byController: boolean;
  timed: boolean;
  /** The switch was given a value that it did not have before, so someone changed it at its source. */
  isNewValue?: boolean;
}

/** What the rules remember of an object's earlier revisions. It is bounded, and is plain JSON. */
export interface Past extends EditHistory {
  /** When the reported state began, if that can be told. */
  stateSince?: Time;
  /** Set where `stateSince` is only a time by which the state had begun. */
  sinceIsBound?: boolean;
  advancedAt?: Time;
  /** Set where a capture does not say when it last advanced, only that it was after this time. */
  advancedAfter?: Time;
  progressSeen?: number[];
  editedAt?: Time;
  /** The generation of the last edit seen. Without a status subresource, status writes add more. */
  editedGeneration?: number;
  /** When the status fell behind the spec. Later edits do not move it. */
  behindSince?: Time;
  /** When its status was removed, or was left with no state after it had been ready. */
  statusLostAt?: Time;
  contradictedSince?: Time;
  suspendedAt?: Time;
  resumption?: Resumption;
  lapses?: Lapse[];
  /** The current stretch in which it has been rewritten without pause, and has not advanced. */
  rewrites?: { from: Time; to: Time; count: number };
  /** An object that it owned and that was deleted, with no answer from its controller since. */
  lostOutput?: { key: ObjectKey; at: Time };
}

export interface Step {
  before: Facts;
  after: Facts;
  at: Time;
  /** Who changed the spec, or else the object. */
  writer: Writer;
  changes: FieldChange[];
}

export const KEPT_LAPSES = 12;
const KEPT_PROGRESS = 6;

/** Heartbeats come every ten seconds or less often, so a pause this long ends a stretch of rewrites. */
export const REWRITE_PAUSE = 8 * SECOND;

function boundOnState(facts: Facts): Time | undefined {
  const { status, marks, writes, generation = 1, createdAt } = facts;
  const isInMetadata = status.claim.field?.startsWith('metadata') ?? false;
  const writtenAt = isInMetadata ? latest(writes.map((write) => write.at)) : statusWrittenAt(facts);
  // A status that is rewritten on every pass is always fresh, so its write tells nothing of the state.
  const isStillBeingMade = facts.isInFirstPhase && generation <= 1 && !marks.countsProgress;
  if (isStillBeingMade && marks.newestTime !== marks.movedAt) return marks.movedAt ?? createdAt;
  // An object that was edited may have been in any state since its creation.
  return writtenAt ?? marks.movedAt ?? (generation <= 1 ? createdAt : undefined);
}

/** `seenAt` is given for a live object: whatever state it is in had begun by then. */
export function firstPast(facts: Facts, seenAt: Time | undefined): Past {
  const { since } = facts.status.claim;
  if (since !== undefined) return { stateSince: since };
  return { stateSince: boundOnState(facts) ?? seenAt, sinceIsBound: true };
}

function stateSinceAfter({ before, after, at }: Step): Time {
  const { since } = after.status.claim;
  // A condition keeps its transition time when only its reason changes.
  return since !== undefined && since !== before.status.claim.since ? Math.min(since, at) : at;
}

const isUnwell = (state: ReportedState): boolean => state === 'failed' || state === 'progressing';

function lapsesAfter(lapses: Lapse[], { before, after, at }: Step): Lapse[] {
  const { state, claim } = after.status;
  const failed = state === 'failed';
  if (before.status.state === 'ready' && !before.status.finished && isUnwell(state)) {
    const recent = lapses.filter((lapse) => lapse.from > at - 2 * HOUR).slice(1 - KEPT_LAPSES);
    const isWait = /dependenc/i.test(claim.reason ?? '');
    return [...recent, { from: at, failed, claim: claim.text, reason: claim.reason, isWait }];
  }
  const last = lapses.at(-1);
  if (!last || last.to !== undefined) return lapses;
  const closed = lapses.slice(0, -1);
  if (state === 'ready') return [...closed, { ...last, to: at }];
  if (failed) return [...closed, { ...last, failed, claim: claim.text, reason: claim.reason }];
  return isUnwell(state) ? lapses : closed;
}

function noteState(past: Past, step: Step): void {
  const { before, after, at } = step;
  if (before.status.hasStatus !== after.status.hasStatus) {
    past.statusLostAt = after.status.hasStatus ? undefined : at;
  } else if (after.status.state !== 'unknown' || after.status.hasLanes) {
    past.statusLostAt = undefined;
  } else if (before.status.state === 'ready' && before.status.hasLanes) {
    // To drop `Degraded=False` is only another way to say that nothing is wrong.
    if (!before.status.claim.text.endsWith('=False')) past.statusLostAt = at;
  }
  if (before.status.contradictions.length === 0 && after.status.contradictions.length > 0) {
    past.contradictedSince = at;
  }
  if (before.status.state === after.status.state) return;
  past.stateSince = stateSinceAfter(step);
  past.sinceIsBound = undefined;
  past.lapses = lapsesAfter(past.lapses ?? [], step);
}

/** Only a mark not seen lately is an advance: going round in a circle is not. */
function noteProgress(past: Past, { before, after, at }: Step): void {
  const isUnderWay = after.status.state === 'progressing' || after.status.state === 'deleting';
  if (!isUnderWay || before.status.state !== after.status.state) {
    past.advancedAt = past.advancedAfter = past.progressSeen = undefined;
    return;
  }
  const seen = past.progressSeen ?? [before.marks.progress];
  const isNew = !seen.includes(after.marks.progress);
  // A revision that has a time also dates an earlier advance that had none.
  if (isNew || at > (past.advancedAfter ?? Infinity)) {
    past.advancedAt = at;
    past.advancedAfter = undefined;
  }
  past.progressSeen = isNew ? [...seen.slice(1 - KEPT_PROGRESS), after.marks.progress] : seen;
}

function noteEdit(past: Past, step: Step): void {
  const { before, after, at, writer, changes } = step;
  const observed = after.status.observedGeneration?.value;
  if (observed !== before.status.observedGeneration?.value) past.behindSince = undefined;
  if (changes.length === 0) return;

  const wasBehind =
    (before.status.observedGeneration?.value ?? Infinity) < (before.generation ?? 0);
  const behindBefore = wasBehind && past.editedAt === undefined ? specWrittenAt(before) : undefined;
  past.behindSince ??= behindBefore ?? at;
  past.editedAt = at;
  past.editedGeneration = after.generation;
  // A state that follows an edit is not flapping.
  past.lapses = undefined;
  const byController = writer.name !== undefined && isController(writer.name, after.writes);
  if (writer.name !== undefined && !byController) past.resumption = undefined;
  recordEdit(past, { at, writer, byController, changes });
}

/** A tool that only corrects drift puts back what was there before the suspension. */
function isNewValue({ edits = [] }: Past, field: string, changes: FieldChange[]): boolean {
  const made = edits.find((edit) => edit.field === field);
  const undone = changes.find(({ id }) => id === made?.id);
  return undone?.after !== undefined && undone.after !== made?.before;
}

function noteSuspension(past: Past, { before, after, at, writer, changes }: Step): void {
  if (after.suspension && !before.suspension) {
    past.suspendedAt = at;
    past.resumption = undefined;
  } else if (before.suspension && !after.suspension) {
    const { field, write, timed } = before.suspension;
    past.resumption = {
      field,
      suspendedAt: past.suspendedAt ?? write?.at,
      suspendedBy: write?.manager,
      at,
      by: writer,
      byController: writer.name !== undefined && isController(writer.name, after.writes),
      timed,
      isNewValue: isNewValue(past, field, changes),
    };
    past.suspendedAt = undefined;
  }
}

function noteRewrite(past: Past, { before, after, at, changes }: Step): void {
  const hasMoved = changes.length > 0 || before.marks.progress !== after.marks.progress;
  const { rewrites } = past;
  past.rewrites =
    rewrites && !hasMoved && at - rewrites.to <= REWRITE_PAUSE
      ? { from: rewrites.from, to: at, count: rewrites.count + 1 }
      : { from: at, to: at, count: 1 };
}

export function nextPast(previous: Past, step: Step): Past {
  const past = { ...previous };
  // An edit or a new status may mean that the output is no longer wanted.
  if (step.changes.length > 0 || statusWrittenAt(step.before) !== statusWrittenAt(step.after)) {
    past.lostOutput = undefined;
  }
  noteRewrite(past, step);
  noteState(past, step);
  noteProgress(past, step);
  noteSuspension(past, step);
  noteEdit(past, step);
  return past;
}
