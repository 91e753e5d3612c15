import { applyPatch } from 'rfc6902';
import type { Operation } from 'rfc6902';
import { sameJson } from '@/lib/model/json';
import { toKubeObject } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { FileContents } from './file-contents';

/** Undefined where the patch does not fit the object. */
export function withJsonPatch(object: KubeObject, patch: unknown): KubeObject | undefined {
  const copy = structuredClone(object);
  try {
    const failures = applyPatch(copy, patch as Operation[]);
    return failures.some(Boolean) ? undefined : toKubeObject(copy);
  } catch {
    return undefined;
  }
}

/** crust-gather notes in annotations when it saw a change. They are no part of the object. */
function withoutStamps(stamped: KubeObject): { object: KubeObject; at?: Time; goneAt?: Time } {
  const {
    'crust-gather.io/added': added,
    'crust-gather.io/updated': updated,
    'crust-gather.io/deleted': deleted,
    ...others
  } = stamped.metadata.annotations ?? {};
  const annotations = Object.keys(others).length > 0 ? others : undefined;
  const object = { ...stamped, metadata: { ...stamped.metadata, annotations } };
  return { object, at: parseTime(updated), goneAt: parseTime(deleted) };
}

/**
 * A crust-gather recording keeps an object's first state, and beside it a JSON Patch for each later
 * one. Adds those states to the file of the first. Returns the line at which it had to give up.
 */
export function replayRecording(file: FileContents, patches: string[]): number | undefined {
  const [first] = file.objects;
  if (!first) return 1;
  let [last, stamped] = [first, first.read()];
  first.replace(withoutStamps(stamped).object);
  first.notes.recorded = {};
  for (const [index, line] of patches.entries()) {
    if (line.trim() === '') continue;
    const next = withJsonPatch(stamped, parsed(line));
    if (!next) {
      const why = 'its recording is broken, so this may not be its last state';
      last.notes.unchecked = [{ what: 'later changes', why }];
      return index + 1;
    }
    const { object, at, goneAt } = withoutStamps(next);
    // The engine takes an unchanged version for a repeat.
    if (next.metadata.resourceVersion === stamped.metadata.resourceVersion)
      delete object.metadata.resourceVersion;
    if (!sameJson(withoutStamps(next).object, withoutStamps(stamped).object))
      last = file.hold({ type: 'object', object, recorded: { at: goneAt ?? at } });
    last.notes.deletion = goneAt ? { at: goneAt } : undefined;
    file.noteTime(goneAt ?? at);
    stamped = next;
  }
  return undefined;
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
