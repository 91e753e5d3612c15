import type { Facts } from '@/lib/evidence/facts';
import type { Past } from '@/lib/evidence/past';
import type { Trace } from '@/lib/evidence/trace';
import type { GroupKind, ObjectKey } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import type { Evidence } from '@/lib/model/verdict';
import type { KindProfile } from '@/lib/profiles/schema';
import type { Reference } from '@/lib/references/reference';

/** Another object, as far as a rule may know it. */
export interface Neighbour {
  key: ObjectKey;
  createdAt?: Time;
  /** Absent for a kind with no state, such as a Secret. */
  state?: { facts: Facts; past: Past };
  /** Set on a resource that has been found stuck. */
  stuckSince?: Time;
  isResource: boolean;
}

export interface Neighbourhood {
  childrenOf(owner: Neighbour): Neighbour[];
  /** Its owners, and theirs. */
  ancestorsOf(child: Neighbour): Neighbour[];
  /** By a kind or its plural in any case, as an error message names it. */
  find(kind: string, namespace: string, name: string): Neighbour | undefined;
}

export type Lookup =
  | { presence: 'present'; found: Neighbour; missingKeys: string[]; keysUnchecked?: string }
  | { presence: 'missing'; goneAt?: Time }
  | { presence: 'unchecked'; why: string };

export type CheckedReference = Reference & Lookup;

export interface Outage {
  since: Time;
  /** Completes "Its controller …". */
  what: string;
  /** Its pods run, and only a Lease or a log says that it does not. */
  isInferred: boolean;
  evidence: Evidence[];
}

export interface ControllerView {
  id: string;
  namespace: string;
  name: string;
  /** `unknown` where its pods or its Lease cannot be seen at present. */
  health: 'running' | 'unknown' | Outage;
  /** Lists that keep being refused, even if it works on with other kinds. */
  refusal?: Outage;
}

/** A copy of the resource in another cluster that manages the same thing. */
export interface Rival {
  source: string;
  cluster: string;
  key: ObjectKey;
  activeFrom: Time;
  activeTo: Time;
}

/** One resource's evidence: all that a rule sees. */
export interface Dossier {
  now: Time;
  isCapture: boolean;
  self: Neighbour;
  facts: Facts;
  past: Past;
  profile: KindProfile;
  declaresStatus?: boolean;
  /** How many others of its kind and variant have a status. */
  reportingSiblings: number;
  /** How long others of its kind took from creation to ready. */
  usualDuration?: number;
  references: CheckedReference[];
  neighbourhood: Neighbourhood;
  namespaceIsTerminating: boolean;
  traces: readonly Trace[];
  /** Whether each is being read up to the present, so that a silence in it is real. */
  covered: { logs: boolean; events: boolean; children: boolean; neighbours: boolean };
  controller?: ControllerView;
  rivals: readonly Rival[];
  /** The kubeconfig context, and a kind's name as `kubectl` takes it. */
  kubectl: { context?: string; resourceName(kind: GroupKind): string };
}
