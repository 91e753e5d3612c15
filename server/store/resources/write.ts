import type { Topic } from '@/lib/api/overview';
import { groupBy } from '@/lib/model/group-by';
import { keyText } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import type { ResourceChange } from '@/server/engine/batch';
import { deleteRows, insertRows, isIn, upsertRows } from '../database/bulk';
import type { Tx } from '../database/database';
import type { ResourceRow, Tables } from '../database/tables';
import { fromJson, keyable } from '../database/text';
import { problemMembers } from '../findings/write';
import type { ChainHead } from '../history/revision-chain';
import { writeHistory } from '../history/write';
import type { Writing } from '../sources/locks';
import { draftResource } from './draft';
import type { ResourceDraft } from './draft';
import { LabelSets } from './labels';
import { ensurePlaces, placesOfEvidence } from './places';
import { decodeRank } from './rank';
import { loadOpenFindings } from './rows';
import type { StoredVerdict } from './rows';

/** Bounds the memory that a large batch needs. */
const CHUNK = 512;

type Column = keyof ResourceDraft['row'];

/** SQLite rewrites an index for each column that an update names, whether or not it differs. */
const INDEXED_COLUMNS: Column[] = ['rank', 'label_set', 'changed_at', 'deleted_at'];
const OTHER_CHANGING_COLUMNS: Column[] = [
  'uid',
  'created_at',
  'resource_version',
  'serial_base',
  'last_serial',
  'recent',
  'verdict',
  'memory',
  'history_bytes',
];

async function loadHeads(tx: Writing, ids: number[]): Promise<Map<number, ChainHead>> {
  if (ids.length === 0) return new Map();
  const heads = await tx.db
    .selectFrom('bodies')
    .innerJoin('revisions', (join) =>
      join
        .onRef('revisions.resource_id', '=', 'bodies.resource_id')
        .onRef('revisions.number', '=', 'bodies.revision'),
    )
    .selectAll()
    .where(isIn(tx, 'bodies.resource_id', ids))
    .execute();
  return new Map(heads.map((head) => [head.resource_id, head]));
}

async function draftAll(tx: Writing, changes: ResourceChange[]): Promise<ResourceDraft[]> {
  const publicIds = changes.map(({ id }) => id);
  const rows = await tx.db
    .selectFrom('resources')
    .selectAll()
    .where(isIn(tx, 'public_id', publicIds))
    .execute();
  const stored = new Map(rows.map((row) => [row.public_id, row]));
  const revised = changes.filter(({ revisions }) => revisions.length > 0);
  const heads = await loadHeads(
    tx,
    revised.flatMap(({ id }) => stored.get(id)?.id ?? []),
  );
  const findings = await loadOpenFindings(
    tx,
    rows.map(({ id }) => id),
  );
  const placeOf = await ensurePlaces(tx, [
    ...revised.filter(({ id }) => !stored.has(id)).map(({ key }) => key),
    ...changes.flatMap(placesOfEvidence),
  ]);

  const labelSets = new LabelSets(tx.source.key);
  const drafts = changes.flatMap((change) => {
    const row = stored.get(change.id);
    const latest = change.revisions.at(-1)?.body.metadata;
    const labelSet = latest ? labelSets.idOf(latest.labels, row?.label_set) : row?.label_set;
    // With no row and no body, it is late news of a resource that retention has removed.
    if (labelSet === undefined) return [];
    const before = {
      row,
      head: heads.get(row?.id ?? 0),
      findings: findings.get(row?.id ?? 0) ?? [],
    };
    const ids = { place_id: row?.place_id ?? placeOf(change.key), label_set: labelSet };
    return draftResource(tx, change, before, ids);
  });
  await insertRows(tx, 'label_sets', labelSets.unstored, 'on conflict do nothing');
  return drafts;
}

/** Asks for the ids afterwards, because `returning` makes each insert much slower in SQLite. */
async function insertFresh(tx: Writing, drafts: ResourceDraft[]): Promise<void> {
  if (drafts.length === 0) return;
  const rows = drafts.map(({ row }) => row);
  await insertRows(tx, 'resources', rows);
  const publicIds = rows.map((row) => row.public_id);
  const inserted = await tx.db
    .selectFrom('resources')
    .select(['id', 'public_id'])
    .where(isIn(tx, 'public_id', publicIds))
    .execute();
  const ids = new Map(inserted.map(({ id, public_id }) => [public_id, id]));
  for (const draft of drafts) draft.id = ids.get(draft.change.id) ?? 0;
}

function columnsToUpdate({ before, row }: ResourceDraft): Column[] {
  return INDEXED_COLUMNS.filter((column) => before?.[column] !== row[column]);
}

async function updateStored(tx: Writing, drafts: ResourceDraft[]): Promise<void> {
  for (const alike of groupBy(drafts, (draft) => columnsToUpdate(draft).join()).values()) {
    const rows = alike.map(({ id, row }): ResourceRow => ({ id, ...row }));
    const indexed = alike.slice(0, 1).flatMap(columnsToUpdate);
    await upsertRows(tx, 'resources', ['id'], rows, [...indexed, ...OTHER_CHANGING_COLUMNS]);
  }
}

async function writeRows(tx: Writing, drafts: ResourceDraft[]): Promise<void> {
  const fresh = drafts.filter(({ before }) => !before);
  const stored = drafts.filter(({ before }) => before);
  await insertFresh(tx, fresh);
  await updateStored(tx, stored);
  const replaced = drafts.flatMap(({ before }) => before ?? []);
  await adjustTotals(
    tx,
    replaced,
    drafts.map(({ row }) => row),
  );
}

function mayChangeProblems({ before, row, findings }: ResourceDraft): boolean {
  if (findings.opened.length > 0 || findings.updated.length > 0) return true;
  return before?.rank !== row.rank || before.verdict !== row.verdict;
}

async function writeFindings(tx: Writing, drafts: ResourceDraft[]): Promise<void> {
  await upsertRows(
    tx,
    'findings',
    ['id'],
    drafts.flatMap(({ findings }) => findings.updated),
  );
  const opened = drafts.flatMap(({ id, row, findings }) =>
    findings.opened.map((finding) => ({ resource_id: id, place_id: row.place_id, ...finding })),
  );
  await insertRows(tx, 'findings', opened);

  const restated = drafts.filter(mayChangeProblems);
  const stale = restated.filter(({ before }) => before).map(({ id }) => id);
  await deleteRows(tx, 'problem_members', 'resource_id', stale);
  const members = restated.flatMap((draft) => problemMembers(tx.source.key, draft));
  await insertRows(tx, 'problem_members', members);
}

function topicsOf(draft: ResourceDraft): Topic[] {
  const { before, row, findings, verdict } = draft;
  const topics: Topic[] = ['resources'];
  const findingsChanged = findings.opened.length > 0 || findings.updated.length > 0;
  const failed =
    verdict.reported === 'failed' || (before && decodeRank(before.rank).state === 'failed');
  if (findingsChanged || (failed && mayChangeProblems(draft))) topics.push('findings');
  if (before?.rank !== row.rank) topics.push('kinds');
  if (before?.deleted_at !== row.deleted_at) topics.push('sources');
  return topics;
}

/** Splits changes into chunks, in order, so that none has a resource twice. */
function* chunksOf(changes: ResourceChange[]): Generator<ResourceChange[]> {
  let chunk = new Map<string, ResourceChange>();
  for (const change of changes) {
    if (chunk.size === CHUNK || chunk.has(change.id)) {
      yield [...chunk.values()];
      chunk = new Map();
    }
    chunk.set(change.id, change);
  }
  if (chunk.size > 0) yield [...chunk.values()];
}

export async function writeResources(tx: Writing, changes: ResourceChange[]): Promise<void> {
  for (const chunk of chunksOf(changes)) {
    const drafts = await draftAll(tx, chunk);
    await writeRows(tx, drafts);
    await writeHistory(tx, drafts);
    await writeLinks(tx, drafts);
    await writeFindings(tx, drafts);
    for (const draft of drafts) {
      tx.log.noteResource(draft.row.place_id, draft.change.id, topicsOf(draft));
    }
  }
}

/** A deleted resource depends on nothing. */
function targetsOf({ row, verdict }: ResourceDraft): ObjectKey[] {
  return row.deleted_at === null ? verdict.links.map(({ target }) => target) : [];
}

function hasNewTargets(draft: ResourceDraft): boolean {
  const { before, row } = draft;
  if (!before || before.deleted_at !== row.deleted_at) return true;
  if (before.verdict === row.verdict) return false;
  const stored = fromJson<StoredVerdict>(before.verdict).links.map(({ target }) => keyText(target));
  return stored.join() !== targetsOf(draft).map(keyText).join();
}

/** Links point at a name, so they hold for a target that is stored later or re-created. */
export async function writeLinks(tx: Writing, drafts: ResourceDraft[]): Promise<void> {
  const changed = drafts.filter(hasNewTargets);
  const stale = changed.filter(({ before }) => before).map(({ id }) => id);
  await deleteRows(tx, 'links', 'resource_id', stale);

  const placeOf = await ensurePlaces(tx, changed.flatMap(targetsOf));
  const rows = changed.flatMap((draft) =>
    targetsOf(draft).map((target) => ({
      resource_id: draft.id,
      target_place: placeOf(target),
      target_name: keyable(target.name),
    })),
  );
  await insertRows(tx, 'links', rows, 'on conflict do nothing');
}

type Counted = Pick<ResourceRow, 'place_id' | 'rank'>;

export async function adjustTotals(tx: Tx, removed: Counted[], added: Counted[]): Promise<void> {
  const totals = new Map<string, Tables['totals']>();
  const count = ({ place_id, rank }: Counted, step: number): void => {
    const key = `${place_id} ${rank}`;
    const total = totals.get(key) ?? { place_id, rank, count: 0 };
    total.count += step;
    totals.set(key, total);
  };
  for (const row of removed) count(row, -1);
  for (const row of added) count(row, 1);
  await insertRows(
    tx,
    'totals',
    [...totals.values()].filter((total) => total.count !== 0),
    'on conflict (place_id, rank) do update set count = totals.count + excluded.count',
  );
}
