import { groupBy } from '@/lib/model/group-by';
import { groupOf, keyText, kindName } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import type { KindCoverage, ObjectGone } from '@/lib/model/observation';
import type { CaptureSelection } from './capture-selection';
import type { FileContents } from './file-contents';
import type { HeldObject } from './held-object';
import type { KnownKinds } from './known-kinds';
import { listedNamespaceOf } from './layout';
import type { PickingTool } from './layout';
import type { ListPiece, RefusalPiece } from './piece';

/** It holds as of the capture's time, which is known only once the logs have been read. */
export type Listing = Omit<KindCoverage, 'at'> | Omit<ObjectGone, 'at'>;

interface Context {
  kinds: KnownKinds;
  selection: CaptureSelection;
  tool: PickingTool | undefined;
  objects: HeldObject[];
  warn(text: string): void;
}

/** What a capture's lists and refusals say of the objects that it does not hold. */
export function listingsOf(files: FileContents[], context: Context): Listing[] {
  const all = files.flatMap((file) => {
    const itemsOf = groupBy(file.objects, ({ notes }) => notes.list);
    return [
      ...file
        .ofType('list')
        .flatMap((list) => ofList(list, itemsOf.get(list) ?? [], file.path, context)),
      ...file.ofType('refusal').flatMap((refusal) => ofRefusal(refusal, context)),
    ];
  });
  // Last, so that one whole list outweighs another that is broken.
  const isListed = (item: Listing): number =>
    Number(item.type === 'coverage' && item.state === 'listed');
  return all.sort((a, b) => isListed(a) - isListed(b));
}

function ofList(
  list: ListPiece,
  items: HeldObject[],
  path: string,
  { kinds, selection, tool }: Context,
): Listing[] {
  // A plain List may be any handful of objects, so it says nothing unless it is broken.
  if (tool === 'insights' || (list.whole && !list.of)) return [];
  const places = new Map<string, Omit<ObjectKey, 'name'>>();
  for (const { key } of items) places.set(`${kindName(key)} ${key.namespace}`, key);
  if (list.of && items.length === 0) {
    const { apiVersion, kind } = list.of;
    places.set('', { group: groupOf(apiVersion), kind, namespace: listedNamespaceOf(path) ?? '' });
  }

  const state = list.whole ? 'listed' : 'failing';
  const why = list.whole ? undefined : `the list in ${path} is not whole`;
  return [...places.values()].flatMap(({ group, kind, namespace: place }): Listing[] => {
    const selected = selection.hasKind({ group, kind });
    const namespace = kinds.get({ group, kind })?.namespaced === false ? '' : place || undefined;
    // must-gather lists only the CRDs that it was led to.
    const isTrimmed = tool === 'must-gather' && kind === 'CustomResourceDefinition';
    if (namespace === undefined || isTrimmed || (selected && !list.whole)) return [];
    return [{ type: 'coverage', group, kind, namespace, state, selected, why }];
  });
}

function ofRefusal(refusal: RefusalPiece, { kinds, selection, objects, warn }: Context): Listing[] {
  const { group, plural, name, why } = refusal;
  const known = kinds.withPlural(group, plural);
  const namespace = known?.namespaced === false ? '' : refusal.namespace;
  if (!known || namespace === undefined) {
    const lack = known ? 'a command with -n above it' : 'the CRD of that kind';
    if (name !== undefined) warn(`${why}: this is of no use without ${lack}`);
    return [];
  }
  const { kind } = known;
  if (name === undefined) {
    const selected = selection.hasKind(known);
    return [{ type: 'coverage', group, kind, namespace, state: 'forbidden', selected, why }];
  }
  const key = { group, kind, namespace, name };
  const isHeld = objects.some((object) => keyText(object.key) === keyText(key));
  return isHeld ? [] : [{ type: 'gone', key }];
}
