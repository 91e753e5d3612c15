import type { Problem } from '@/lib/api/overview';
import type {
  ApiActivity,
  ApiFinding,
  Relative,
  ResourceDetail,
  ResourceName,
} from '@/lib/api/resource';
import type { FrozenResource, Snapshot } from '@/lib/api/snapshots';
import { formatTime } from '@/lib/model/time';
import { isIn } from '../database/bulk';
import { fromJson } from '../database/text';
import { presentResources, restrictEvidence } from '../resources/present';
import type { WithNeeds } from '../resources/present';
import { selectVisible } from '../resources/list';
import { View, wholeOf } from '../access/view';
import {
  plainTitle,
  visibleOwned,
  withholdPending,
  withholdWording,
  withVisibleWriter,
  withVisibleWriters,
} from '../access/withheld';
import { leftOutOf } from '../scope';
import type { SnapshotContent } from './shelf';

function sees(view: View, source: string, { group, kind, namespace }: ResourceName): boolean {
  return view.covers({ source, group, kind, namespace: namespace ?? '' });
}

function visibleRelatives<T extends Relative>(view: View, relatives: T[]): T[] {
  return relatives.filter((relative) => sees(view, relative.source, relative));
}

function restrictFindings<T extends ApiFinding>(view: View, source: string, findings: T[]): T[] {
  return findings.map((finding) => ({
    ...withholdWording(view, source, finding),
    evidence: finding.evidence.map((evidence) => restrictEvidence(view, source, evidence)),
  }));
}

function restrictDetail(view: View, resource: ResourceDetail): ResourceDetail {
  const dependants = visibleRelatives(view, resource.dependants);
  return {
    ...resource,
    findings: restrictFindings(view, resource.source, resource.findings),
    links: resource.links.map((link) => ({
      ...link,
      resource: visibleRelatives(view, link.resource ? [link.resource] : [])[0] ?? null,
    })),
    owned: visibleOwned(view, resource.source, resource.owned),
    pending: withholdPending(view, resource.pending),
    dependants,
    dependantCount: view.covers(wholeOf(resource.source))
      ? resource.dependantCount
      : dependants.length,
    otherLives: visibleRelatives(view, resource.otherLives),
    twins: visibleRelatives(view, resource.twins),
  };
}

function restrictFrozen(
  view: View,
  { resource, timeline, activity, activityLeftOut, object }: FrozenResource,
): FrozenResource {
  const { source } = resource;
  const readable = activity.flatMap(({ needs, ...item }: WithNeeds<ApiActivity>) =>
    !needs || view.allows(source, needs) ? [item] : [],
  );
  return {
    resource: restrictDetail(view, resource),
    timeline: {
      ...withVisibleWriters(view, source, timeline),
      findings: restrictFindings(view, source, timeline.findings),
    },
    activity: readable,
    activityLeftOut: {
      cut: activityLeftOut?.cut ?? 0,
      restricted: activity.length - readable.length,
    },
    object: object && { ...object, revision: withVisibleWriter(view, source, object.revision) },
  };
}

/** For a reader who does not see all that was counted, counts are of what is listed. */
function restrictProblems(view: View, content: SnapshotContent, seesAll: boolean): Problem[] {
  return content.problems.flatMap(({ source, ...problem }) => {
    // `source` is that of the first resource, and a problem can reach into another cluster.
    const [lead] = problem.resources;
    const resources = problem.resources.filter((resource) =>
      resource.cluster === lead?.cluster ? sees(view, source, resource) : seesAll,
    );
    if (resources.length === 0) return [];
    const count = seesAll ? problem.count : resources.length;
    const dependants = view.covers(wholeOf(source)) ? problem.dependants : 0;
    const first = content.frozen.find(({ resource }) => resource.id === problem.resources[0]?.id);
    const title =
      resources[0] === lead
        ? (plainTitle(view, source, problem.rule, first?.resource.findings) ?? problem.title)
        : 'Part of a problem whose cause you may not see';
    return { ...problem, title, resources, count, dependants };
  });
}

/** A snapshot outlives its upload, for those who could see that both when frozen and when removed. */
function withRemovedUploads(view: View, { uploads }: SnapshotContent): View {
  const { scope } = view;
  if (scope.everything) return view;
  const kept = Object.entries(uploads).filter(
    ([key, owner]) => !view.sources.has(key) && (owner === null || owner === scope.user),
  );
  const others = scope.grants.filter(({ source }) => !(source in uploads));
  const grants = [...others, ...kept.map(([key]) => wholeOf(key))];
  return new View(view, { ...scope, grants }, [...view.sources.values()]);
}

export async function readSnapshot(reader: View, id: string): Promise<Snapshot | undefined> {
  const row = await reader.db
    .selectFrom('snapshots')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirst();
  if (!row) return undefined;
  const content = fromJson<SnapshotContent>(row.content);
  const view = withRemovedUploads(reader, content);
  const seesAll = content.reach.every((grant) => view.covers(grant));
  const frozen = content.frozen.filter(({ resource }) => sees(view, resource.source, resource));
  const problems = restrictProblems(view, content, seesAll);
  if (!seesAll && frozen.length === 0 && problems.length === 0) return undefined;

  const ids = frozen.map(({ resource }) => resource.id);
  const current = await selectVisible(view)
    .where(isIn(view, 'public_id', ids))
    .execute();
  return {
    ...content.request,
    // A note may tell of anything in the snapshot.
    note: seesAll ? content.request.note : '',
    id,
    createdAt: formatTime(row.created_at),
    createdBy: content.createdBy,
    problems,
    diagnosis: content.diagnoses?.find(({ grants, anonymous }) =>
      grants.every((grant) => (anonymous ? view.covers(grant) : view.allows(grant.source, grant))),
    )?.diagnosis,
    problemCount: (seesAll && content.problemCount) || problems.length,
    frozen: frozen.map((resource) => restrictFrozen(view, resource)),
    total: seesAll ? content.total : frozen.length,
    leftOut: [...new Set([...(content.leftOut ?? []), ...leftOutOf(view.scope)])],
    sources: content.sources?.filter(({ key }) => view.overlaps({ source: key })),
    current: await presentResources(view, current),
  };
}
