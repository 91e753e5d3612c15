/**
 * Runs every rule on one resource, and turns what they find into findings.
 *
 * A disagreement is pending until its grace period is over. It keeps the start that it was first given,
 * so a status that is rewritten every few seconds cannot put it off. One that rests on a guess is only
 * a hint, unless another rule has found an independent sign of trouble. One that would be a warning is
 * critical where another finding on the resource shows that it is doing harm.
 */
import { evidenceOfWrite } from '@/lib/evidence/audit';
import { earliest } from '@/lib/model/extremes';
import { parseDuration } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { findingKey, RULE_IDS, SEVERITIES } from '@/lib/model/verdict';
import type { Finding, PendingFinding, RuleId } from '@/lib/model/verdict';
import type { RuleSettings } from '@/lib/profiles/schema';
import { RULES } from './all-rules';
import type { RuleContext } from './context';
import { quiet, undecided } from './rule';
import type { Outcome } from './rule';

export interface Judgement {
  findings: Finding[];
  pending: PendingFinding[];
  recheckAt?: Time;
}

/** The profile's settings for the kind win over the user's for all kinds. */
function settingsFor(id: RuleId, { profile }: RuleContext, settings: RuleSettings) {
  const own = profile.rules?.[id];
  return own ? { ...settings[id], ...own } : settings[id];
}

function graceOf(id: RuleId, context: RuleContext, settings: RuleSettings): number {
  const grace = settingsFor(id, context, settings)?.grace;
  return (grace ? parseDuration(grace) : undefined) ?? RULES[id].grace;
}

export function runRule(id: RuleId, context: RuleContext, settings: RuleSettings): Outcome {
  if (settingsFor(id, context, settings)?.enabled === false) {
    return quiet('This rule is switched off in the settings.');
  }
  const rule = RULES[id];
  for (const input of rule.dependsOn) {
    const obstacle = context.unsteady[input];
    if (obstacle) return undecided(obstacle);
  }
  return rule.check(context, graceOf(id, context, settings));
}

/** An open finding keeps its start, and evidence that was dated by that start keeps its date. */
function continued(finding: Finding, open: Finding): Finding {
  if (open.since >= finding.since) return finding;
  const evidence = finding.evidence.map((item) => {
    const earlier = open.evidence.find(({ text, at }) => text === item.text && at === open.since);
    return earlier && !item.count && item.at === finding.since ? earlier : item;
  });
  return { ...finding, since: open.since, evidence };
}

/** A write that was lost helps to explain whatever is wrong with the resource. */
function withRefusal(
  evidence: Finding['evidence'],
  { refusals }: RuleContext,
): Finding['evidence'] {
  const last = refusals.at(-1);
  return last ? [...evidence, evidenceOfWrite(last, refusals.length)] : evidence;
}

const isGuess = ({ grounds }: Finding): boolean => grounds?.basis === 'guessed';

const quotesMessages = ({ evidence }: Finding): boolean =>
  evidence.some(({ source }) => source === 'log' || source === 'event');

/** Two guesses confirm each other only if one is from what was logged, and the other from objects. */
function weighGuess(finding: Finding, all: Finding[]): Finding {
  if (!finding.grounds || !isGuess(finding)) return finding;
  const confirming = all.find((other) =>
    isGuess(other) ? quotesMessages(other) !== quotesMessages(finding) : other.severity !== 'info',
  );
  if (!confirming) return { ...finding, severity: 'info' };
  const on = `${finding.grounds.on}, which ${confirming.rule} confirms`;
  return { ...finding, grounds: { basis: 'guessed', on } };
}

function weighHarm(finding: Finding, all: Finding[]): Finding {
  const { harmShownBy = [] } = RULES[finding.rule];
  const isHarmful = all.some(
    (other) => harmShownBy.includes(other.rule) && other.severity !== 'info' && !isGuess(other),
  );
  return isHarmful && !isGuess(finding) ? { ...finding, severity: 'critical' } : finding;
}

/** Findings are in the order of `RULE_IDS`, so a cause comes before its symptoms. */
function markSymptoms(findings: Finding[]): Finding[] {
  const marked: Finding[] = [];
  for (const { causedBy, ...finding } of findings) {
    const cause = marked.findLast(
      ({ rule, severity }) =>
        RULES[rule].explains.includes(finding.rule) &&
        (severity !== 'info' || finding.severity === 'info'),
    );
    marked.push(cause ? { ...finding, causedBy: cause.causedBy ?? cause.rule } : finding);
  }
  return marked;
}

const rank = ({ causedBy, severity }: Finding): number =>
  SEVERITIES.indexOf(severity) + (causedBy ? SEVERITIES.length : 0);

export function judge(
  context: RuleContext,
  settings: RuleSettings,
  wasPending: readonly PendingFinding[],
  /** False while the source is still being listed, when the lack of evidence proves nothing. */
  mayClose: boolean,
): Judgement {
  const { open, now } = context;
  const held: Finding[] = [];
  const due = new Map<string, Finding>();
  const pending: PendingFinding[] = [];
  const rechecks: Time[] = [];

  for (const rule of RULE_IDS) {
    const outcome = runRule(rule, context, settings);
    if (outcome.recheckAt !== undefined) rechecks.push(outcome.recheckAt);
    if (outcome.found.length === 0 && open.length === 0) continue;
    for (const { target = '', severity, dueAt: statedDue, ...rest } of outcome.found) {
      const finding = {
        rule,
        target,
        severity:
          settingsFor(rule, context, settings)?.severity ?? severity ?? RULES[rule].severity,
        ...rest,
        evidence: withRefusal(rest.evidence, context),
      };
      const isSame = (other: PendingFinding | Finding): boolean =>
        other.rule === rule && other.target === target;
      const before = open.find(isSame);
      const since = Math.min(finding.since, wasPending.find(isSame)?.since ?? Infinity);
      const dueAt = statedDue ?? since + graceOf(rule, context, settings);
      const wasAlarm = before !== undefined && (before.severity !== 'info' || isGuess(finding));
      if (wasAlarm || dueAt <= now) {
        due.set(findingKey(finding), before ? continued(finding, before) : { ...finding, since });
        continue;
      }
      rechecks.push(dueAt);
      if (!isGuess(finding) || context.isUndated)
        pending.push({ rule, target, summary: finding.summary, since, dueAt });
    }
    const isHeld = (finding: Finding): boolean =>
      finding.rule === rule &&
      !due.has(findingKey(finding)) &&
      (!mayClose || (outcome.undecided?.includes(finding.target) ?? false));
    held.push(...open.filter(isHeld));
  }

  const recheckAt = earliest(rechecks);
  if (due.size === 0 && held.length === 0) return { findings: [], pending, recheckAt };

  const found = [...due.values()];
  const all = [...held, ...found];
  const weighed = found.map((finding) => {
    const isSetByUser = settingsFor(finding.rule, context, settings)?.severity !== undefined;
    return weighGuess(isSetByUser ? finding : weighHarm(finding, all), found);
  });
  const findings = [...held, ...weighed].sort(
    (a, b) => RULE_IDS.indexOf(a.rule) - RULE_IDS.indexOf(b.rule),
  );
  return {
    findings: markSymptoms(findings).sort((a, b) => rank(a) - rank(b)),
    pending,
    recheckAt,
  };
}
