import type { RecordOf } from '@/lib/export/format';
import { groupBy } from '@/lib/model/group-by';
import type { Activity } from '@/lib/model/history';
import type { KubeObject } from '@/lib/model/kube';
import type { Right } from '@/lib/model/verdict';
import type { FindingPeriod } from '@/server/engine/batch';
import type { View } from '../access/view';
import { visibleOwned, visibleWriter, withholdPending, withholdWording } from '../access/withheld';
import { isIn } from '../database/bulk';
import type { ActivityColumns, FindingRow, RevisionRow, SpanRow } from '../database/tables';
import { fromJson } from '../database/text';
import { applyStoredPatch } from '../history/patch';
import { decodeRank } from '../resources/rank';
import { spanOfRow } from '../resources/recall';
import { findingOfRow, keyOfRow } from '../resources/rows';
import type { PlacedResource, StoredVerdict } from '../resources/rows';

interface History {
  body: string;
  /** Newest first. */
  revisions: RevisionRow[];
  spans: SpanRow[];
  activity: ActivityColumns[];
  findings: FindingRow[];
}

interface ExportedResource {
  resource: RecordOf<'resource'>;
  revisions: Iterable<RecordOf<'revision'>>;
  /** How much was left out, for lack of a right. */
  restricted: number;
}

async function loadHistories(view: View, ids: number[]): Promise<Map<number, History>> {
  const { db } = view;
  const owned = isIn(view, 'resource_id', ids);
  const byResource = async <Row extends { resource_id: number }>(query: {
    execute(): Promise<Row[]>;
  }): Promise<Map<number, Row[]>> => groupBy(await query.execute(), (row) => row.resource_id);

  const bodies = await db.selectFrom('bodies').selectAll().where(owned).execute();
  const revisions = await byResource(
    db.selectFrom('revisions').selectAll().where(owned).orderBy('number', 'desc'),
  );
  const spans = await byResource(db.selectFrom('spans').selectAll().where(owned).orderBy('serial'));
  const activity = await byResource(
    db.selectFrom('activity').selectAll().where(owned).orderBy('last_at'),
  );
  const findings = await byResource(
    db.selectFrom('findings').selectAll().where(owned).orderBy('id'),
  );
  const historyOf = (id: number, body: string): History => ({
    body,
    revisions: revisions.get(id) ?? [],
    spans: spans.get(id) ?? [],
    activity: activity.get(id) ?? [],
    findings: findings.get(id) ?? [],
  });
  return new Map(bodies.map(({ resource_id: id, body }) => [id, historyOf(id, body)]));
}

function activityOfRow(row: ActivityColumns): Activity {
  const { key, source, fingerprint, level, text, origin, count } = row;
  return {
    ...{ key, source, fingerprint, level, text, origin, count },
    reason: row.reason ?? undefined,
    firstAt: row.first_at,
    lastAt: row.last_at,
    needs: row.needs === null ? undefined : fromJson<Right>(row.needs),
  };
}

function periodOfRow(row: FindingRow): FindingPeriod {
  const { closed_at: at, resolution } = row;
  const closed = at === null || resolution === null ? undefined : { at, resolution };
  return { finding: findingOfRow(row), openedAt: row.opened_at, closed };
}

/** Each body is rebuilt only when it is asked for. */
function* revisionRecords(
  view: View,
  { public_id: resource, source }: PlacedResource,
  history: History,
): Generator<RecordOf<'revision'>> {
  let body = fromJson<KubeObject>(history.body);
  for (const row of history.revisions) {
    const { number, at, writer: name, certainty, fields, patch, merged_until: until } = row;
    const merged = until === null ? undefined : { changes: row.merged_changes, until };
    const writer = { name: visibleWriter(view, source, name ?? undefined), certainty };
    yield {
      type: 'revision',
      resource,
      number,
      at,
      writer,
      fields: fromJson(fields),
      merged,
      body,
    };
    body = applyStoredPatch(body, patch) as KubeObject;
  }
}

function exportResource(view: View, row: PlacedResource, history: History): ExportedResource {
  let restricted = 0;
  const allowed = <Item extends { needs?: Right }>(items: Item[]): Item[] => {
    const kept = items.filter(({ needs }) => !needs || view.allows(row.source, needs));
    restricted += items.length - kept.length;
    return kept;
  };
  const verdict = fromJson<StoredVerdict>(row.verdict);
  const owned = visibleOwned(view, row.source, verdict.owned);
  restricted += (verdict.owned?.length ?? 0) - (owned?.length ?? 0);
  const resource: RecordOf<'resource'> = {
    type: 'resource',
    id: row.public_id,
    key: keyOfRow(row),
    uid: row.uid ?? undefined,
    createdAt: row.created_at ?? undefined,
    observedFrom: Math.max(row.observed_from, view.source(row.source).pruned_before),
    trimmedBefore: row.trimmed_before ?? undefined,
    changedAt: row.changed_at,
    goneAt: row.deleted_at ?? undefined,
    isUnwatched: decodeRank(row.rank).isUnwatched || undefined,
    verdict: { ...verdict, owned, pending: withholdPending(view, verdict.pending) },
    findings: history.findings.map(periodOfRow).map(({ finding, ...period }) => ({
      finding: {
        ...withholdWording(view, row.source, finding),
        evidence: allowed(finding.evidence),
      },
      ...period,
    })),
    spans: history.spans.map((span) => ({
      ...spanOfRow(span, 0),
      to: span.to_at,
      writer: visibleWriter(view, row.source, span.writer ?? undefined),
    })),
    activity: allowed(history.activity.map(activityOfRow)),
  };
  return { resource, revisions: revisionRecords(view, row, history), restricted };
}

export async function exportResources(
  view: View,
  rows: PlacedResource[],
): Promise<ExportedResource[]> {
  const histories = await loadHistories(
    view,
    rows.map(({ id }) => id),
  );
  return rows.flatMap((row) => {
    const history = histories.get(row.id);
    return history ? exportResource(view, row, history) : [];
  });
}
