import { earliest } from '@/lib/model/extremes';
import { parseDuration } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { findingKey, RULE_IDS, SEVERITIES } from '@/lib/model/verdict';
import type { Finding, RuleId } from '@/lib/model/verdict';
import type { RuleSettings } from '@/lib/profiles/schema';
import { RULES } from './all-rules';
import type { Dossier } from './dossier';
import { quiet, undecided } from './rule';
import type { Outcome } from './rule';

/** For each rule, those whose findings on the same resource are its symptoms. */
const SYMPTOMS: Partial<Record<RuleId, RuleId[]>> = {
  'controller-down': [
    'stale-failure',
    'false-success',
    'stuck-deletion',
    'error-logs',
    'silent-status',
    'stale-generation',
    'stuck-progress',
  ],
  'competing-controllers': ['error-logs', 'warning-events', 'reverted-change', 'flapping'],
  'suspend-ignored': ['reverted-change'],
  'missing-reference': [
    'error-logs',
    'conflicting-conditions',
    'warning-events',
    'silent-status',
    'stale-generation',
  ],
  'starved-pool': ['conflicting-conditions', 'unhealthy-dependency', 'stuck-progress'],
  'false-success': ['silent-status', 'stale-generation', 'stuck-progress'],
  'error-logs': ['conflicting-conditions', 'warning-events', 'silent-status', 'stale-generation'],
  'conflicting-conditions': ['warning-events', 'unhealthy-dependency', 'stale-generation'],
  'warning-events': ['silent-status', 'stale-generation'],
  'stale-generation': ['stuck-progress'],
};

/** These go by the statuses of other objects. */
const READ_NEIGHBOURS: RuleId[] = ['unhealthy-dependency', 'starved-pool', 'stuck-progress'];

export interface Judgement {
  findings: Finding[];
  recheckAt?: Time;
}

/** Runs one rule, under the profile's settings for the kind, else the user's, else its own. */
export function runRule(id: RuleId, dossier: Dossier, settings: RuleSettings): Outcome {
  const forKind = dossier.profile.rules?.[id];
  if ((forKind?.enabled ?? settings[id]?.enabled) === false)
    return quiet('It is switched off in the settings.');
  if (!dossier.covered.neighbours && READ_NEIGHBOURS.includes(id))
    return undecided('Something that it names or owns cannot be read at present.');
  const grace = forKind?.grace ?? settings[id]?.grace;
  return RULES[id].check(dossier, (grace ? parseDuration(grace) : undefined) ?? RULES[id].grace);
}

function findingsOf(
  id: RuleId,
  outcome: Outcome,
  dossier: Dossier,
  settings: RuleSettings,
): Finding[] {
  const chosen = dossier.profile.rules?.[id]?.severity ?? settings[id]?.severity;
  return outcome.found.map(({ severity, target = '', ...rest }) => ({
    rule: id,
    target,
    severity: chosen ?? severity ?? RULES[id].severity,
    ...rest,
  }));
}

/** An open finding keeps its start, and evidence that was dated by it keeps its date. */
function continued(finding: Finding, open: Finding | undefined): Finding {
  if (!open || open.since >= finding.since) return finding;
  const evidence = finding.evidence.map((item) => {
    const earlier = open.evidence.find(({ text, at }) => text === item.text && at === open.since);
    return earlier && !item.count && item.at === finding.since ? earlier : item;
  });
  return { ...finding, since: open.since, evidence };
}

/** Findings are in the order of `RULE_IDS`, so a cause comes before its symptoms. */
function markSymptoms(findings: Finding[]): Finding[] {
  const marked: Finding[] = [];
  for (const { causedBy, ...finding } of findings) {
    const cause = marked.findLast((earlier) => SYMPTOMS[earlier.rule]?.includes(finding.rule));
    marked.push(cause ? { ...finding, causedBy: cause.causedBy ?? cause.rule } : finding);
  }
  return marked;
}

const rank = ({ causedBy, severity }: Finding): number =>
  SEVERITIES.indexOf(severity) + (causedBy ? SEVERITIES.length : 0);

/** `open` holds the findings of the last judgement, which a rule that cannot see keeps. */
export function judge(
  dossier: Dossier,
  settings: RuleSettings,
  open: readonly Finding[],
): Judgement {
  const findings = new Map<string, Finding>();
  let recheckAt: Time | undefined;
  for (const id of RULE_IDS) {
    const outcome = runRule(id, dossier, settings);
    if (outcome.recheckAt !== undefined) recheckAt = earliest([recheckAt, outcome.recheckAt]);
    if (outcome.found.length === 0 && open.length === 0) continue;

    const before = open.filter((finding) => finding.rule === id);
    const held = before.filter(({ target }) => outcome.undecided?.includes(target));
    const found = findingsOf(id, outcome, dossier, settings).map((finding) =>
      continued(
        finding,
        before.find(({ target }) => target === finding.target),
      ),
    );
    for (const finding of [...held, ...found]) findings.set(findingKey(finding), finding);
  }
  if (findings.size === 0) return { findings: [], recheckAt };
  return {
    findings: markSymptoms([...findings.values()]).sort((a, b) => rank(a) - rank(b)),
    recheckAt,
  };
}
