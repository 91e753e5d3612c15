// Works out in memory what one change makes of a resource's rows. write.ts then stores many at once.
import type { Span } from '@/lib/model/history';
import type { Time } from '@/lib/model/time';
import { SEVERITIES } from '@/lib/model/verdict';
import type { ReportedState, Severity } from '@/lib/model/verdict';
import type { FindingPeriod, ResourceChange } from '@/server/engine/batch';
import type { FindingRow, ResourceRow, TroubleRow } from '../database/tables';
import { fromJson, keyable } from '../database/text';
import { findingRows } from '../findings/write';
import type { FindingRows } from '../findings/write';
import { RevisionChain } from '../history/revision-chain';
import type { ChainHead, StoredRevision } from '../history/revision-chain';
import { ROW_BYTES } from '../history/size';
import type { Writing } from '../sources/locks';
import { decodeRank, goneRank, liveRank } from './rank';
import type { RecentState, StoredVerdict } from './rows';

const RECENT_STATES = 8;
const NO_VERDICT: StoredVerdict = {
  reported: 'unknown',
  claim: { text: 'no status' },
  unchecked: [],
  links: [],
};

/** A change from an engine or, with `restored`, a new resource from an export. */
export interface StoredChange extends ResourceChange {
  revisions: StoredRevision[];
  /** What the store otherwise works out as time passes. */
  restored?: {
    observedFrom: Time;
    changedAt: Time;
    trimmedBefore?: Time;
    findings: FindingPeriod[];
  };
}

/** What the database holds about a resource that is about to change. */
interface Before {
  row?: ResourceRow;
  head?: ChainHead;
  findings: FindingRow[];
  troubles: TroubleRow[];
}

/** A change worked out in memory, ready to be written. */
export interface ResourceDraft {
  /** Zero until a new resource's row is inserted. */
  id: number;
  change: StoredChange;
  before?: ResourceRow;
  row: Omit<ResourceRow, 'id'>;
  verdict: StoredVerdict;
  /** When the reported state began. */
  stateSince: Time;
  chain: RevisionChain;
  findings: FindingRows;
  /** Those that were open. */
  troubles: TroubleRow[];
}

/** The engine forgets a resource that has gone, so it sends it as new, with serials from the start. */
function isSentAsNew({ goneAt, revisions }: StoredChange, before?: ResourceRow): boolean {
  const wasDeleted = before !== undefined && before.deleted_at !== null;
  return wasDeleted && (goneAt === null || revisions.length > 0);
}

function recentStates(stored: string | undefined, spans: Span[], base: number): RecentState[] {
  const states = stored === undefined ? [] : fromJson<RecentState[]>(stored);
  for (const { kind, serial, status, from } of spans) {
    const [lastSerial = -1, lastState] = states.at(-1) ?? [];
    if (kind !== 'reported' || base + serial <= lastSerial || status === lastState) continue;
    states.push([base + serial, status as ReportedState, from]);
  }
  return states.slice(-RECENT_STATES);
}

function verdictAfter({ verdict }: StoredChange, before?: ResourceRow): StoredVerdict {
  if (!verdict) return before ? fromJson<StoredVerdict>(before.verdict) : NO_VERDICT;
  const { findings, ...rest } = verdict;
  return rest;
}

function worstOf({ unmuted }: FindingRows): Severity | undefined {
  return SEVERITIES.find((level) => unmuted.some(({ severity }) => severity === level));
}

function addedBytes(change: StoredChange, chain: RevisionChain, plan: FindingRows): number {
  const endedSpans = change.spans.filter(({ to }) => to !== null);
  const texts = [
    ...chain.rows.map(({ patch }) => patch ?? ''),
    ...change.activity.map(({ text }) => text),
    ...endedSpans.map((span) => JSON.stringify([span.message, span.earlierMessages])),
    ...plan.updated.filter(({ closed_at }) => closed_at !== null).map(({ finding }) => finding),
  ];
  return texts.reduce((sum, text) => sum + ROW_BYTES + Buffer.byteLength(text), 0);
}

export function draftResource(
  tx: Writing,
  change: StoredChange,
  { row: before, head, findings: openFindings, troubles }: Before,
  ids: Pick<ResourceRow, 'place_id' | 'label_set'>,
): ResourceDraft {
  const reborn = isSentAsNew(change, before);
  const storedDeletion = reborn ? null : (before?.deleted_at ?? null);
  const deletedAt = change.goneAt === undefined ? storedDeletion : change.goneAt;
  const wasUnwatched = before !== undefined && decodeRank(before.rank).isUnwatched;
  const isUnwatched = change.goneAt === undefined ? wasUnwatched : change.isUnwatched === true;
  const base = reborn ? (before?.last_serial ?? 0) + 1 : (before?.serial_base ?? 0);
  const chain = new RevisionChain(head);
  for (const revision of change.revisions) chain.add(revision);

  const verdict = verdictAfter(change, before);
  const { restored } = change;
  const findings = findingRows(tx, change, openFindings, troubles, restored?.findings);
  const recent = recentStates(before?.recent, change.spans, base);
  const latest = change.revisions.at(-1)?.body.metadata;
  const changedAt = Math.max(before?.changed_at ?? 0, chain.changedAt ?? 0, deletedAt ?? 0);
  const row: ResourceDraft['row'] = {
    public_id: change.id,
    place_id: ids.place_id,
    name: before?.name ?? keyable(change.key.name),
    rank:
      deletedAt === null ? liveRank(verdict, worstOf(findings)) : goneRank(verdict, isUnwatched),
    label_set: ids.label_set,
    uid: change.uid ?? before?.uid ?? null,
    created_at: change.createdAt ?? before?.created_at ?? null,
    observed_from:
      restored?.observedFrom ??
      before?.observed_from ??
      Math.min(tx.at, change.revisions[1]?.at ?? tx.at),
    changed_at: restored?.changedAt ?? changedAt,
    deleted_at: deletedAt,
    resource_version: (latest ? latest.resourceVersion : before?.resource_version) ?? null,
    serial_base: base,
    last_serial: change.spans.reduce(
      (last, { serial }) => Math.max(last, base + serial),
      Math.max(base, before?.last_serial ?? 0),
    ),
    recent: JSON.stringify(recent),
    verdict: JSON.stringify(verdict),
    memory: change.memory ? JSON.stringify(change.memory) : (before?.memory ?? null),
    history_bytes: (before?.history_bytes ?? 0) + addedBytes(change, chain, findings),
    trimmed_before: restored?.trimmedBefore ?? before?.trimmed_before ?? null,
  };
  const stateSince = recent.at(-1)?.[2] ?? row.observed_from;
  return {
    id: before?.id ?? 0,
    change,
    before,
    row,
    verdict,
    stateSince,
    chain,
    findings,
    troubles,
  };
}
