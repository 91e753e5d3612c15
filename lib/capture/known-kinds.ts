import { isBuiltIn } from '@/lib/model/built-in';
import { asObject, asText, objectsIn } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { guessPlural, kindFromCrd } from '@/lib/model/kind';
import type { KindInfo } from '@/lib/model/kind';
import { groupOf, kindName, toKubeObject } from '@/lib/model/kube';
import type { GroupKind, KubeObject } from '@/lib/model/kube';
import { BUILT_IN_KINDS } from '@/lib/references/built-in-kinds';
import type { HeldObject } from './held-object';

const CRD = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
const SELF_LINK = /^\/(?:api|apis\/([^/]+))\/([^/]+)\/(?:namespaces\/[^/]+\/)?([^/]+)\/[^/]+/;

/** Groups that a well-known aggregated API server serves, for a capture with no APIServices. */
const AGGREGATED_GROUP =
  /^(?:(?:apps|authorization|build|image|oauth|project|quota|route|security|template|user)\.openshift\.io|packages\.operators\.coreos\.com|(?:custom|external)\.metrics\.k8s\.io)$/;

/** A kind's name from its plural or its lower-case form. Only a CRD could give its inner capitals. */
export function nameOfKind(word: string): string {
  if (/^[A-Z]/.test(word)) return word;
  const singular = word.endsWith('ies')
    ? `${word.slice(0, -3)}y`
    : word.replace(/(?<=ss|x|sh|[nrt]ch|[^o]us)es$|(?<![sui])s$/, '');
  return singular.charAt(0).toUpperCase() + singular.slice(1);
}

export function isBareCrd(value: JsonObject): boolean {
  return asText(asObject(asObject(value.spec)?.names)?.kind) !== undefined;
}

/** The kinds that one cluster's capture knows of: built in, declared by a CRD, or merely seen. */
export class KnownKinds {
  private readonly kinds = new Map(BUILT_IN_KINDS.map((kind) => [kindName(kind), kind]));

  private readonly declared = new Set<string>();
  /** For each group that has an APIService, whether that hands it to another server. */
  private readonly isAggregated = new Map<string, boolean>();
  /** The kinds that have objects here, and that no CRD describes. */
  private readonly inferred = new Map<string, KindInfo>();

  learn(object: HeldObject): void {
    const { group, kind, namespace } = object.key;
    const declared = kind === CRD.kind ? kindFromCrd(object.read()) : undefined;
    if (declared) {
      this.kinds.set(kindName(declared), declared);
      this.declared.add(kindName(declared));
      this.inferred.delete(kindName(declared));
    }
    if (kind === 'APIService' && group === 'apiregistration.k8s.io') {
      const spec = asObject(object.read().spec);
      this.isAggregated.set(asText(spec?.group) ?? '', asObject(spec?.service) !== undefined);
    }

    if (this.kinds.has(kindName({ group, kind }))) return;
    const version = object.read().apiVersion.split('/').at(-1) ?? '';
    const seen = {
      group,
      kind,
      version,
      plural: guessPlural(kind),
      shortNames: [],
      namespaced: namespace !== '',
    };
    this.kinds.set(kindName(seen), seen);
    if (!isBuiltIn(seen)) this.inferred.set(kindName(seen), seen);
  }

  get withoutCrd(): KindInfo[] {
    return [...this.inferred.values()];
  }

  /**
   * Whether a CRD serves the kind, as a live cluster would tell us. Few captures hold every CRD, so
   * a kind is custom unless Kubernetes itself or an aggregated API server is known to serve it.
   */
  isCustom(kind: GroupKind): boolean {
    if (this.declared.has(kindName(kind))) return true;
    if (isBuiltIn(kind)) return false;
    return !(this.isAggregated.get(kind.group) ?? AGGREGATED_GROUP.test(kind.group));
  }

  get(kind: GroupKind): KindInfo | undefined {
    return this.kinds.get(kindName(kind));
  }

  withPlural(group: string, plural: string): KindInfo | undefined {
    return [...this.kinds.values()].find((kind) => kind.group === group && kind.plural === plural);
  }

  /** As kubectl finds a kind: by its name, its plural or a short name, in a group if one is given. */
  called(word: string, group: string): KindInfo | undefined {
    const lower = word.toLowerCase();
    return [...this.kinds.values()].find(
      (known) =>
        (group === '' || known.group === group) &&
        [known.kind.toLowerCase(), known.plural, ...known.shortNames].includes(lower),
    );
  }

  /** Go clients leave out the kind of what they fetch, so tools that save it often do too. */
  complete(value: JsonObject): KubeObject | undefined {
    if (isBareCrd(value)) return toKubeObject(value, CRD);
    if (asObject(value.involvedObject))
      return toKubeObject(value, { apiVersion: 'v1', kind: 'Event' });

    const metadata = asObject(value.metadata);
    const [, group = '', version, plural] = SELF_LINK.exec(asText(metadata?.selfLink) ?? '') ?? [];
    const known = plural
      ? this.withPlural(group, plural)
      : this.onlyKindIn(objectsIn(metadata?.managedFields)[0]?.apiVersion);
    if (!known) return undefined;
    const apiVersion = [known.group, version ?? known.version].filter(Boolean).join('/');
    return toKubeObject(value, { apiVersion, kind: known.kind });
  }

  private onlyKindIn(apiVersion: unknown): KindInfo | undefined {
    const group = groupOf(asText(apiVersion) ?? '');
    const declared = [...this.kinds.values()].filter((kind) => kind.group === group);
    return declared.length === 1 && declared[0]?.declaresStatus !== undefined
      ? declared[0]
      : undefined;
  }
}
