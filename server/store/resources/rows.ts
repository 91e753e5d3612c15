import type { SelectQueryBuilder } from 'kysely';
import type { Mute, MuteRequest } from '@/lib/api/mutes';
import { groupBy } from '@/lib/model/group-by';
import type { ObjectKey } from '@/lib/model/kube';
import { formatTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { RULE_IDS, SEVERITIES } from '@/lib/model/verdict';
import type { Finding, ReportedState, Verdict } from '@/lib/model/verdict';
import { isIn } from '../database/bulk';
import type { Tx } from '../database/database';
import type { FindingRow, PlaceRow, ResourceRow, Tables } from '../database/tables';
import { fromJson } from '../database/text';

export type StoredVerdict = Omit<Verdict, 'findings'>;
export type RecentState = [serial: number, state: ReportedState, from: Time];
export type PlacedResource = ResourceRow & Omit<PlaceRow, 'id'>;

export function selectResources({
  db,
}: Tx): SelectQueryBuilder<Tables, 'resources' | 'places', PlacedResource> {
  return db
    .selectFrom('resources')
    .innerJoin('places', 'places.id', 'resources.place_id')
    .selectAll('resources')
    .select(['places.source', 'places.api_group', 'places.kind', 'places.namespace']);
}

/** For ids that a query within the scope has found. In their order. */
export async function loadResources(tx: Tx, ids: number[]): Promise<PlacedResource[]> {
  const rows = await selectResources(tx)
    .where(isIn(tx, 'resources.id', ids))
    .execute();
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

export function keyOfRow({ api_group, kind, namespace, name }: PlacedResource): ObjectKey {
  return { group: api_group, kind, namespace, name };
}

export function findingOfRow(row: Pick<FindingRow, 'finding' | 'since'>): Finding {
  return { ...fromJson<Finding>(row.finding), since: row.since };
}

/** The order of a verdict: leading findings first, then worst first. */
export function compareFindings(
  a: Pick<Finding, 'causedBy' | 'severity' | 'rule'>,
  b: Pick<Finding, 'causedBy' | 'severity' | 'rule'>,
): number {
  return (
    Number(a.causedBy !== undefined) - Number(b.causedBy !== undefined) ||
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    RULE_IDS.indexOf(a.rule) - RULE_IDS.indexOf(b.rule)
  );
}

/** By the id of the resource's row. */
export async function loadOpenFindings(tx: Tx, ids: number[]): Promise<Map<number, FindingRow[]>> {
  if (ids.length === 0) return new Map();
  const rows = await tx.db
    .selectFrom('findings')
    .selectAll()
    .where(isIn(tx, 'resource_id', ids))
    .where('closed_at', 'is', null)
    .execute();
  return groupBy(rows, (row) => row.resource_id);
}

/** Oldest first, with any that have expired and are not yet lifted. */
export async function loadMutes({ db }: Tx): Promise<Mute[]> {
  const rows = await db
    .selectFrom('mutes')
    .selectAll()
    .orderBy('created_at')
    .orderBy('id')
    .execute();
  return rows.map((row) => ({
    ...fromJson<MuteRequest>(row.request),
    id: row.id,
    from: row.origin,
    createdAt: formatTime(row.created_at),
    createdBy: row.created_by,
  }));
}

export function formatOptionalTime(time: Time | null | undefined): string | null {
  return time === null || time === undefined ? null : formatTime(time);
}
