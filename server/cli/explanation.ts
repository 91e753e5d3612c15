import { lastTime, newestFirst } from '@/lib/evidence/message-series';
import { displayName } from '@/lib/model/kube';
import { formatTime } from '@/lib/model/time';
import { RULE_IDS } from '@/lib/model/verdict';
import type { Grounds, RuleId, Verdict } from '@/lib/model/verdict';
import { profileWith, suggestCorrections } from '@/lib/profiles/corrections';
import type { RuleSettings } from '@/lib/profiles/schema';
import { RULES } from '@/lib/rules/all-rules';
import type { CheckedReference, RuleContext } from '@/lib/rules/context';
import { runRule } from '@/lib/rules/judge';
import type { JudgedResource } from '@/server/engine/judged';
import { excerpt, plainText, section } from './scan-report/plain-text';
import { problemSection } from './scan-report/problems';
import type { GroupedProblem } from './scan-report/problems';

const SHOWN_MESSAGES = 8;
const RULE_COLUMN = Math.max(...RULE_IDS.map((id) => id.length)) + 2;

const restsOn = (grounds: Grounds | undefined): string[] =>
  grounds ? [`This rests on ${grounds.on} (${grounds.basis}).`] : [];

function statusLines({ facts, past }: RuleContext, { isConfiguration }: Verdict): string[] {
  const { state, claim, lanes, observedGeneration: observed, contradictions } = facts.status;
  const since =
    past.stateSince === undefined
      ? ''
      : `, since ${formatTime(past.stateSince)}${past.sinceIsBound ? ' or earlier' : ''}`;
  return [
    isConfiguration
      ? 'It is configuration: its kind reports no state by design.'
      : `${state}${since}: ${claim.text}${claim.field ? `, decided by ${claim.field}` : ''}`,
    ...restsOn(claim.grounds),
    ...lanes.map(
      ({ type, status, tone, reason }) =>
        `${type}=${status}${reason ? ` (${reason})` : ''} is read as ${tone}`,
    ),
    ...(observed
      ? [`${observed.field} is ${observed.value}, and the generation is ${facts.generation}`]
      : []),
    ...contradictions.map(
      ({ text, field, basis }) => `${text} in ${field} contradicts it (${basis})`,
    ),
  ];
}

function presenceOf(reference: CheckedReference): string {
  if (reference.presence === 'unchecked') return `unchecked, as ${reference.why}`;
  if (reference.presence === 'missing' || reference.missingKeys.length === 0) {
    return reference.presence;
  }
  return `present, without the key ${reference.missingKeys.join(', ')}`;
}

function referenceLine(reference: CheckedReference): string {
  const { field, target, role, optional, basis } = reference;
  const sort = `${basis} ${optional ? 'optional ' : ''}${role}`;
  return `${field} → ${displayName(target)} (${sort}): ${presenceOf(reference)}`;
}

function controllerLines({ controller }: RuleContext): string[] {
  if (!controller) return ['None was found. A profile can name it.'];
  const { namespace, name, health, kindOutage, because, basis } = controller;
  const states = { running: 'is running', unknown: 'may or may not be running' };
  const state = typeof health === 'string' ? (kindOutage?.what ?? states[health]) : health.what;
  return [
    `${namespace ? `${namespace}/` : ''}${name} ${state}`,
    `It was chosen because ${because} (${basis}).`,
  ];
}

function messageLines({ messages }: RuleContext): string[] {
  const older = messages.length - SHOWN_MESSAGES;
  const lines = newestFirst(messages)
    .slice(0, SHOWN_MESSAGES)
    .map((series) => {
      const { source, meaning, basis, count, text } = series;
      return `${formatTime(lastTime(series))} ${source}, ${meaning} (${basis}), ${count}×: ${excerpt(text)}`;
    });
  return older > 0 ? [...lines, `and ${older} older`] : lines;
}

function ruleLines(
  id: RuleId,
  { findings, pending = [] }: Verdict,
  context: RuleContext,
  settings: RuleSettings,
): string[] {
  const label = id.padEnd(RULE_COLUMN);
  const indented = (line: string): string => ' '.repeat(RULE_COLUMN) + line;
  const fired = findings
    .filter(({ rule }) => rule === id)
    .flatMap(({ severity, summary, causedBy, command, grounds }) => [
      `${label}FIRES (${severity}${causedBy ? `, caused by ${causedBy}` : ''}): ${summary}`,
      ...[...restsOn(grounds), `Confirm: ${command}`, `Next: ${RULES[id].nextStep}`].map(indented),
    ]);
  const due = pending
    .filter(({ rule }) => rule === id)
    .map(({ summary, dueAt }) => `${label}PENDING (due at ${formatTime(dueAt)}): ${summary}`);
  if (fired.length + due.length > 0) return [...fired, ...due];

  const { why = 'It may give a hint once its grace period is over.', recheckAt } = runRule(
    id,
    context,
    settings,
  );
  const recheck = recheckAt === undefined ? '' : ` That may change at ${formatTime(recheckAt)}.`;
  return [`${label}${why}${recheck}`];
}

function correctionLines({ key, verdict }: Pick<JudgedResource, 'key' | 'verdict'>): string[] {
  const corrections = suggestCorrections(verdict);
  if (corrections.length === 0) return [];
  return [
    'Save the profile that fits as a file, and pass it with --profile FILE.',
    ...corrections.flatMap(({ belief, setting }) => [
      '',
      `# ${belief}`,
      ...profileWith(key, setting).split('\n'),
    ]),
  ];
}

export function explanationOf(
  { key, cluster, verdict }: JudgedResource,
  context: RuleContext,
  settings: RuleSettings,
  problems: GroupedProblem[],
): string {
  const owned = verdict.owned?.map((one) => `${displayName(one.key)}: ${excerpt(one.says)}`);
  return [
    plainText(`${displayName(key)} in ${cluster}, as of ${formatTime(context.now)}`),
    ...problems.map(problemSection),
    section('Status', statusLines(context, verdict)),
    section('References', context.references.map(referenceLine)),
    ...(owned ? [section('Owns', owned)] : []),
    section('Controller', controllerLines(context)),
    section('Said about it', messageLines(context)),
    section(
      'Not checked',
      verdict.unchecked.map(({ what, why }) => `${what}: ${why}`),
    ),
    section(
      'Rules',
      RULE_IDS.flatMap((id) => ruleLines(id, verdict, context, settings)),
    ),
    section('If this is wrong', correctionLines({ key, verdict })),
  ].join('\n\n');
}
