import { formatTime } from '@/lib/model/time';
import type { Claim, Evidence, Finding } from '@/lib/model/verdict';
import type { ApiClaim, ApiEvidence, ApiFinding } from './resource';

export function toApiClaim({ since, ...claim }: Claim): ApiClaim {
  return since === undefined ? claim : { ...claim, since: formatTime(since) };
}

export function toApiEvidence({ needs, ...evidence }: Evidence): ApiEvidence {
  return { ...evidence, at: formatTime(evidence.at) };
}

export function toApiFinding(
  finding: Finding,
  convertEvidence: (evidence: Evidence) => ApiEvidence = toApiEvidence,
): ApiFinding {
  const evidence = finding.evidence.map((item) => convertEvidence(item));
  return { ...finding, since: formatTime(finding.since), evidence };
}
