import { groupBy } from '@/lib/model/group-by';
import type { Span } from '@/lib/model/history';
import { isIn, upsertRows } from '../database/bulk';
import type { BodyRow, RevisionRow, SpanRow } from '../database/tables';
import type { ResourceDraft } from '../resources/draft';
import type { Writing } from '../sources/locks';
import { activityRows, writeActivity } from './activity';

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
    earlier_messages: span.earlierMessages ? JSON.stringify(span.earlierMessages) : null,
    from_at: span.from,
    to_at: span.to,
    generation: span.generation ?? null,
    writer: span.writer ?? null,
  };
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
    for (const row of draft.chain.rows) revisions.push({ resource_id: draft.id, ...row });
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
}
