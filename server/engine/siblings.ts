import type { Facts } from '@/lib/evidence/facts';
import { kindName } from '@/lib/model/kube';
import { HOUR } from '@/lib/model/time';

interface Family {
  reporting: number;
  /** Ascending. */
  durations: number[];
}

const SAMPLES = 31;

/** A later transition to ready is more likely a recovery than the end of its creation. */
const LONGEST_CREATION = 6 * HOUR;

function creationTook({ status, marks, createdAt, generation = 1 }: Facts): number | undefined {
  if (status.state !== 'ready' || createdAt === undefined) return undefined;
  const readyAt = status.finished ? (status.claim.since ?? marks.movedAt) : status.claim.since;
  if (readyAt === undefined || (generation > 1 && !status.finished)) return undefined;
  const duration = readyAt - createdAt;
  return duration >= 0 && duration <= LONGEST_CREATION ? duration : undefined;
}

/** What is normal for the resources of one kind and variant. */
export class Siblings {
  private readonly families = new Map<string, Family>();

  /** Returns whether the family began or ceased to report, which bears on its silent members. */
  replace(before: Facts | undefined, after: Facts | undefined): boolean {
    const facts = after ?? before;
    if (!facts) return false;
    const family = this.familyOf(facts);
    const wasReporting = family.reporting > 0;
    if (before?.status.hasStatus) this.familyOf(before).reporting--;
    if (after?.status.hasStatus) family.reporting++;

    const isNews = after && before?.status.state !== 'ready' && family.durations.length < SAMPLES;
    const duration = isNews ? creationTook(after) : undefined;
    if (duration !== undefined)
      family.durations = [...family.durations, duration].sort((a, b) => a - b);
    return wasReporting !== family.reporting > 0;
  }

  of(facts: Facts): { reportingSiblings: number; usualDuration?: number } {
    const { reporting, durations } = this.familyOf(facts);
    return {
      reportingSiblings: reporting - (facts.status.hasStatus ? 1 : 0),
      usualDuration: durations[Math.floor((durations.length - 1) / 2)],
    };
  }

  private familyOf({ key, variant }: Facts): Family {
    const name = kindName(key) + variant;
    const family = this.families.get(name) ?? { reporting: 0, durations: [] };
    this.families.set(name, family);
    return family;
  }
}
