import type { ObjectKey } from '@/lib/model/kube';
import { formatTime } from '@/lib/model/time';
import type { Claim, Evidence, Finding, OwnedObject, PendingFinding } from '@/lib/model/verdict';
import type {
  ApiClaim,
  ApiEvidence,
  ApiFinding,
  ApiObjectKey,
  ApiOwned,
  ApiPending,
} from './resource';

export function toApiClaim({ field, text, reason, message, grounds, since }: Claim): ApiClaim {
  const time = since === undefined ? undefined : formatTime(since);
  return { field, text, reason, message, grounds, since: time };
}

export function toApiKey(key: ObjectKey): ApiObjectKey {
  return { ...key, namespace: key.namespace === '' ? null : key.namespace };
}

export function toApiPending(pending: PendingFinding): ApiPending {
  return { ...pending, since: formatTime(pending.since), dueAt: formatTime(pending.dueAt) };
}

export function toApiOwned(owned: OwnedObject): ApiOwned {
  return { ...owned, key: toApiKey(owned.key) };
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
