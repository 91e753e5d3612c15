import type { Tables } from '../database/tables';
import { labelSetId, labelsText } from '../label-sets';

/** Gives sets of labels their ids, and collects those that the database may not have yet. */
export class LabelSets {
  readonly unstored: Tables['label_sets'][] = [];
  private readonly ids = new Map<string, number>();

  constructor(private readonly source: string) {}

  /** `storedId` is that of the set which the resource had before. */
  idOf(labels: Record<string, string> | undefined, storedId: number | undefined): number {
    const text = labelsText(labels);
    const known = this.ids.get(text);
    if (known !== undefined) return known;
    const id = labelSetId(this.source, text);
    this.ids.set(text, id);
    if (id !== storedId) this.unstored.push({ id, source: this.source, labels: text });
    return id;
  }
}
