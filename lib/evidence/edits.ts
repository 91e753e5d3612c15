import type { Writer } from '@/lib/model/history';
import { HOUR } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { FieldChange } from './spec-digest';

interface Edit {
  at: Time;
  writer: Writer;
  byController: boolean;
  changes: FieldChange[];
}

/** One writer's change to a field, and another's undoing of it. */
export interface Reversal {
  id: number;
  field: string;
  /** Absent where the change was a removal. */
  value?: string;
  madeAt: Time;
  madeBy: string;
  undoneAt: Time;
  undoneBy: Writer;
  byController: boolean;
  /** False once the field has been changed again. */
  stands: boolean;
}

export interface EditHistory {
  /** The latest change to each of the fields that changed last. */
  edits?: (FieldChange & { at: Time; by: string })[];
  reversals?: Reversal[];
}

/** Later than this, going back to an old value is a change of its own. */
const UNDO_WINDOW = 12 * HOUR;
const KEPT_EDITS = 16;
const KEPT_REVERSALS = 12;

function reversalOf(history: EditHistory, change: FieldChange, edit: Edit): Reversal[] {
  const made = history.edits?.find((earlier) => earlier.id === change.id);
  const field = made?.field ?? change.field;
  if (!made || !field || made.before !== change.after) return [];
  const isAnotherWriter = edit.writer.name !== undefined && edit.writer.name !== made.by;
  if (!isAnotherWriter || edit.at - made.at > UNDO_WINDOW) return [];
  return [
    {
      id: change.id,
      field,
      value: made.value,
      madeAt: made.at,
      madeBy: made.by,
      undoneAt: edit.at,
      undoneBy: edit.writer,
      byController: edit.byController,
      stands: true,
    },
  ];
}

export function recordEdit(history: EditHistory, edit: Edit): void {
  const changed = new Set(edit.changes.map((change) => change.id));
  const fresh = edit.changes.flatMap((change) => reversalOf(history, change, edit));
  const earlier = (history.reversals ?? []).map((reversal) =>
    changed.has(reversal.id) ? { ...reversal, stands: false } : reversal,
  );
  history.reversals = [...earlier, ...fresh].slice(-KEPT_REVERSALS);

  const by = edit.writer.name;
  const untouched = (history.edits ?? []).filter((change) => !changed.has(change.id));
  const made =
    by === undefined ? [] : edit.changes.map((change) => ({ ...change, at: edit.at, by }));
  history.edits = [...untouched, ...made].slice(-KEPT_EDITS);
}
