import { lastTouchedAt, readFacts } from '@/lib/evidence/facts';
import type { Facts } from '@/lib/evidence/facts';
import type { KubeObject } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import type { KindProfile } from '@/lib/profiles/schema';
import { shareFacts } from './shared-text';

/** One sight of an object. */
export interface Sighting {
  object: KubeObject;
  facts: Facts;
  profile: KindProfile;
  at: Time;
  watched: boolean;
}

/** A captured object is dated by its own timestamps, and a listed one by when it was listed. */
export function sight(
  object: KubeObject,
  profile: KindProfile,
  watchedAt: Time | undefined,
  listedAt: Time | undefined,
): Sighting {
  const facts = readFacts(object, profile);
  shareFacts(facts);
  const at = watchedAt ?? listedAt ?? lastTouchedAt(facts) ?? 0;
  return { object, facts, profile, at, watched: watchedAt !== undefined };
}
