// Stores changes to resources, a few hundred at a time so that each table takes one statement. Besides
// the resources and their history, it keeps up their problems, and two tables that exist only to make
// reads quick: `totals` and `links`.
import type { Topic } from '@/lib/api/overview';
import { groupBy } from '@/lib/model/group-by';
import { keyText } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import { emptyChange } from '@/server/engine/batch';
import type { ResourceChange } from '@/server/engine/batch';
import { deleteRows, insertRows, isIn, upsertRows } from '../database/bulk';
import type { Tx } from '../database/database';
import type { ResourceRow, Tables } from '../database/tables';
import { fromJson, keyable } from '../database/text';
import type { ChainHead } from '../history/revision-chain';
import { writeHistory } from '../history/write';
import { placeChanged } from '../problems/place';
import { loadOpenTroubles } from '../problems/rows';
import { TroubleChanges, writeTroubles } from '../problems/write';
import type { Writing } from '../sources/locks';
import { draftResource } from './draft';
import type { ResourceDraft } from './draft';
import { labelSetOf } from './labels';
import { ensurePlaces, placesOfEvidence } from './places';
import { keyOfRow, loadOpenFindings, loadResources } from './rows';
import type { StoredVerdict } from './rows';

/** Bounds the memory that a large batch needs. */
const CHUNK = 512;

type Column = keyof ResourceDraft['row'];

const INDEXED_COLUMNS = new Set<Column>([
  'public_id',
  'place_id',
  'name',
  'rank',
  'label_set',
  'changed_at',
  'deleted_at',
]);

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
  const troubles = await loadOpenTroubles(
    tx,
    rows.map(({ id }) => id),
  );
  const placeOf = await ensurePlaces(tx, [
    ...revised.filter(({ id }) => !stored.has(id)).map(({ key }) => key),
    ...changes.flatMap(placesOfEvidence),
  ]);

  const labelSets = new Map<number, Tables['label_sets']>();
  const drafts = changes.flatMap((change) => {
    const row = stored.get(change.id);
    const latest = change.revisions.at(-1)?.body.metadata;
    const labels = latest && labelSetOf(tx.source.key, latest.labels);
    if (labels && labels.id !== row?.label_set) labelSets.set(labels.id, labels);
    const labelSet = labels?.id ?? row?.label_set;
    // With no row and no body, it is late news of a resource that retention has removed.
    if (labelSet === undefined) return [];
    const before = {
      row,
      head: heads.get(row?.id ?? 0),
      findings: findings.get(row?.id ?? 0) ?? [],
      troubles: troubles.get(row?.id ?? 0) ?? [],
    };
    const ids = { place_id: row?.place_id ?? placeOf(change.key), label_set: labelSet };
    return draftResource(tx, change, before, ids);
  });
  await insertRows(tx, 'label_sets', [...labelSets.values()], 'on conflict do nothing');
  return drafts;
}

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

/** SQLite rewrites an index for each column that an update names, which doubles the cost of most. */
async function updateStored(tx: Writing, drafts: ResourceDraft[]): Promise<void> {
  const changedColumns = ({ before, row }: ResourceDraft): Column[] =>
    (Object.keys(row) as Column[]).filter(
      (column) => !INDEXED_COLUMNS.has(column) || before?.[column] !== row[column],
    );
  for (const alike of groupBy(drafts, (draft) => changedColumns(draft).join()).values()) {
    const rows = alike.map(({ id, row }) => ({ id, ...row }));
    await upsertRows(tx, 'resources', ['id'], rows, alike.slice(0, 1).flatMap(changedColumns));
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

async function writeFindings(tx: Writing, drafts: ResourceDraft[]): Promise<void> {
  await upsertRows(
    tx,
    'findings',
    ['id'],
    drafts.flatMap(({ findings }) => findings.updated),
  );
  const opened = drafts.flatMap(({ id, row, findings }) =>
    findings.added.map((finding) => ({ resource_id: id, place_id: row.place_id, ...finding })),
  );
  await insertRows(tx, 'findings', opened);
}

function topicsOf(draft: ResourceDraft): Topic[] {
  const { before, row, findings } = draft;
  const topics: Topic[] = ['resources'];
  const findingsChanged = findings.added.length > 0 || findings.updated.length > 0;
  // Problems are ranked by how many resources name their members.
  if (findingsChanged || (before && hasNewTargets(draft))) topics.push('findings');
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
  let troubles = new TroubleChanges();
  for (const chunk of chunksOf(changes)) {
    // A resource's second change has to find the troubles of its first in the database.
    if (chunk.some(({ id }) => troubles.added.has(id))) {
      await reapplyMutesTo(tx, await placeChanged(tx, troubles));
      troubles = new TroubleChanges();
    }
    const drafts = await draftAll(tx, chunk);
    await writeRows(tx, drafts);
    await writeHistory(tx, drafts);
    await writeLinks(tx, drafts);
    await writeFindings(tx, drafts);
    await writeTroubles(tx, drafts, troubles);
    for (const draft of drafts) {
      tx.log.noteResource(draft.row.place_id, draft.change.id, topicsOf(draft));
    }
  }
  await reapplyMutesTo(tx, await placeChanged(tx, troubles));
}

/** Writing a resource applies the present mutes to it. */
export async function reapplyMutesTo(tx: Writing, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  const rows = await loadResources(tx, [...new Set(ids)]);
  await writeResources(
    tx,
    rows.map((row) => emptyChange({ id: row.public_id, key: keyOfRow(row) })),
  );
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
async function writeLinks(tx: Writing, drafts: ResourceDraft[]): Promise<void> {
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
