import type { ApiFinding, Resource } from '@/lib/api/resource';
import type { RuleId } from '@/lib/model/verdict';

/** Where there is room for one finding: that of the rule asked about, else the first not muted. */
export function findingToShow(
  { findings }: Resource,
  rule?: RuleId | null,
): ApiFinding | undefined {
  const candidates = rule ? findings.filter((finding) => finding.rule === rule) : findings;
  return candidates.find((finding) => !finding.mutedBy) ?? candidates[0];
}
