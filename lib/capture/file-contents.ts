import { latest } from '@/lib/model/extremes';
import { asObject, isObject, objectsIn } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import { toKubeObject } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { AuditLog } from './audit/audit-log';
import { HeldObject } from './held-object';
import { TAKEN_ANNOTATION, isInRancherBundle } from './layout';
import type { AuditPiece, ObjectPiece, Piece } from './piece';

/** What one file of a capture holds, apart from its logs. */
export class FileContents {
  readonly objects: HeldObject[] = [];
  readonly pieces: Exclude<Piece, ObjectPiece | AuditPiece>[] = [];
  /** Set where it has audit entries. The rotated files of one log share it. */
  audit: AuditLog | undefined;
  /** When the capture was taken, if this file says so. */
  takenAt: Time | undefined;
  /** The files that came after it in its archive are lost. */
  isInCutArchive = false;

  constructor(
    readonly path: string,
    /** The user named this very file. */
    readonly isNamed: boolean,
  ) {}

  get isEmpty(): boolean {
    return this.objects.length + this.pieces.length === 0 && !this.audit;
  }

  add(piece: Exclude<Piece, AuditPiece>): void {
    if (piece.type === 'object') this.hold(piece);
    else if (!this.joinsConditions(piece)) this.pieces.push(piece);
  }

  /** `jq '.status.conditions[]'` prints each condition as a document of its own. */
  private joinsConditions(piece: Piece): boolean {
    const [earlier, later] = [this.pieces.at(-1), piece].map((each) =>
      each?.type === 'partial' && each.form === 'condition'
        ? asObject(each.fields.status)
        : undefined,
    );
    const conditions = [earlier, later].flatMap((status) => objectsIn(status?.conditions));
    const types = new Set(conditions.map(({ type }) => type));
    if (!earlier || !later || types.size < conditions.length) return false;
    earlier.conditions = conditions;
    return true;
  }

  hold(piece: ObjectPiece): HeldObject {
    this.noteTime(parseTime(piece.object.metadata.annotations?.[TAKEN_ANNOTATION]));
    const held = new HeldObject(isInRancherBundle(this.path) ? fromRancherBundle(piece) : piece);
    this.objects.push(held);
    return held;
  }

  noteTime(time: Time | undefined): void {
    this.takenAt = latest([this.takenAt, time]);
  }

  ofType<Type extends Piece['type']>(type: Type): Extract<Piece, { type: Type }>[] {
    return this.pieces.filter((piece) => piece.type === type) as Extract<Piece, { type: Type }>[];
  }
}

/** The tool writes "null" for every empty value. It keeps few Secrets, and few of their keys. */
function fromRancherBundle(piece: ObjectPiece): ObjectPiece {
  const object = toKubeObject(withEmptyValues(piece.object)) ?? piece.object;
  return object.kind === 'Secret'
    ? { ...piece, object: { ...object, data: undefined }, savedSingly: true }
    : { ...piece, object };
}

function withEmptyValues(value: Json | undefined): Json {
  if (Array.isArray(value)) return value.map(withEmptyValues);
  if (!isObject(value)) return value === 'null' ? '' : (value ?? null);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, withEmptyValues(item)]),
  );
}
