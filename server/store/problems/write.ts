// Keeps the table `troubles` in step with the verdicts, and notes what changed for place.ts.
import { muteFor } from '@/lib/model/mutes';
import { findingKey } from '@/lib/model/verdict';
import { OWN_STATUS, troublesOf } from '@/lib/problems/trouble';
import type { Trouble } from '@/lib/problems/trouble';
import { deleteRows, insertRows, upsertRows } from '../database/bulk';
import { toFlag } from '../database/tables';
import type { Tables, TroubleRow } from '../database/tables';
import { digest, keyable } from '../database/text';
import type { ResourceDraft } from '../resources/draft';
import type { Writing } from '../sources/locks';
import { loadOpenTroubles, troubleOf } from './rows';

export interface TroubleChanges {
  /** By id, the open troubles that are new or changed, each as it was before. */
  before: Map<number, TroubleRow | undefined>;
  /** The names under which something else may now be found. */
  names: Set<string>;
  /** By id, the resources whose rows in the inbox are out of date, each with one of its troubles. */
  resources: Map<number, TroubleRow>;
}

type Stated = Pick<TroubleRow, 'key' | 'since' | 'mute_id' | 'trouble'>;

/** Causes and names are stored as digests, because they can be long. */
function statedTroubles(tx: Writing, draft: ResourceDraft): Stated[] {
  const { row, change, verdict, stateSince, findings } = draft;
  const isWell = findings.open.length === 0 && verdict.reported === 'ready';
  if (row.deleted_at !== null || isWell) return [];
  const mutes = new Map(findings.open.map(({ finding, mute }) => [findingKey(finding), mute]));
  const troubles = troublesOf({
    ...verdict,
    source: tx.source.key,
    id: change.id,
    key: change.key,
    stateSince,
    findings: findings.open.map(({ finding }) => finding),
    muted: new Set([...mutes].flatMap(([key, mute]) => (mute && !mute.problem ? key : []))),
  });
  const problem = draft.troubles.find(({ key }) => key === OWN_STATUS)?.problem ?? undefined;
  const resource = { cluster: tx.source.cluster, ...change.key, problem };
  return troubles.map((trouble) => {
    const { key, rule, since, cause, offers, seeks } = trouble;
    const mute = rule ? mutes.get(key) : muteFor(tx.mutes, resource, null, Date.now());
    const digests = { cause: digest(cause), offers: offers.map(digest), seeks: seeks.map(digest) };
    const stored = JSON.stringify({ ...trouble, ...digests });
    return { key: keyable(key), since, mute_id: mute?.id ?? null, trouble: stored };
  });
}

/** All that can move a trouble which follows this one. New wording does not. */
function standingOf(row: Stated): string {
  const { cause, offers, seeks, severity, isWait }: Trouble = troubleOf(row);
  return JSON.stringify([cause, offers, seeks, severity, isWait, row.since, row.mute_id]);
}

function closing(tx: Writing, { change, row }: ResourceDraft, open: TroubleRow): TroubleRow {
  const closed = change.closed.find((finding) => keyable(findingKey(finding)) === open.key);
  const resolution = closed?.resolution ?? (row.deleted_at === null ? 'fixed' : 'unobserved');
  return { ...open, closed_at: Math.max(closed?.at ?? tx.at, open.since), resolution };
}

type NameRow = Tables['trouble_names'];

function nameRows(row: TroubleRow): NameRow[] {
  const { offers, seeks } = troubleOf(row);
  const named = (name: string, isSought: boolean): NameRow => ({
    name,
    seeks: toFlag(isSought),
    trouble_id: row.id,
  });
  return [...offers.map((name) => named(name, false)), ...seeks.map((name) => named(name, true))];
}

export async function writeTroubles(
  tx: Writing,
  drafts: ResourceDraft[],
  changes: TroubleChanges,
): Promise<void> {
  const added: Omit<TroubleRow, 'id' | 'closed_at' | 'resolution' | 'problem' | 'follows'>[] = [];
  const updated: TroubleRow[] = [];
  const closed: TroubleRow[] = [];
  const renamed: TroubleRow[] = [];
  for (const draft of drafts) {
    const open = new Map(draft.troubles.map((row) => [row.key, row]));
    for (const stated of statedTroubles(tx, draft)) {
      const row = open.get(stated.key);
      open.delete(stated.key);
      if (!row) {
        const owner = { resource_id: draft.id, place_id: draft.row.place_id };
        added.push({ ...owner, ...stated, precedence: 0, listed: 0 });
      } else if (row.trouble !== stated.trouble || row.mute_id !== stated.mute_id) {
        updated.push({ ...row, ...stated });
        if (!changes.before.has(row.id)) changes.before.set(row.id, row);
        if (standingOf(row) !== standingOf(stated)) renamed.push(row);
      }
    }
    closed.push(...[...open.values()].map((row) => closing(tx, draft, row)));
  }

  const outdated = [...renamed, ...closed];
  await deleteRows(
    tx,
    'trouble_names',
    'trouble_id',
    outdated.map(({ id }) => id),
  );
  await upsertRows(tx, 'troubles', ['id'], [...updated, ...closed.filter((row) => row.problem)]);
  await deleteRows(
    tx,
    'troubles',
    'id',
    closed.flatMap(({ id, problem }) => (problem ? [] : id)),
  );
  await insertRows(tx, 'troubles', added);

  const known = new Set(drafts.flatMap(({ troubles }) => troubles.map(({ id }) => id)));
  // SQLite gives the id of a deleted row to the next one.
  for (const { id } of closed) {
    known.delete(id);
    changes.before.delete(id);
  }
  const reloaded = await loadOpenTroubles(
    tx,
    added.map((row) => row.resource_id),
  );
  const fresh = [...reloaded.values()].flat().filter(({ id }) => !known.has(id));
  const renamedIds = new Set(renamed.map(({ id }) => id));
  const named = [...fresh, ...updated.filter(({ id }) => renamedIds.has(id))];
  await insertRows(tx, 'trouble_names', named.flatMap(nameRows), 'on conflict do nothing');

  for (const { id } of fresh) changes.before.set(id, undefined);
  for (const row of [...fresh, ...updated, ...closed]) {
    if (row.problem) changes.resources.set(row.resource_id, row);
  }
  for (const row of [...outdated, ...named]) {
    for (const name of troubleOf(row).offers) changes.names.add(name);
  }
}
