import { groupBy } from '@/lib/model/group-by';
import type { Span } from '@/lib/model/history';
import { isIn, upsertRows } from '../database/bulk';
import type { BodyRow, RevisionRow, SpanRow } from '../database/tables';
import { activityRows, writeActivity } from './activity';
import type { ResourceDraft } from './resource-draft';
import type { Writing } from './writing';

/** What one resource may keep, however fast it changes. Checked once in `TRIM_EVERY` changes. */
const MOST_REVISIONS = 2000;
const MOST_SPANS = 50_000;
const TRIM_EVERY = 100;

function spanRow({ id, row }: ResourceDraft, span: Span): SpanRow {
  return {
    resource_id: id,
    serial: row.serial_base + span.serial,
    kind: span.kind,
    type: span.type,
    status: span.status,
    tone: span.tone,
    reason: span.reason ?? null,
    message: span.message ?? null,
    from_at: span.from,
    to_at: span.to,
    generation: span.generation ?? null,
    writer: span.writer ?? null,
  };
}

async function trimRevisions({ db }: Writing, { resource_id, number }: RevisionRow): Promise<void> {
  await db
    .deleteFrom('revisions')
    .where('resource_id', '=', resource_id)
    .where('number', '<=', number - MOST_REVISIONS)
    .execute();
}

function isDueToTrimRevisions({ number }: RevisionRow): boolean {
  return number > MOST_REVISIONS && number % TRIM_EVERY === 0;
}

/** Counts them, because serials begin at any height and may leap. */
async function trimSpans({ db }: Writing, id: number): Promise<void> {
  const newestTooMany = db
    .selectFrom('spans')
    .select('serial')
    .where('resource_id', '=', id)
    .orderBy('serial', 'desc')
    .limit(1)
    .offset(MOST_SPANS);
  await db
    .deleteFrom('spans')
    .where('resource_id', '=', id)
    .where('serial', '<=', newestTooMany)
    .where('to_at', 'is not', null)
    .execute();
}

/** Resources that came together have the same serials, so the id spreads out their turns. */
function isDueToTrimSpans({ id, row, before, change }: ResourceDraft): boolean {
  if (!before) return change.spans.length > MOST_SPANS;
  const turn = (serial: number): number => Math.floor((serial + id) / TRIM_EVERY);
  return turn(row.last_serial) > turn(before.last_serial);
}

async function endSpansOfDeleted(tx: Writing, drafts: ResourceDraft[]): Promise<void> {
  const gone = drafts.filter(({ change }) => typeof change.goneAt === 'number');
  for (const [at, group] of groupBy(gone, ({ row }) => row.deleted_at)) {
    const ids = group.map(({ id }) => id);
    await tx.db
      .updateTable('spans')
      .set({ to_at: at })
      .where(isIn(tx, 'resource_id', ids))
      .where('to_at', 'is', null)
      .execute();
  }
}

export async function writeHistory(tx: Writing, drafts: ResourceDraft[]): Promise<void> {
  const bodies: BodyRow[] = [];
  const revisions: RevisionRow[] = [];
  const spans: SpanRow[] = [];
  for (const draft of drafts) {
    const body = draft.chain.bodyRow(draft.id);
    if (body) bodies.push(body);
    revisions.push(...draft.chain.revisionRows(draft.id));
    for (const span of draft.change.spans) spans.push(spanRow(draft, span));
  }
  await upsertRows(tx, 'bodies', ['resource_id'], bodies);
  await upsertRows(tx, 'revisions', ['resource_id', 'number'], revisions);
  await upsertRows(tx, 'spans', ['resource_id', 'serial'], spans);
  await endSpansOfDeleted(tx, drafts);

  const activity = drafts.flatMap(({ id, change }) =>
    activityRows(change.activity).map((row) => ({ resource_id: id, ...row })),
  );
  await writeActivity(tx, 'activity', activity);
  for (const latest of revisions.filter(isDueToTrimRevisions)) await trimRevisions(tx, latest);
  for (const { id } of drafts.filter(isDueToTrimSpans)) await trimSpans(tx, id);
}
