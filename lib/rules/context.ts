import type { Health, Outage } from '@/lib/controllers/health';
import type { AuditedWrite } from '@/lib/evidence/audit';
import type { Facts } from '@/lib/evidence/facts';
import type { MessageSeries } from '@/lib/evidence/message-series';
import type { Past } from '@/lib/evidence/past';
import type { SiblingNorms } from '@/lib/evidence/siblings';
import type { KindInfo } from '@/lib/model/kind';
import type { GroupKind, ObjectKey } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import type { Basis, Finding } from '@/lib/model/verdict';
import type { KindProfile } from '@/lib/profiles/schema';
import type { Reference } from '@/lib/references/reference';

/** What is known of an object's present revision, and of its earlier ones. */
export interface ObjectState {
  facts: Facts;
  past: Past;
}

/** Another object, as far as a rule may know it. */
export interface Neighbour {
  key: ObjectKey;
  createdAt?: Time;
  /** Absent for a kind with no state, such as a Secret. */
  state?: ObjectState;
  isResource: boolean;
  owners?: readonly { isLabelled?: boolean }[];
}

export interface Neighbourhood {
  childrenOf(owner: Neighbour): Neighbour[];
  /** Its owners, and theirs. */
  ancestorsOf(child: Neighbour): Neighbour[];
  /** The workloads whose pods a Service selects. */
  backendsOf(service: Neighbour): Neighbour[];
  referencesOf(resource: Neighbour): CheckedReference[];
  findingsOf(resource: Neighbour): readonly Finding[];
}

export type Lookup =
  | { presence: 'present'; found: Neighbour; missingKeys: string[]; keysUnchecked?: string }
  /** `isInferred` is set where a capture shows only that others of its kind were saved. */
  | { presence: 'missing'; goneAt?: Time; isInferred?: boolean }
  | { presence: 'unchecked'; why: string };

export type CheckedReference = Reference & Lookup;

/** An outage that concerns one kind, while its controller may work on with others. */
export interface KindOutage extends Outage {
  /** Set where it is known to hold only in these namespaces. */
  namespaces?: string[];
  /** Set where it is known to hold only for the resources that wait for an answer. */
  isOnlyForWaiting?: boolean;
  /** Set where it is forbidden to write the status. */
  isOfStatusWrites?: boolean;
}

export interface ControllerView {
  id: string;
  namespace: string;
  name: string;
  /** What the choice of this workload rests on. */
  basis: Basis;
  /** Completes "It was chosen because …". */
  because: string;
  health: Health;
  kindOutage?: KindOutage;
  /** Its roles now allow the status writes that its log shows were forbidden. */
  hasRegainedPermission: boolean;
  /** The present pods of each chosen workload, by its name, where pods can be seen. */
  pods: Record<string, string[]>;
}

/** A copy of the resource in another cluster that manages the same thing. */
export interface Rival {
  source: string;
  cluster: string;
  key: ObjectKey;
  activeFrom: Time;
  activeTo: Time;
}

/** All that a rule sees of one resource. Building it has no side effects. */
export interface RuleContext extends ObjectState {
  now: Time;
  /** The input does not say when it was taken, so it may be much later than `now`. */
  isUndated: boolean;
  /** Completes "Secret default/db …" for an object that was looked for and is not there. */
  absence: string;
  self: Neighbour;
  profile: KindProfile;
  crd: Pick<KindInfo, 'declaresStatus' | 'hasStatusSubresource' | 'mayReportState'>;
  /** The input left its status out, so nothing follows from its having none. */
  isStatusLeftOut: boolean;
  siblings: SiblingNorms;
  references: CheckedReference[];
  /** What its owner references point to. */
  owners: CheckedReference[];
  neighbourhood: Neighbourhood;
  namespaceIsTerminating: boolean;
  /** What its controller, its own pods and Events have said about it. */
  messages: readonly MessageSeries[];
  /** Its latest writes in an audit log, oldest first. */
  writes: readonly AuditedWrite[];
  /** Those of them that were refused, and that no successful write followed. */
  refusals: readonly AuditedWrite[];
  /** Whether each is being read up to the present, so that a silence in it is real. */
  covered: { logs: boolean; events: boolean };
  controller?: ControllerView;
  rivals: readonly Rival[];
  /** The findings of its last verdict. */
  open: readonly Finding[];
  /** Why a kind of evidence is partly read or out of date. Rules that depend on it are not run. */
  unsteady: { logs?: string; neighbours?: string };
  /** The kubeconfig context, and a kind's name as `kubectl` takes it. */
  kubectl: {
    context?: string;
    resourceName(kind: GroupKind): string;
    /** Set where only a part of the object was given, which may not even have its name. */
    getWhole?: string;
  };
}
