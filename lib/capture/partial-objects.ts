import { asObject } from '@/lib/model/json';
import { groupOf, keyText, toKubeObject } from '@/lib/model/kube';
import type { GroupKind, ObjectKey } from '@/lib/model/kube';
import type { Unchecked } from '@/lib/model/verdict';
import { asOperand, quote } from '@/lib/text/shell-words';
import type { FileContents } from './file-contents';
import type { HeldObject } from './held-object';
import { nameOfKind } from './known-kinds';
import type { KnownKinds } from './known-kinds';
import type { EventRowPiece, PartialPiece } from './piece';

const UNKNOWN_KIND: GroupKind = { group: '', kind: 'Resource' };
const UNNAMED = 'unnamed';
/** Built-in kinds that no rule reads from a table, as people write them. */
const OTHER_BUILT_IN =
  /^(?:hpa|crds?|ev|csr|psp|(?:horizontalpodautoscaler|customresourcedefinition|apiservice|lease|endpointslice|\w+webhookconfiguration|volumeattachment|csi\w+)s?)$/;

/** The command that collects all of what a paste shows a part of. Capitals stand for what is not known. */
export function commandToGet({ kind, name, namespace }: Partial<ObjectKey>): string {
  const scope = namespace ? ['-n', namespace] : [];
  const subject = [asOperand(kind?.toLowerCase() ?? 'KIND'), asOperand(name ?? 'NAME')];
  return ['kubectl', ...scope, 'get', ...subject, '-o', 'yaml'].map(quote).join(' ');
}

function uncheckedOf(part: PartialPiece): Unchecked[] {
  const command = commandToGet(part);
  if (part.form === 'row') {
    const what = 'its spec, its references and how long it has been so';
    return [{ what, why: 'only a row of a table was given', command }];
  }
  const what = part.fields.status ? 'the rest of the object' : 'status';
  return [{ what, why: 'only a part of the object was given', command }];
}

/**
 * Makes objects of the rows and fragments that people paste. A part goes to the object that it
 * names. A status with no name goes to the only manifest that lacks one, as in "I applied this, and
 * it says that". Any other part becomes an object of its own.
 */
export class PartialObjects {
  /**
   * The rows whose status columns are empty, with their ages. Only of these does the age tell how long
   * they have been as they are.
   */
  readonly silentRows = new Map<HeldObject, number>();
  private readonly byName = new Map<string, HeldObject[]>();
  private readonly custom: HeldObject[] = [];
  private readonly fromRows = new Set<HeldObject>();
  /** Two tables that name no kind may show two kinds, whose objects have the same names. */
  private readonly kindsOfTables = new Map<object, GroupKind>();
  private readonly hasWholeCustom: boolean;
  private unnamed = 0;

  constructor(
    objects: HeldObject[],
    private readonly kinds: KnownKinds,
    private readonly warn: (text: string) => void,
  ) {
    for (const object of objects) this.index(object);
    this.hasWholeCustom = this.custom.some(({ uid }) => uid !== undefined);
  }

  get hasCustom(): boolean {
    return this.custom.length > 0;
  }

  add(part: PartialPiece, file: FileContents): void {
    if (OTHER_BUILT_IN.test(part.kind ?? '')) {
      if (file.isNamed)
        this.warn(`${file.path}: ${part.kind} is left out, as it is read only as YAML or JSON`);
      return;
    }
    const kind = this.kindOf(part);
    const known = this.completeKnown(part, kind);
    // In a folder of dumps, nobody meant this table as the thing to be judged.
    if (known === undefined && !kind && this.hasWholeCustom && !file.isNamed)
      return this.warn(`${file.path}: left out, as nothing says which kind it shows`);
    const object =
      known === undefined ? this.create(part, kind ?? this.standInKind(part), file) : known;
    if (!object) return;
    if (!object.read().status && part.age !== undefined) this.silentRows.set(object, part.age);
    else this.silentRows.delete(object);
    const { group, ...about } = object.key;
    for (const event of part.events ?? []) file.add({ ...event, about });
  }

  /** With nothing else to show, an event is all that is known of the object that it is about. */
  addSubjectOf({ about }: EventRowPiece, file: FileContents): void {
    const part = { type: 'partial', form: 'fragment', fields: {}, ...about } as const;
    const kind = this.kindOf(part);
    if (kind && this.kinds.isCustom(kind)) this.add(part, file);
  }

  private kindOf({ kind, apiVersion }: PartialPiece): GroupKind | undefined {
    if (kind === undefined) return undefined;
    const [word = '', ...labels] = kind.split('.');
    const group = apiVersion ? groupOf(apiVersion) : labels.join('.').replace(/^v\d\w*\./, '');
    return this.kinds.called(word, group) ?? { group, kind: nameOfKind(word) };
  }

  private standInKind({ table }: PartialPiece): GroupKind {
    if (!table) return UNKNOWN_KIND;
    const { size } = this.kindsOfTables;
    const kind = this.kindsOfTables.get(table) ?? {
      group: '',
      kind: UNKNOWN_KIND.kind + (size > 0 ? size + 1 : ''),
    };
    this.kindsOfTables.set(table, kind);
    return kind;
  }

  /** A part of no known kind can be about a whole object, a manifest, or a row of its own table. */
  private mayBeAbout(object: HeldObject, { table }: PartialPiece): boolean {
    if (!table || !object.notes.unchecked) return this.kinds.isCustom(object.key);
    return object.key.kind === this.kindsOfTables.get(table)?.kind;
  }

  /** Null where the input has several objects of its name, and undefined where it has none. */
  private completeKnown(
    part: PartialPiece,
    kind: GroupKind | undefined,
  ): HeldObject | null | undefined {
    const { name, namespace, fields } = part;
    const fitting = (name === undefined ? this.custom : (this.byName.get(name) ?? [])).filter(
      (other) =>
        (kind ? other.key.kind === kind.kind : this.mayBeAbout(other, part)) &&
        (!namespace || !other.key.namespace || namespace === other.key.namespace),
    );
    const object = fitting.find(({ uid }) => uid) ?? fitting[0];
    if (!object) return undefined;
    // It is one of several, and which of them cannot be told.
    if (fitting.some(({ key }) => keyText(key) !== keyText(object.key)))
      return name === undefined ? undefined : null;

    const whole = object.read();
    // A later row of the same name is a later state, as `kubectl get -w` prints them.
    const takesStatus = (!whole.status && !object.uid) || (name && this.fromRows.has(object));
    if (name === undefined && (fields.spec || (fields.status && !takesStatus))) return undefined;
    if (takesStatus && fields.status) {
      const spec = { ...asObject(fields.spec), ...asObject(whole.spec) };
      object.replace({ ...whole, spec, status: fields.status });
      object.notes.unchecked = uncheckedOf({ ...part, ...object.key });
      if (part.form !== 'row') this.fromRows.delete(object);
    }
    return object;
  }

  private create(
    part: PartialPiece,
    { group, kind }: GroupKind,
    file: FileContents,
  ): HeldObject | undefined {
    const name = part.name ?? (++this.unnamed === 1 ? UNNAMED : `${UNNAMED}-${this.unnamed}`);
    const object = toKubeObject({
      ...part.fields,
      apiVersion: part.apiVersion ?? (group ? `${group}/v1` : 'v1'),
      kind,
      metadata: { ...asObject(part.fields.metadata), name, namespace: part.namespace },
    });
    if (!object) return undefined;
    const notes = { unchecked: uncheckedOf(part), savedSingly: !part.isListing };
    const held = file.hold({ type: 'object', object, ...notes });
    this.kinds.learn(held);
    this.index(held);
    if (part.form === 'row') this.fromRows.add(held);
    return held;
  }

  private index(object: HeldObject): void {
    const namesakes = this.byName.get(object.key.name);
    if (namesakes) namesakes.push(object);
    else this.byName.set(object.key.name, [object]);
    if (this.kinds.isCustom(object.key)) this.custom.push(object);
  }
}
