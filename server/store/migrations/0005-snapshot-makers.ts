import type { Tx } from '../database/database';
import { fromJson, storable } from '../database/text';
import { runPortable } from './portable-sql';

interface Content {
  createdBy: string | null;
  request: { note: string };
}

const COLUMNS = `
  alter table snapshots add column created_by text;
  alter table snapshots add column note text not null default '';`;

/** Copies what a list of snapshots shows out of their contents, one at a time as each is large. */
export async function addSnapshotMakers(tx: Tx): Promise<void> {
  await runPortable(tx, COLUMNS);
  for (const { id } of await tx.db.selectFrom('snapshots').select('id').execute()) {
    const { content } = await tx.db
      .selectFrom('snapshots')
      .select('content')
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
    const { createdBy, request } = fromJson<Content>(content);
    await tx.db
      .updateTable('snapshots')
      .set({ created_by: createdBy && storable(createdBy), note: storable(request.note) })
      .where('id', '=', id)
      .execute();
  }
}
