import type { GroupKind, ObjectKey } from './kube';
import type { Time } from './time';

export const REPORTED_STATES = [
  'failed',
  'progressing',
  'deleting',
  'unknown',
  'suspended',
  'ready',
] as const;
export type ReportedState = (typeof REPORTED_STATES)[number];

/** Worst first. */
export const SEVERITIES = ['critical', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Most specific first: where several rules see one cause, the earliest here leads. */
export const RULE_IDS = [
  'controller-down',
  'competing-controllers',
  'suspend-ignored',
  'missing-reference',
  'orphaned',
  'starved-pool',
  'stale-failure',
  'false-success',
  'unrecorded-outcome',
  'stuck-deletion',
  'error-logs',
  'overdue',
  'conflicting-conditions',
  'warning-events',
  'unhealthy-dependency',
  'silent-status',
  'reverted-change',
  'stale-generation',
  'spec-not-applied',
  'stuck-progress',
  'never-settles',
  'flapping',
] as const;
export type RuleId = (typeof RULE_IDS)[number];

/**
 * How far a reading can be trusted, strongest first.
 *
 * - `declared`: by a profile, an API convention, a CRD's schema, a structured log key, an owner
 *   reference or `managedFields`
 * - `learned`: from this cluster, such as what the resource had before, or what its siblings have
 * - `guessed`: from words
 */
export const BASES = ['declared', 'learned', 'guessed'] as const;
export type Basis = (typeof BASES)[number];

/** What a reading or a finding rests on. Verdicts stored by the first release do not say. */
export interface Grounds {
  basis: Basis;
  /** Completes the sentence "This rests on …", as in "the Ready condition, an API convention". */
  on: string;
}

export const EVIDENCE_SOURCES = [
  'status',
  'reference',
  'event',
  'log',
  'history',
  'controller',
  'cluster',
] as const;
export type EvidenceSource = (typeof EVIDENCE_SOURCES)[number];

/** What Kubernetes must let a person read before they see a piece of evidence. */
export interface Right extends GroupKind {
  namespace: string;
  /** The key of another source, for evidence from another cluster. */
  source?: string;
}

/** The `pods/log` subresource, as a right's kind. */
export const POD_LOG = 'Pod/log';

/** No such resource is served, but RBAC can grant it: `list` on `events.audit.k8s.io`. */
export const AUDIT_LOG: Right = { group: 'audit.k8s.io', kind: 'Event', namespace: '' };

export const rightToRead = ({ group, kind, namespace }: ObjectKey): Right => ({
  group,
  kind,
  namespace,
});
export const rightToLogs = (namespace: string): Right => ({ group: '', kind: POD_LOG, namespace });
export const rightToEvents = (namespace: string): Right => ({
  group: '',
  kind: 'Event',
  namespace,
});

export interface Evidence {
  source: EvidenceSource;
  at: Time;
  text: string;
  /** Where it was read: a pod, a file, an event's reporter. */
  origin?: string;
  count?: number;
  /** Absent where the right to read the resource is enough. */
  needs?: Right;
}

/** What findings on different resources have in common. Those with one key are one problem. */
export interface Cause {
  /** Unique within a source. */
  key: string;
  /** A sentence about the cause alone, such as "Secret default/orders-uri does not exist". */
  title: string;
}

export interface Finding {
  rule: RuleId;
  /** Tells apart several findings of one rule on one resource. Empty where there can be only one. */
  target: string;
  severity: Severity;
  /** One sentence. It never quotes evidence that needs a right of its own. */
  summary: string;
  since: Time;
  evidence: Evidence[];
  /** The `kubectl` command that confirms it. */
  command: string;
  /** The rule on the same resource that describes this cause better. */
  causedBy?: RuleId;
  cause?: Cause;
  grounds?: Grounds;
}

/** A contradiction inside its grace period. It becomes a finding at `dueAt`, unless it ends first. */
export interface PendingFinding extends Pick<Finding, 'rule' | 'target' | 'summary' | 'since'> {
  dueAt: Time;
}

export function findingKey({ rule, target }: Pick<Finding, 'rule' | 'target'>): string {
  return `${rule} ${target}`;
}

export interface Unchecked {
  what: string;
  why: string;
  /** The `kubectl` command that collects what a capture lacks. */
  command?: string;
}

/** What a resource says about itself, and which field says it. */
export interface Claim {
  field?: string;
  /** `Ready=True`, `phase: Running`, or "no status". */
  text: string;
  reason?: string;
  message?: string;
  since?: Time;
  grounds?: Grounds;
}

/** `Ready=False (Denied)`. */
export function claimText({ text, reason }: Omit<Claim, 'since'>): string {
  return reason && !text.includes(reason) ? `${text} (${reason})` : text;
}

/** `Ready=False (Denied): no such role`. */
export function claimWithMessage(claim: Omit<Claim, 'since'>): string {
  return claimText(claim) + (claim.message ? `: ${claim.message}` : '');
}

/** `Ready=False (Denied: no such role)`. */
export function claimInFull({ text, reason, message }: Omit<Claim, 'since'>): string {
  const isRepeated =
    reason !== undefined && (text.endsWith(` ${reason}`) || text.startsWith(`${reason} `));
  const detail = [!isRepeated && reason, message].filter(Boolean).join(': ');
  return detail ? `${text} (${detail})` : text;
}

export const RELATIONS = ['input', 'output', 'owner'] as const;
export const PRESENCES = ['present', 'missing', 'unchecked'] as const;

/** An object that a resource names, and what was found there. */
export interface Link {
  relation: (typeof RELATIONS)[number];
  field: string;
  target: ObjectKey;
  presence: (typeof PRESENCES)[number];
  optional: boolean;
  /** Set where the target is itself a resource. */
  resourceId?: string;
  /** The keys that the resource needs, and that the Secret or ConfigMap lacks. */
  missingKeys?: string[];
}

/** A built-in object that a resource owns, directly or not, such as a Deployment or its Pod. */
export interface OwnedObject {
  key: ObjectKey;
  reported: ReportedState;
  /** What its status says, in a few words. Reading it takes the permission to read that object. */
  says: string;
}

export interface Verdict {
  reported: ReportedState;
  claim: Claim;
  /** Leading findings first, then worst first. */
  findings: Finding[];
  unchecked: Unchecked[];
  links: Link[];
  pending?: PendingFinding[];
  /** The unhealthy ones first. Only the first few of a long list are given. */
  owned?: OwnedObject[];
  /** Set where it reports `unknown` because its kind has no status by design. */
  isConfiguration?: boolean;
}
