import { EXPORT_VERSION, headerSchema, recordSchema } from '@/lib/export/format';
import type { ExportRecord, RecordOf } from '@/lib/export/format';
import type { KubeObject } from '@/lib/model/kube';
import { counted } from '@/lib/text/wording';
import { applyPatch, createPatch } from '@/server/store/history/patch';
import { UserError } from '@/server/common/user-error';

export interface ExportedResource extends RecordOf<'resource'> {
  /** Newest first. */
  revisions: RecordOf<'revision'>[];
}

export interface ExportedSource extends RecordOf<'source'> {
  controllers: Map<string, RecordOf<'controller'>>;
  resources: Map<string, ExportedResource>;
}

const MOST_PROBLEMS = 5;

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Revisions are much alike, and take little memory if they share what is equal. */
function sharingWith(other: KubeObject, body: KubeObject): KubeObject {
  const patch = createPatch(other, body);
  return patch ? (applyPatch(other, patch) as KubeObject) : other;
}

/** Reads an export line by line. A broken line is a warning, and the rest is kept. */
export class ExportReader {
  readonly sources: ExportedSource[] = [];
  private current?: ExportedSource;
  private isOpen = false;
  private lineNumber = 0;
  private problems = 0;

  constructor(
    private readonly path: string,
    private readonly warn: (text: string) => void,
  ) {}

  push(line: string): void {
    this.lineNumber++;
    if (line.trim() === '') return;
    const value = parseJson(line);
    if (value === undefined) return this.leaveOut('it is not JSON');
    const header = headerSchema.safeParse(value).data;
    if (header) return this.begin(header.version);
    if (!this.isOpen) return this.leaveOut('no header that can be read comes before it');

    const { data, error } = recordSchema.safeParse(value);
    if (data) return this.take(data);
    // Or the resources that follow would be taken for those of the source before.
    if ((value as Partial<ExportRecord> | null)?.type === 'source') this.current = undefined;
    const [issue] = error.issues;
    this.leaveOut(`${issue?.path.join('.') || 'the record'}: ${issue?.message}`);
  }

  end(): void {
    this.warnIfCutShort();
    const more = this.problems - MOST_PROBLEMS;
    if (more > 0) this.warn(`${this.path}: and ${more} more like these`);
    for (const { resources } of this.sources) {
      for (const { id, key, revisions } of resources.values()) {
        if (revisions.length > 0) continue;
        this.warn(`${this.path}: ${key.kind} ${key.name} has no revision, and was left out`);
        resources.delete(id);
      }
    }
  }

  /** Exports that were appended to each other have a header each. */
  private begin(version: number): void {
    if (version > EXPORT_VERSION) {
      throw new UserError(
        `${this.path} is an export of version ${version}, and this Crosscheck reads up to version ${EXPORT_VERSION}; upgrade Crosscheck`,
      );
    }
    this.warnIfCutShort();
    this.isOpen = true;
    this.current = undefined;
  }

  private take(record: ExportRecord): void {
    if (record.type === 'end') return this.finish(record);
    if (record.type === 'source') {
      this.current = { ...record, controllers: new Map(), resources: new Map() };
      return void this.sources.push(this.current);
    }
    if (!this.current) return this.leaveOut('no source comes before it');
    const { controllers, resources } = this.current;
    if (record.type === 'controller') controllers.set(record.id, record);
    else if (record.type === 'resource') resources.set(record.id, { ...record, revisions: [] });
    else this.addRevision(resources.get(record.resource), record);
  }

  private addRevision(owner: ExportedResource | undefined, record: RecordOf<'revision'>): void {
    if (!owner) return this.leaveOut('it is a revision of no resource that was read');
    const newer = owner.revisions.at(-1);
    if (newer && newer.number <= record.number) return this.leaveOut('it is out of order');
    const body = newer ? sharingWith(newer.body, record.body) : record.body;
    owner.revisions.push({ ...record, body });
  }

  private finish({ restricted, leftOut = [] }: RecordOf<'end'>): void {
    this.isOpen = false;
    for (const cluster of leftOut) {
      this.warn(
        `${this.path}: lacks cluster ${cluster}, where its exporter's rights could not be checked`,
      );
    }
    if (restricted === 0) return;
    const what = counted(restricted, 'piece of evidence', 'pieces of evidence');
    this.warn(`${this.path}: lacks ${what} that its exporter had no right to see`);
  }

  private warnIfCutShort(): void {
    if (this.isOpen)
      this.warn(`${this.path}: the export is cut short, so resources may be lacking`);
  }

  private leaveOut(why: string): void {
    if (++this.problems > MOST_PROBLEMS) return;
    this.warn(`${this.path}:${this.lineNumber}: left out: ${why}`);
  }
}
