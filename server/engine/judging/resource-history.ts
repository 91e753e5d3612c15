import type { SiblingNorms } from '@/lib/evidence/siblings';
import { NONE } from '@/lib/model/compact';
import type { Activity, LaneReading, Span } from '@/lib/model/history';
import { sameJson } from '@/lib/model/json';
import { displayName } from '@/lib/model/kube';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { findingKey } from '@/lib/model/verdict';
import type { Verdict } from '@/lib/model/verdict';
import type { CheckedReference, ObjectState, RuleContext } from '@/lib/rules/context';
import { TONE_OF_STATE } from '@/lib/status/signal';
import { recordLanes } from '@/lib/timeline/spans';
import type { SpanLog } from '@/lib/timeline/spans';
import { emptyChange } from '../batch';
import type { ClosedFinding, RecalledResource, ResourceChange, ResourceIdentity } from '../batch';
import { BEING_READ } from '../objects/lookups';
import { memoryOf } from '../objects/memory';
import type { Resource, UnsentRevision } from '../objects/object-index';
import { asSiblingsShow } from './context';
import { obstacleTo } from './verdict';

function reportedLane({ facts, past }: ObjectState): LaneReading {
  const { state: status, claim } = facts.status;
  const since = past.sinceIsBound ? undefined : past.stateSince;
  const { reason, message } = claim;
  return {
    kind: 'reported',
    type: 'Reported',
    status,
    tone: TONE_OF_STATE[status],
    reason,
    message,
    since,
  };
}

/** The lanes of a timeline that follow from the object alone. */
function lanesOf(state: ObjectState, { writtenAt, seenAt }: UnsentRevision): LaneReading[] {
  const { facts, past } = state;
  const lanes = [reportedLane(state), ...facts.status.lanes];
  if (facts.generation === undefined) return lanes;
  const status = String(past.editedGeneration ?? facts.generation);
  const editedAt = writtenAt < seenAt ? writtenAt : undefined;
  const since = facts.generation === 1 ? facts.createdAt : editedAt;
  return [...lanes, { kind: 'generation', type: 'generation', status, tone: 'neutral', since }];
}

function referenceLane(reference: CheckedReference, createdAt: Time): LaneReading[] {
  if (reference.presence === 'unchecked') return [];
  const [kind, type] = ['reference' as const, displayName(reference.target)];
  if (reference.presence === 'missing') {
    const tone = reference.optional || reference.role === 'output' ? 'neutral' : 'bad';
    return [{ kind, type, status: 'missing', tone, since: reference.goneAt }];
  }
  const { found, missingKeys } = reference;
  if (missingKeys.length > 0) {
    return [
      { kind, type, status: 'incomplete', tone: 'bad', reason: `no key ${missingKeys.join(', ')}` },
    ];
  }
  const since = found.createdAt && Math.max(found.createdAt, createdAt);
  return [{ kind, type, status: 'present', tone: 'good', since }];
}

/**
 * A resource that is selected again has spans in the store that are not recalled. Counting on from the
 * seconds since 2020 keeps clear of their serials.
 */
const firstSerial = (at: Time): number =>
  Math.max(0, Math.floor((at - Date.UTC(2020, 0)) / SECOND));

function identityOf({ id, object: { key, uid, createdAt } }: Resource): ResourceIdentity {
  return { id, key, uid, createdAt };
}

/** What the store has been told of one resource, and what it has yet to be told. */
export class ResourceHistory implements SpanLog {
  open: readonly Span[];
  lastSerial: number;
  verdict: Verdict | undefined;
  private change: ResourceChange | undefined;
  private isNew: boolean;

  constructor(
    private readonly subject: Resource | ResourceIdentity,
    recalled: RecalledResource | undefined,
    seenAt: Time,
  ) {
    this.open = recalled?.openSpans ?? NONE;
    this.lastSerial = recalled?.lastSerial ?? firstSerial(seenAt);
    this.verdict = recalled?.verdict;
    this.isNew = !recalled;
  }

  private get unsent(): ResourceChange {
    const { subject } = this;
    return (this.change ??= emptyChange('object' in subject ? identityOf(subject) : subject));
  }

  addActivity(activity: Activity[]): void {
    for (const row of activity) this.unsent.activity.push(row);
  }

  addRevisions(resource: Resource, siblings: SiblingNorms): void {
    const revisions = resource.unsent;
    resource.unsent = NONE;
    for (const revision of revisions) {
      const { body, writer, writtenAt, seenAt, watched } = revision;
      const state = asSiblingsShow(revision.state, siblings);
      const moment = {
        at: seenAt,
        watched,
        generation: state.facts.generation,
        writer: writer.name,
      };
      const spans = recordLanes(
        this,
        lanesOf(state, revision),
        moment,
        ({ kind }) => kind !== 'reference',
      );
      // The spans now hold all that the lanes did, so there is no need to keep both.
      revision.state.facts.status.lanes = NONE;
      this.unsent.revisions.push({ at: writtenAt, body, writer });
      this.unsent.spans.push(...spans);
      if (resource.revisionCount > 1) this.unsent.memory = memoryOf(resource.state.past);
      // It may have been stored as gone, when it was selected before.
      if (this.isNew) this.unsent.goneAt = null;
      this.isNew = false;
    }
  }

  /** Brings up to date the lanes that depend on other objects. */
  addLanes(context: RuleContext): void {
    const { references, facts, now } = context;
    const beingRead = references.filter((reference) => obstacleTo(reference) === BEING_READ);
    // A lane whose target cannot be seen for the moment stays as it was.
    const unseen = beingRead.map(({ target }) => displayName(target));
    const lanes = references
      .filter((reference) => !beingRead.includes(reference))
      .flatMap((reference) => referenceLane(reference, facts.createdAt ?? 0));
    const isReread = this.open.some(
      ({ kind, status }) => kind === 'reported' && status !== facts.status.state,
    );
    const covers = ({ kind, type }: Span): boolean =>
      kind === 'reference' ? !unseen.includes(type) : isReread && kind === 'reported';
    const all = isReread ? [reportedLane(context), ...lanes] : lanes;
    const spans = recordLanes(this, all, { at: now, watched: false }, covers);
    if (spans.length > 0) this.unsent.spans.push(...spans);
  }

  setVerdict(verdict: Verdict, { now, past }: Pick<RuleContext, 'now' | 'past'>): void {
    if (sameJson(this.verdict, verdict)) return;
    this.unsent.closed.push(...this.closings(verdict, now, 'fixed'));
    this.unsent.verdict = this.verdict = verdict;
    if (past.lostOutput) this.unsent.memory = memoryOf(past);
  }

  /** Ends the history of a resource that is no longer observed. */
  end(last: Pick<Verdict, 'reported' | 'claim'>, at: Time, isUnwatched: boolean): void {
    const { reported, claim } = last;
    const { links = [], isConfiguration } = this.verdict ?? {};
    const verdict = { reported, claim, findings: [], unchecked: [], links, isConfiguration };
    const goneAt = Math.max(at, ...this.open.map(({ from }) => from));
    this.unsent.spans.push(...this.open.map((span) => ({ ...span, to: goneAt })));
    this.unsent.closed.push(...this.closings(verdict, goneAt, 'unobserved'));
    Object.assign(this.unsent, { verdict, goneAt, isUnwatched: isUnwatched || undefined });
  }

  take(): ResourceChange[] {
    const { change } = this;
    this.change = undefined;
    return change ? [change] : [];
  }

  private closings(
    next: Verdict,
    at: Time,
    resolution: ClosedFinding['resolution'],
  ): ClosedFinding[] {
    const stillOpen = next.findings.map(findingKey);
    return (this.verdict?.findings ?? [])
      .filter((finding) => !stillOpen.includes(findingKey(finding)))
      .map(({ rule, target }) => ({ rule, target, at, resolution }));
  }
}
