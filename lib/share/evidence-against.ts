import type { ApiClaim, ApiFinding } from '@/lib/api/resource';
import type { FrozenResource } from '@/lib/api/snapshots';
import { claimInFull } from '@/lib/model/verdict';
import { holdsEvidence, keyedEvidence, quotes } from '@/lib/timeline/evidence-key';
import type { KeyedEvidence } from '@/lib/timeline/evidence-key';
import { asEvidence } from '@/lib/timeline/gist';
import type { View } from '@/lib/timeline/view';

/** A finding's evidence, less the piece that only repeats a claim which is shown beside it. */
export function evidenceAgainst(claim: ApiClaim, finding: ApiFinding): KeyedEvidence[] {
  const all = keyedEvidence(finding);
  const repeat = claimInFull(claim);
  const others = all.filter(({ source, text }) => source !== 'status' || text !== repeat);
  return others.length > 0 ? others : all;
}

/** A finding quotes only its latest few errors. This puts back an older one that a link points at. */
export function withLinkedEvidence<Content extends FrozenResource>(
  content: Content,
  { evidence: key }: View,
): Content {
  const { resource, timeline, activity } = content;
  function restore<Kind extends ApiFinding>(finding: Kind): Kind {
    const isLost =
      holdsEvidence(finding, key) && keyedEvidence(finding).every((each) => each.key !== key);
    const item = isLost && activity.find((each) => quotes(key, each));
    return item ? { ...finding, evidence: [...finding.evidence, asEvidence(item)] } : finding;
  }
  return {
    ...content,
    resource: { ...resource, findings: resource.findings.map(restore) },
    timeline: { ...timeline, findings: timeline.findings.map(restore) },
  };
}
