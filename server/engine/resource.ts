import type { Facts } from '@/lib/evidence/facts';
import type { Past } from '@/lib/evidence/past';
import type { SpecDigest } from '@/lib/evidence/spec-digest';
import { sameJson } from '@/lib/model/json';
import type { Time } from '@/lib/model/time';
import { findingKey } from '@/lib/model/verdict';
import type { Verdict } from '@/lib/model/verdict';
import type { KindProfile } from '@/lib/profiles/schema';
import type { Reference } from '@/lib/references/reference';
import type { Rival } from '@/lib/rules/dossier';
import type { SpanLog } from '@/lib/timeline/spans';
import { emptyChange } from './batch';
import type { ClosedFinding, ExternalClaim, ResourceChange, ResourceIdentity } from './batch';
import type { Entry } from './entry';
import type { Journal } from './journal';

/** The parts of an object that the rules read. */
export interface State {
  facts: Facts;
  past: Past;
}

/** An object that is judged. */
export interface Resource extends SpanLog {
  id: string;
  entry: Entry;
  state: State;
  profile: KindProfile;
  references: Reference[];
  spec: SpecDigest;
  /** The kind whose controller looks after it: its own or, for a built-in object, its owner's. */
  controllerKind: string;
  /** The time of its latest revision, and how many have been seen. */
  revisedAt: Time;
  revisions: number;
  journal?: Journal;
  verdict?: Verdict;
  /** When it began to wait for its first verdict. */
  waitingSince?: Time;
  claim?: ExternalClaim;
  rivals?: Rival[];
  /** What the store has not been told yet. */
  change?: ResourceChange;
}

export function identityOf({ id, entry: { key, uid, createdAt } }: Resource): ResourceIdentity {
  return { id, key, uid, createdAt };
}

export function changeOf(resource: Resource): ResourceChange {
  resource.change ??= emptyChange(identityOf(resource));
  return resource.change;
}

export function takeChange(resource: Resource): ResourceChange[] {
  const { change } = resource;
  resource.change = undefined;
  return change ? [change] : [];
}

function closeFindings(
  before: Verdict | undefined,
  after: Verdict | undefined,
  at: Time,
): ClosedFinding[] {
  const stillOpen = new Set(after?.findings.map(findingKey));
  const resolution = after ? 'fixed' : 'unobserved';
  return (before?.findings ?? [])
    .filter((finding) => !stillOpen.has(findingKey(finding)))
    .map(({ rule, target }) => ({ rule, target, at, resolution }));
}

export function* withFindings(resources: Iterable<Resource>): Generator<Resource> {
  for (const resource of resources) if (resource.verdict?.findings.length) yield resource;
}

export function setVerdict(resource: Resource, verdict: Verdict, at: Time): void {
  if (sameJson(resource.verdict, verdict)) return;
  const change = changeOf(resource);
  if (resource.verdict?.findings.length)
    change.closed.push(...closeFindings(resource.verdict, verdict, at));
  change.verdict = resource.verdict = verdict;
}

/** The last word on a resource that is no longer observed. */
export function finalChange(
  change: ResourceChange,
  { open }: Pick<SpanLog, 'open'>,
  verdict: Verdict,
  at: Time,
): ResourceChange {
  return {
    ...change,
    spans: [...change.spans, ...open.map((span) => ({ ...span, to: Math.max(at, span.from) }))],
    closed: [...change.closed, ...closeFindings(verdict, undefined, at)],
    verdict: { ...verdict, findings: [], unchecked: [] },
    goneAt: at,
  };
}
