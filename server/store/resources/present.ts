// Turns rows into what the API serves, leaving out what the reader may not see.
import { toApiClaim, toApiEvidence, toApiFinding, toApiPending } from '@/lib/api/convert';
import type { Mute } from '@/lib/api/mutes';
import type {
  ApiEvidence,
  ApiFinding,
  FindingRecord,
  ResourceName,
  StoredResource,
} from '@/lib/api/resource';
import { formatTime } from '@/lib/model/time';
import type { Right } from '@/lib/model/verdict';
import type { View } from '../access/view';
import { describeLack, withholdPending, withholdWording } from '../access/withheld';
import type { FindingRow } from '../database/tables';
import { fromJson } from '../database/text';
import { decodeRank } from './rank';
import {
  compareFindings,
  findingOfRow,
  formatOptionalTime,
  loadMutes,
  loadOpenFindings,
  loadResources,
} from './rows';
import type { PlacedResource, RecentState, StoredVerdict } from './rows';

/** As a snapshot keeps evidence and activity. */
export type WithNeeds<T> = T & { needs?: Right };

export function restrictEvidence(
  view: View,
  source: string,
  item: WithNeeds<ApiEvidence>,
): ApiEvidence {
  if (view.keepsNeeds) return item;
  const { needs, ...evidence } = item;
  if (!needs || view.allows(source, needs)) return evidence;
  return { source: evidence.source, at: evidence.at, text: describeLack(needs), restricted: true };
}

function presentFinding(view: View, source: string, row: FindingRow, mutes: Mute[]): ApiFinding {
  const finding = toApiFinding(withholdWording(view, source, findingOfRow(row)), (evidence) =>
    restrictEvidence(view, source, { ...toApiEvidence(evidence), needs: evidence.needs }),
  );
  const mute = mutes.find(({ id }) => id === row.mute_id);
  return mute ? { ...finding, mutedBy: { id: mute.id, reason: mute.reason } } : finding;
}

type NamedRow = Pick<
  PlacedResource,
  'public_id' | 'source' | 'api_group' | 'kind' | 'namespace' | 'name'
>;

export function presentName(view: View, row: NamedRow): ResourceName {
  return {
    id: row.public_id,
    cluster: view.source(row.source).cluster,
    group: row.api_group,
    kind: row.kind,
    namespace: row.namespace === '' ? null : row.namespace,
    name: row.name,
  };
}

/** Each is left out where it is false. */
export function presentFlags({
  rank,
}: PlacedResource): Pick<StoredResource, 'isConfiguration' | 'isUnwatched'> {
  const { isConfiguration, isUnwatched } = decodeRank(rank);
  return { ...(isConfiguration && { isConfiguration }), ...(isUnwatched && { isUnwatched }) };
}

async function mutesOf(view: View, findings: FindingRow[]): Promise<Mute[]> {
  return findings.some((finding) => finding.mute_id !== null) ? loadMutes(view) : [];
}

export async function presentResources(
  view: View,
  rows: PlacedResource[],
): Promise<StoredResource[]> {
  const findings = await loadOpenFindings(
    view,
    rows.map(({ id }) => id),
  );
  const mutes = await mutesOf(view, [...findings.values()].flat());
  return rows.map((row) => {
    const { reported, claim, unchecked, pending } = fromJson<StoredVerdict>(row.verdict);
    const open = findings.get(row.id) ?? [];
    return {
      ...presentName(view, row),
      uid: row.uid ?? undefined,
      reported,
      claim: toApiClaim(claim),
      findings: open
        .map((finding) => presentFinding(view, row.source, finding, mutes))
        .sort(compareFindings),
      unchecked,
      pending:
        row.deleted_at === null ? withholdPending(view, pending)?.map(toApiPending) : undefined,
      ...presentFlags(row),
      source: row.source,
      createdAt: formatOptionalTime(row.created_at),
      changedAt: formatTime(row.changed_at),
      deletedAt: formatOptionalTime(row.deleted_at),
      recent: fromJson<RecentState[]>(row.recent).map(([, state, from]) => ({
        state,
        from: formatTime(from),
      })),
    };
  });
}

export async function presentRecords(view: View, rows: FindingRow[]): Promise<FindingRecord[]> {
  const owners = await loadResources(view, [...new Set(rows.map((row) => row.resource_id))]);
  const resources = new Map(owners.map((resource) => [resource.id, resource]));
  const mutes = await mutesOf(view, rows);
  return rows.flatMap((row) => {
    const resource = resources.get(row.resource_id);
    if (!resource) return [];
    return {
      ...presentFinding(view, resource.source, row, mutes),
      resource: presentName(view, resource),
      openedAt: formatTime(row.opened_at),
      closedAt: formatOptionalTime(row.closed_at),
      resolution: row.resolution,
    };
  });
}
