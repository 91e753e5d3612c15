import { randomBytes } from 'node:crypto';
import type { ActivityQuery, Filter } from '@/lib/api/queries';
import type { ApiActivity, Timeline } from '@/lib/api/resource';
import type { FrozenResource, SnapshotRequest } from '@/lib/api/snapshots';
import { isInView } from '@/lib/dashboard/browse-view';
import { formatTime, parseTime } from '@/lib/model/time';
import { redactAnswer } from '@/lib/redaction/redact-object';
import { wholeProblemIn, withoutQuote } from '@/lib/share/report';
import { activityKey, episodeKey, quotes } from '@/lib/timeline/evidence-key';
import { parseView } from '@/lib/timeline/view';
import type { View as PageView } from '@/lib/timeline/view';
import { UserError } from '@/server/common/user-error';
import { openView, userOf, View, wholeOf } from '../access/view';
import { isIn } from '../database/bulk';
import type { Database } from '../database/database';
import { storable } from '../database/text';
import { inbox } from '../findings/inbox';
import { listActivity } from '../history/activity';
import { objectAt } from '../history/objects';
import { timeline } from '../history/timeline';
import { problemDetail } from '../problems/detail';
import { resourceDetail } from '../resources/detail';
import { resourceCondition } from '../resources/filter';
import { findResource, listResources, selectVisible } from '../resources/list';
import type { PlacedResource } from '../resources/rows';
import { EVERYTHING, leftOutOf } from '../scope';
import type { Grant, Scope } from '../scope';
import { listSources } from '../sources/list';
import { audienceOf, refuseIfFull, subjectOfSnapshot } from './shelf';
import type { SnapshotContent } from './shelf';

const MOST = { resources: 25, problems: 500, places: 500, activity: 200, searched: 5000 };
const TIMELINE_LIMITS = { spans: 2000, findings: 100, revisions: 200, gaps: 100 };
const LARGEST_OBJECT = 512 * 1024;
const LARGEST_SNAPSHOT = 4 * 2 ** 20;

type Selected = Pick<
  SnapshotContent,
  'reach' | 'total' | 'problems' | 'problemCount' | 'sources' | 'diagnoses'
> & {
  ids: string[];
};

const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

async function reachOf(view: View, filter: Filter): Promise<Grant[]> {
  const matches = view.db
    .selectFrom('resources')
    .select('place_id')
    // A problem's page still names its resources once they are deleted.
    .where(resourceCondition(view, filter, wholeProblemIn(filter) !== undefined));
  const places = await view.db
    .selectFrom('places')
    .select(['source', 'api_group as group', 'kind', 'namespace'])
    .where('id', 'in', matches)
    .execute();
  if (places.length <= MOST.places) return places;
  return [...new Set(places.map(({ source }) => source))].map(wholeOf);
}

/** Once as its maker sees it, and once for whoever sees its resources and nothing else. */
async function diagnose(view: View, id: string, reach: Grant[]): Promise<Selected['diagnoses']> {
  const { scope } = view;
  const own = [...new Set(reach.map(({ source }) => source))].flatMap((source) =>
    scope.everything || view.covers(wholeOf(source))
      ? wholeOf(source)
      : scope.grants.filter((grant) => grant.source === source),
  );
  const diagnoses: Selected['diagnoses'] = [];
  for (const audience of [
    { grants: own, anonymous: false },
    { grants: reach, anonymous: true },
  ]) {
    const reader = { everything: false, user: userOf(scope) ?? '', ...audience } as const;
    const detail = await problemDetail(new View(view, reader, [...view.sources.values()]), id);
    if (!detail) continue;
    const { tree, changes, finding, latestError } = detail;
    diagnoses.push({ ...audience, diagnosis: { tree, changes, finding, latestError } });
  }
  return diagnoses;
}

async function selectView(view: View, filter: Filter): Promise<Selected> {
  const { resources, total } = await listResources(view, {
    ...filter,
    sort: 'worst',
    limit: MOST.resources,
  });
  const { problems, total: problemCount } = await inbox(view, { ...filter, limit: MOST.problems });
  const firstIds = problems.map((problem) => problem.resources[0]?.id ?? '');
  const firsts = await selectVisible(view)
    .where(isIn(view, 'public_id', firstIds))
    .execute();
  const sources = new Map(firsts.map((row) => [row.public_id, row.source]));
  // The inbox takes honest failures for warnings, and a list does not.
  const reach = await reachOf(view, { ...filter, severity: undefined, q: undefined });
  const whole = wholeProblemIn(filter);
  return {
    diagnoses: whole ? await diagnose(view, whole, reach) : undefined,
    ids: resources.map(({ id }) => id),
    total,
    problemCount,
    reach,
    sources: (await listSources(view))
      .filter((source) => isInView(source, filter))
      .map(({ key, cluster, state, since, now, ready }) => ({
        key,
        cluster,
        state,
        since,
        now,
        ready,
      })),
    problems: problems.map((problem, i) => ({
      ...withoutQuote(problem),
      source: sources.get(firstIds[i] ?? '') ?? '',
    })),
  };
}

async function selectResource(view: View, id: string): Promise<Selected | undefined> {
  const row = await findResource(view, id);
  if (!row) return undefined;
  const { source, api_group: group, kind, namespace } = row;
  return { ids: [id], total: 1, reach: [{ source, group, kind, namespace }], problems: [] };
}

/** The selected message comes first, then those that the page listed, then the latest others. */
async function freezeActivity(
  whole: View,
  row: PlacedResource,
  page: PageView,
): Promise<ApiActivity[]> {
  const { range, search, evidence } = page;
  const to = range && formatTime(range.to);
  const list = async (query: ActivityQuery): Promise<ApiActivity[]> =>
    (await listActivity(whole, row, query)).activity;
  const listed = await list({
    from: range && formatTime(range.from),
    to,
    q: search,
    limit: evidence ? MOST.searched : MOST.activity,
  });
  const selected = listed.filter(
    (item) => activityKey(item) === evidence || quotes(evidence, item),
  );
  const all = [...selected, ...listed, ...(await list({ to, limit: MOST.activity }))];
  return [...new Map(all.map((item) => [item.key, item])).values()].slice(0, MOST.activity);
}

/** Each item of a timeline, as a key and the time at which it ended. */
function endsOf({
  conditions,
  lanes,
  findings,
  revisions,
  gaps,
  now,
}: Timeline): [string, string][] {
  const periods = [
    ...[...conditions, ...lanes].flatMap(({ kind, type, spans }) =>
      spans.map(({ from, to, status }) => ({ key: `${kind} ${type} ${from} ${status}`, to })),
    ),
    ...findings.map((finding) => ({ key: episodeKey(finding), to: finding.closedAt })),
    ...revisions.map(({ number, at }) => ({ key: `revision ${number}`, to: at })),
    ...gaps.map(({ from, to }) => ({ key: `gap ${from}`, to })),
  ];
  return periods.map(({ key, to }) => [key, to ?? now]);
}

/** A live page fetches older history when it is wanted. A snapshot cannot, so it says where it ends. */
async function freezeTimeline(
  whole: View,
  row: PlacedResource,
  limits: typeof TIMELINE_LIMITS,
): Promise<Timeline> {
  const kept = await timeline(whole, row, {}, limits);
  const { spans, findings, revisions, gaps } = limits;
  const oneMore = {
    spans: spans + 1,
    findings: findings + 1,
    revisions: revisions + 1,
    gaps: gaps + 1,
  };
  const keptEnds = new Set(endsOf(kept).map(([key]) => key));
  const lost = endsOf(await timeline(whole, row, {}, oneMore)).filter(
    ([key]) => !keptEnds.has(key),
  );
  if (lost.length === 0) return kept;
  const ends = [...lost.map(([, end]) => end), kept.trimmedBefore];
  return {
    ...kept,
    trimmedBefore: formatTime(Math.max(...ends.map((end) => parseTime(end) ?? 0))),
  };
}

/** `page` is the sender's query string. The object and the log lines are those that it showed. */
async function freezeResource(
  whole: View,
  id: string,
  page: string,
): Promise<FrozenResource | undefined> {
  const row = await findResource(whole, id);
  const resource = row && (await resourceDetail(whole, row));
  if (!row || !resource) return undefined;
  const shown = parseView(page);
  const { cursor, revision } = shown;
  const at = cursor === undefined ? undefined : formatTime(cursor);
  const object = (await objectAt(whole, row, { at, revision })) ?? null;
  const { total } = await listActivity(whole, row, { limit: 1 });
  const keeping = (
    activity: ApiActivity[],
  ): Pick<FrozenResource, 'activity' | 'activityLeftOut'> => ({
    activity,
    activityLeftOut: { cut: total - activity.length, restricted: 0 },
  });
  const frozen = {
    resource,
    timeline: await freezeTimeline(whole, row, TIMELINE_LIMITS),
    ...keeping(await freezeActivity(whole, row, shown)),
    object: sizeOf(object) > LARGEST_OBJECT ? null : object,
  };
  if (sizeOf(frozen) <= LARGEST_SNAPSHOT) return frozen;
  const fewer = { spans: 100, findings: 10, revisions: 20, gaps: 20 };
  return {
    ...frozen,
    timeline: await freezeTimeline(whole, row, fewer),
    ...keeping(frozen.activity.slice(0, 20)),
  };
}

async function gather(view: View, request: SnapshotRequest): Promise<SnapshotContent | undefined> {
  const { subject } = request;
  const selected = await (subject.type === 'view'
    ? selectView(view, subject.filter)
    : selectResource(view, subject.id));
  if (!selected) return undefined;

  const { ids, ...counts } = selected;
  const sources = [...view.sources.values()];
  const whole = new View(view, EVERYTHING, sources, true);
  const frozen: FrozenResource[] = [];
  let room = LARGEST_SNAPSHOT;
  for (const id of ids) {
    const resource = await freezeResource(whole, id, request.view);
    if (!resource || sizeOf(resource) > room) continue;
    room -= sizeOf(resource);
    frozen.push(resource);
  }
  if (subject.type === 'resource' && frozen.length === 0) {
    throw new UserError('This resource is too large for a snapshot, which holds at most 4 MiB.');
  }
  const uploads = sources
    .filter(
      ({ key, upload_bytes }) =>
        upload_bytes !== null && counts.reach.some(({ source }) => source === key),
    )
    .map((upload) => [upload.key, audienceOf(upload)] as const);
  const createdBy = userOf(view.scope);
  return {
    version: 1,
    request,
    createdBy,
    ...counts,
    leftOut: leftOutOf(view.scope),
    frozen,
    uploads: Object.fromEntries(uploads),
  };
}

/** Returns the new snapshot's id. */
export async function freeze(
  database: Database,
  scope: Scope,
  request: SnapshotRequest,
): Promise<string | undefined> {
  const gathered = await database.read(async (tx) => gather(await openView(tx, scope), request));
  if (!gathered) return undefined;
  const [id, content] = [
    randomBytes(12).toString('base64url'),
    JSON.stringify(redactAnswer(gathered)),
  ];
  const bytes = Buffer.byteLength(content);
  const row = {
    id,
    created_at: Date.now(),
    created_by: gathered.createdBy && storable(gathered.createdBy),
    note: storable(request.note),
    subject: subjectOfSnapshot(gathered),
    bytes,
    content,
  };
  await database.write(async (tx) => {
    await refuseIfFull(tx, row.created_by, bytes);
    await tx.db.insertInto('snapshots').values(row).execute();
  });
  return id;
}
