import type { ApiFinding, Resource, ResourceName, StoredResource } from '@/lib/api/resource';
import type { FrozenResource } from '@/lib/api/snapshots';
import { SEVERITY_HUES } from '@/lib/dashboard/hues';
import type { Hue } from '@/lib/dashboard/hues';
import { pendingOf, shownState } from '@/lib/dashboard/shown-state';
import { displayName } from '@/lib/model/kube';
import { claimText } from '@/lib/model/verdict';
import type { ReportedState, RuleId, Severity } from '@/lib/model/verdict';
import { SEVERITY_LABELS } from '@/lib/text/wording';
import { freshnessOfContent } from './freshness';

/** What is wrong with a resource, if anything, in a label and one sentence. */
export interface Headline {
  tone: Hue;
  label: string;
  sentence: string;
}

export function severityMark(severity: Severity): Omit<Headline, 'sentence'> {
  return { tone: SEVERITY_HUES[severity], label: SEVERITY_LABELS[severity] };
}

export const HONEST_FAILURE = { tone: 'bad', label: 'Honest failure' } as const;

const STATE_HEADLINES: Record<Exclude<ReportedState, 'failed'>, Headline> = {
  ready: { tone: 'good', label: 'Ready', sentence: 'Reports ready' },
  progressing: { tone: 'busy', label: 'Progressing', sentence: 'Reports that it is progressing' },
  suspended: { tone: 'neutral', label: 'Suspended', sentence: 'Is suspended' },
  deleting: { tone: 'warn', label: 'Deleting', sentence: 'Is being deleted' },
  unknown: {
    tone: 'neutral',
    label: 'Unknown',
    sentence: 'Reports no state that Crosscheck can read',
  },
};

export function nameOf({ kind, namespace, name }: Omit<ResourceName, 'id' | 'cluster'>): string {
  return displayName({ kind, namespace: namespace ?? '', name });
}

export interface FindingFamily<Member extends ApiFinding> {
  lead: Member;
  secondary: Member[];
}

/** Puts each finding under the one that explains it. One whose lead is absent leads itself. */
export function foldFindings<Member extends ApiFinding>(
  findings: Member[],
): FindingFamily<Member>[] {
  const leads = findings.filter(({ causedBy }) => !causedBy);
  const families = leads.map((lead): FindingFamily<Member> => ({ lead, secondary: [] }));
  for (const finding of findings.filter(({ causedBy }) => causedBy)) {
    const family = families.find(({ lead }) => lead.rule === finding.causedBy);
    if (family) family.secondary.push(finding);
    else families.push({ lead: finding, secondary: [] });
  }
  return families.sort((a, b) => Number(!!a.lead.mutedBy) - Number(!!b.lead.mutedBy));
}

/** The finding that a resource's headline tells of. */
export function leadingFinding({ findings, deletedAt }: StoredResource): ApiFinding | undefined {
  const lead = foldFindings(findings)[0]?.lead;
  return deletedAt || lead?.mutedBy ? undefined : lead;
}

function qualifier({ findings, unchecked }: StoredResource): string {
  if (findings.length > 0) return 'its findings are muted';
  return unchecked.length > 0 ? 'nothing that could be checked disagrees' : 'nothing disagrees';
}

/** Never quotes a log line or an event, so it is safe in a preview. */
export function headlineOf(resource: StoredResource): Headline {
  if (resource.deletedAt) {
    const fate = resource.isUnwatched ? 'Is no longer watched' : 'Was deleted';
    const sentence = `${fate}, and last reported ${claimText(resource.claim)}`;
    return { tone: 'neutral', label: resource.isUnwatched ? 'Not watched' : 'Deleted', sentence };
  }
  const lead = leadingFinding(resource);
  if (lead) {
    return { ...severityMark(lead.severity), sentence: lead.summary };
  }
  if (resource.reported === 'failed') {
    return { ...HONEST_FAILURE, sentence: `Reports a failure: ${claimText(resource.claim)}` };
  }
  const [pending] = pendingOf(resource);
  if (pending) {
    return { tone: 'warn', label: 'Pending', sentence: `${pending.summary} (not yet confirmed)` };
  }
  if (shownState(resource) === 'configuration') {
    const sentence = 'Is configuration: its kind has no status by design';
    return { tone: 'neutral', label: 'Configuration', sentence };
  }
  const headline = STATE_HEADLINES[resource.reported];
  if (resource.reported === 'unknown') return headline;
  // A mute silences a finding, and does not make its resource healthy.
  const tone = resource.findings.length > 0 ? 'neutral' : headline.tone;
  return { ...headline, tone, sentence: `${headline.sentence}, and ${qualifier(resource)}` };
}

export function isTroubled(resource: StoredResource): boolean {
  return leadingFinding(resource) !== undefined || resource.reported === 'failed';
}

/** While its cluster cannot be reached, a failure is still shown, but a healthy state is not. */
export function isUnvouched(content: FrozenResource): boolean {
  return !isTroubled(content.resource) && freshnessOfContent(content).lostAt !== undefined;
}

export function headlineOfContent(content: FrozenResource): Headline {
  return isUnvouched(content) ? unobservedHeadline(content.resource) : headlineOf(content.resource);
}

export function unobservedHeadline({ claim }: StoredResource): Headline {
  const sentence = `Last reported ${claimText(claim)}, and may have changed since`;
  return { tone: 'neutral', label: 'Not observed', sentence };
}

/** Where there is room for one finding: that of the rule asked about, else the first not muted. */
export function findingToShow(
  { findings }: Resource,
  rule?: RuleId | null,
): ApiFinding | undefined {
  const candidates = rule ? findings.filter((finding) => finding.rule === rule) : findings;
  return candidates.find((finding) => !finding.mutedBy) ?? candidates[0];
}
