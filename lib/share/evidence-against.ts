import type { ApiClaim, ApiFinding } from '@/lib/api/resource';
import { claimInFull } from '@/lib/model/claim-in-full';
import { keyedEvidence } from '@/lib/timeline/evidence-key';
import type { KeyedEvidence } from '@/lib/timeline/evidence-key';

/** A finding's evidence, less the piece that only repeats a claim which is shown beside it. */
export function evidenceAgainst(claim: ApiClaim, finding: ApiFinding): KeyedEvidence[] {
  const all = keyedEvidence(finding);
  const repeat = claimInFull(claim);
  const others = all.filter(({ source, text }) => source !== 'status' || text !== repeat);
  return others.length > 0 ? others : all;
}
