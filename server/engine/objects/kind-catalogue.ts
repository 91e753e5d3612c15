import { guessPlural } from '@/lib/model/kind';
import type { KindInfo } from '@/lib/model/kind';
import { kindName } from '@/lib/model/kube';
import type { GroupKind, ObjectKey } from '@/lib/model/kube';
import { BUILT_IN_KINDS } from '@/lib/references/built-in-kinds';
import type { KindDirectory } from '@/lib/references/reference';
import { ensure, SetMap } from '../maps';

/** The kinds that a source serves or holds. */
export class KindCatalogue implements KindDirectory {
  private readonly byName = new Map<string, KindInfo>();
  private readonly byWord = new Map<string, KindInfo[]>();
  private readonly byGroup = new Map<string, KindInfo[]>();
  /** For each word that was tried as a kind and is none, the kinds in whose fields it stood. */
  private readonly askers = new SetMap<string, GroupKind>();

  constructor() {
    for (const kind of BUILT_IN_KINDS) this.add(kind);
  }

  get(kind: GroupKind): KindInfo | undefined {
    return this.byName.get(kindName(kind));
  }

  /** The same kinds, but a note is kept of those that the asker looks for in vain. */
  askedBy(asker: GroupKind | undefined): KindDirectory {
    return {
      inGroup: (group) => this.inGroup(group),
      named: (word) => {
        const found = this.named(word);
        if (found.length === 0 && asker) this.askers.add(word.toLowerCase(), asker);
        return found;
      },
    };
  }

  thatAskedFor({ kind }: GroupKind): ReadonlySet<GroupKind> {
    return this.askers.get(kind.toLowerCase());
  }

  /** Returns whether the kind is new. */
  add(info: KindInfo): boolean {
    const previous = this.get(info);
    this.byName.set(kindName(info), info);
    const lists = [
      ensure(this.byWord, info.kind.toLowerCase(), () => []),
      ensure(this.byGroup, info.group, () => []),
    ];
    for (const list of lists) list[previous ? list.indexOf(previous) : list.length] = info;
    return !previous;
  }

  /** A capture may hold objects without their CRD. */
  inferFrom({ group, kind, namespace }: ObjectKey): void {
    if (this.get({ group, kind })) return;
    const plural = guessPlural(kind);
    this.add({ group, kind, plural, version: '', shortNames: [], namespaced: namespace !== '' });
  }

  named(kind: string): readonly KindInfo[] {
    return this.byWord.get(kind.toLowerCase()) ?? [];
  }

  /** Finds a kind by its name or its plural, as an error message gives it, in a likely group. */
  mentioned(word: string, group: string): KindInfo | undefined {
    const lower = word.toLowerCase();
    const isIt = ({ kind, plural }: KindInfo): boolean =>
      [kind.toLowerCase(), plural].includes(lower);
    return ['', 'apps', 'batch', group].flatMap((likely) => this.inGroup(likely)).find(isIt);
  }

  /** A kind that a profile names in any case, as the source writes it. */
  spelled(written: GroupKind): GroupKind {
    return this.named(written.kind).find(({ group }) => group === written.group) ?? written;
  }

  inGroup(group: string): readonly KindInfo[] {
    return this.byGroup.get(group) ?? [];
  }

  /** An Event may name a kind without its group. */
  isClusterScoped({ group, kind }: { group?: string; kind: string }): boolean {
    const kinds = this.named(kind).filter((one) => one.group === (group ?? one.group));
    return kinds.length > 0 && !kinds.some(({ namespaced }) => namespaced);
  }

  pluralOf(kind: GroupKind): string {
    return this.get(kind)?.plural ?? guessPlural(kind.kind);
  }

  /** `shovels.rabbitmq.com`, as `kubectl` takes it. */
  resourceName(kind: GroupKind): string {
    return kind.group === '' ? this.pluralOf(kind) : `${this.pluralOf(kind)}.${kind.group}`;
  }
}
