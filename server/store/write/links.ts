import { keyText } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import { deleteRows, insertRows } from '../database/bulk';
import { fromJson, keyable } from '../database/text';
import type { StoredVerdict } from '../rows';
import { ensurePlaces } from './places';
import type { ResourceDraft } from './resource-draft';
import type { Writing } from './writing';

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
