// Keeps the table `troubles` in step with the verdicts, and notes what changed for place.ts. New troubles
// are left for place.ts to insert, so that each is written once, with its problem.
import { muteFor } from '@/lib/model/mutes';
import { findingKey, SEVERITIES } from '@/lib/model/verdict';
import { OWN_STATUS, troublesOf } from '@/lib/problems/trouble';
import type { Trouble } from '@/lib/problems/trouble';
import { deleteRows, insertRows, upsertRows } from '../database/bulk';
import { toFlag } from '../database/tables';
import type { Tables, TroubleRow } from '../database/tables';
import { digest, keyable } from '../database/text';
import type { ResourceDraft } from '../resources/draft';
import type { Writing } from '../sources/locks';
import { troubleOf } from './rows';

export type LoadedTrouble = Trouble & { row: TroubleRow };

export class TroubleChanges {
  /** By the public id of their resource, the new troubles. Their rows have no id yet. */
  readonly added = new Map<string, LoadedTrouble[]>();
  /** By id, the stored troubles that have changed, each as it was before. */
  readonly before = new Map<number, TroubleRow>();
  /** The names under which something else may now be found. */
  readonly names = new Set<string>();
  /** By id, the resources whose rows in the inbox are out of date, each with one of its troubles. */
  readonly resources = new Map<number, LoadedTrouble>();
}

export const withTrouble = (row: TroubleRow): LoadedTrouble =>
  Object.assign(troubleOf(row), { row });

type Stated = Pick<TroubleRow, 'key' | 'since' | 'mute_id' | 'trouble'>;

/** Causes and names are stored as digests, because they can be long. */
function statedTroubles(tx: Writing, draft: ResourceDraft): [Trouble, Stated][] {
  const { row, change, verdict, stateSince, findings } = draft;
  const isWell = findings.open.length === 0 && verdict.reported === 'ready';
  if (row.deleted_at !== null || isWell) return [];
  const { reported, claim, links, owned } = verdict;
  const mutes = new Map(findings.open.map(({ finding, mute }) => [findingKey(finding), mute]));
  const troubles = troublesOf({
    reported,
    claim,
    links,
    owned,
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
    Object.assign(trouble, {
      cause: digest(cause),
      offers: offers.map(digest),
      seeks: seeks.map(digest),
    });
    const stored = JSON.stringify(trouble);
    return [trouble, { key: keyable(key), since, mute_id: mute?.id ?? null, trouble: stored }];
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

/** Every rank of a wait sorts after this, and every other rank before it. */
export const WAIT_RANK = '1';

/** Text that sorts troubles as `placeTroubles` does, when it chooses which one to follow. */
function rankOf({ isWait, severity, since, resource }: Trouble): string {
  const time = Math.round(since).toString(36).padStart(9, '0');
  return `${Number(isWait)}${SEVERITIES.indexOf(severity)}${time}${resource}`;
}

export function nameRows(trouble: Trouble, id: number): Tables['trouble_names'][] {
  const rank = rankOf(trouble);
  return [
    ...trouble.offers.map((name) => ({ name, seeks: toFlag(false), trouble_id: id, rank })),
    ...trouble.seeks.map((name) => ({ name, seeks: toFlag(true), trouble_id: id, rank: '' })),
  ];
}

const UNPLACED = {
  id: 0,
  closed_at: null,
  resolution: null,
  problem: null,
  follows: null,
  precedence: 0,
  listed: 0,
} as const;

export async function writeTroubles(
  tx: Writing,
  drafts: ResourceDraft[],
  changes: TroubleChanges,
): Promise<void> {
  const updated: LoadedTrouble[] = [];
  const renamed: LoadedTrouble[] = [];
  const closed: LoadedTrouble[] = [];
  const noteNames = ({ offers }: Trouble): void =>
    offers.forEach((name) => changes.names.add(name));
  for (const draft of drafts) {
    const open = new Map(draft.troubles.map((row) => [row.key, row]));
    const added: LoadedTrouble[] = [];
    for (const [trouble, stated] of statedTroubles(tx, draft)) {
      const row = open.get(stated.key);
      open.delete(stated.key);
      if (!row) {
        const owner = { resource_id: draft.id, place_id: draft.row.place_id };
        added.push(Object.assign(trouble, { row: Object.assign(owner, stated, UNPLACED) }));
      } else if (row.trouble !== stated.trouble || row.mute_id !== stated.mute_id) {
        const changed = Object.assign(trouble, { row: { ...row, ...stated } });
        updated.push(changed);
        if (!changes.before.has(row.id)) changes.before.set(row.id, row);
        if (standingOf(row) === standingOf(stated)) continue;
        renamed.push(changed);
        noteNames(troubleOf(row));
      }
    }
    if (added.length > 0) changes.added.set(draft.change.id, added);
    added.forEach(noteNames);
    closed.push(...[...open.values()].map((row) => withTrouble(closing(tx, draft, row))));
  }

  const outdated = [...renamed, ...closed];
  outdated.forEach(noteNames);
  await deleteRows(
    tx,
    'trouble_names',
    'trouble_id',
    outdated.map(({ row }) => row.id),
  );
  const names = renamed.flatMap((trouble) => nameRows(trouble, trouble.row.id));
  await insertRows(tx, 'trouble_names', names, 'on conflict do nothing');

  // A wait that was never part of a problem leaves no history.
  const kept = [...updated, ...closed.filter(({ row }) => row.problem)];
  await upsertRows(
    tx,
    'troubles',
    ['id'],
    kept.map(({ row }) => row),
  );
  await deleteRows(
    tx,
    'troubles',
    'id',
    closed.flatMap(({ row }) => (row.problem ? [] : row.id)),
  );
  for (const { row } of closed) changes.before.delete(row.id);
  for (const trouble of kept) {
    if (trouble.row.problem) changes.resources.set(trouble.row.resource_id, trouble);
  }
}
