import { groupBy } from '@/lib/model/group-by';
import type {
  Batch,
  ControllerChange,
  ExternalClaim,
  Gap,
  KindStatus,
} from '@/server/engine/batch';
import { deleteRows, insertRows, upsertRows } from '../database/bulk';
import type { Tx } from '../database/database';
import { toFlag } from '../database/tables';
import { keyable } from '../database/text';
import { activityRows, writeActivity } from '../history/activity';
import { writeResources } from '../resources/write';
import { isSilent } from './liveness';
import type { Writing } from './locks';

async function writeStatus(tx: Writing, { at, status, resources }: Batch): Promise<void> {
  const { source } = tx;
  const isBack = status.state === 'live' || resources.length > 0;
  const shown = {
    state: status.state,
    since: status.since,
    why: status.why ?? null,
    ready: toFlag(status.ready),
    unread: JSON.stringify(status.unread),
    warnings: JSON.stringify(status.warnings),
    retired: isBack ? toFlag(false) : source.retired,
  };
  const columns = Object.keys(shown) as (keyof typeof shown)[];
  if (isSilent(source) || columns.some((column) => shown[column] !== source[column])) {
    tx.log.note('sources');
  }
  await tx.db
    .updateTable('sources')
    .set({ ...shown, present: at, heartbeat_at: Date.now() })
    .where('key', '=', source.key)
    .execute();
}

async function writeKinds(tx: Writing, kinds: KindStatus[]): Promise<void> {
  if (kinds.length > 0) tx.log.note('kinds', 'controllers');
  const rows = kinds.map((kind) => ({
    source: tx.source.key,
    api_group: keyable(kind.group),
    kind: keyable(kind.kind),
    plural: kind.plural,
    selected: toFlag(kind.selected),
    custom: toFlag(kind.custom),
    state: kind.state,
    why: kind.why ?? null,
    controller_id: kind.controllerId ?? null,
    controller_why: kind.controllerWhy ?? null,
    printer_columns: kind.printerColumns?.length ? JSON.stringify(kind.printerColumns) : null,
  }));
  await upsertRows(tx, 'kinds', ['source', 'api_group', 'kind'], rows);
}

type Happening = ControllerChange['happenings'][number];

/** An image's key is its container's name and then the image. */
const containerOf = ({ key }: Pick<Happening, 'key'>): string => key.replace(/ .*/, '');

/** Each container whose pods all run an earlier image again, and not the one that came last. */
async function rollbacks(tx: Writing, id: string, happenings: Happening[]): Promise<Happening[]> {
  const running = groupBy(
    happenings.filter(({ type }) => type === 'image'),
    containerOf,
  );
  if (running.size === 0) return [];
  const stored = await tx.db
    .selectFrom('happenings')
    .select(['key', 'at', 'text'])
    .where('controller_id', '=', id)
    .where('type', '=', 'image')
    .orderBy('at', 'desc')
    .execute();
  return [...running].flatMap(([container, [image, ...others]]) => {
    const last = stored.find((one) => containerOf(one) === container);
    if (!image || others.length > 0 || !last || last.text === image.text) return [];
    if (!stored.some(({ text }) => text === image.text)) return [];
    // If a rollout is undone before the old pods have gone, they do not tell when.
    const at = image.at > last.at ? image.at : Math.max(tx.at, last.at + 1);
    return { ...image, key: `${image.key} ${at}`, at };
  });
}

async function writeControllers(tx: Writing, changes: ControllerChange[]): Promise<void> {
  for (const { status, happenings, activity } of changes) {
    tx.log.note('controllers');
    const { id } = status;
    const row = { id, source: tx.source.key, updated_at: tx.at, status: JSON.stringify(status) };
    await upsertRows(tx, 'controllers', ['id'], [row]);
    const all = [...happenings, ...(await rollbacks(tx, id, happenings))];
    const happened = all.map(({ key, type, at, text }) => ({
      controller_id: id,
      key: keyable(key),
      type,
      at,
      text,
    }));
    // Every pod of an image reports it, and the image has been running since the earliest.
    const keepEarliest = `on conflict (controller_id, key) do update
      set at = excluded.at, text = excluded.text where excluded.at < happenings.at`;
    for (const row of happened) await insertRows(tx, 'happenings', [row], keepEarliest);
    const errors = activityRows(activity).map((item) => ({ controller_id: id, ...item }));
    await writeActivity(tx, 'controller_activity', errors);
  }
}

export async function writeGaps(tx: Tx, source: string, gaps: Gap[]): Promise<void> {
  const rows = gaps.map(({ kind, from, to, why }) => ({
    source,
    api_group: keyable(kind?.group ?? ''),
    kind: keyable(kind?.kind ?? ''),
    from_at: from,
    to_at: to,
    why,
  }));
  await upsertRows(tx, 'gaps', ['source', 'api_group', 'kind', 'from_at'], rows);
}

async function writeClaims(tx: Writing, claims: ExternalClaim[]): Promise<void> {
  if (claims.length === 0 || tx.source.upload_bytes !== null) return;
  const latest = new Map(claims.map((claim) => [claim.resourceId, claim]));
  await deleteRows(tx, 'claims', 'public_id', [...latest.keys()]);
  const rows = [...latest.values()].flatMap((claim) => {
    if (claim.identity === null) return [];
    const [source, identity] = [tx.source.key, keyable(claim.identity)];
    return { public_id: claim.resourceId, source, identity, claim: JSON.stringify(claim) };
  });
  await upsertRows(tx, 'claims', ['public_id'], rows);
}

export async function writeBatch(tx: Writing, batch: Batch): Promise<void> {
  await writeStatus(tx, batch);
  await writeKinds(tx, batch.kinds);
  await writeResources(tx, batch.resources);
  await writeControllers(tx, batch.controllers);
  await writeClaims(tx, batch.claims);
  await writeGaps(tx, tx.source.key, batch.gaps);
  if (batch.gaps.length > 0) tx.log.note('sources', 'resources');
}
