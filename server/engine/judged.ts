import { toApiClaim, toApiFinding, toApiPending } from '@/lib/api/convert';
import type { Resource as ApiResource } from '@/lib/api/resource';
import type { Verdict } from '@/lib/model/verdict';
import type { ResourceIdentity } from './batch';

export interface JudgedResource extends ResourceIdentity {
  cluster: string;
  verdict: Verdict;
}

export function toApiResource({ id, cluster, key, uid, verdict }: JudgedResource): ApiResource {
  return {
    id,
    cluster,
    group: key.group,
    kind: key.kind,
    namespace: key.namespace || null,
    name: key.name,
    uid,
    reported: verdict.reported,
    claim: toApiClaim(verdict.claim),
    findings: verdict.findings.map((finding) => toApiFinding(finding)),
    unchecked: verdict.unchecked,
    pending: verdict.pending?.map(toApiPending),
    isConfiguration: verdict.isConfiguration,
  };
}
