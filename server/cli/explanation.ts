import { lastTime, newestFirst } from '@/lib/evidence/trace';
import { displayName } from '@/lib/model/kube';
import { formatTime } from '@/lib/model/time';
import { RULE_IDS } from '@/lib/model/verdict';
import type { Finding, RuleId } from '@/lib/model/verdict';
import { NEXT_STEPS } from '@/lib/rules/next-steps';
import type { RuleSettings } from '@/lib/profiles/schema';
import type { CheckedReference, Dossier } from '@/lib/rules/dossier';
import { runRule } from '@/lib/rules/judge';
import type { Inspection } from '@/server/engine/engine';
import type { JudgedResource } from '@/server/engine/judged';
import { excerpt, plainText } from './scan-report/plain-text';

const SHOWN_TRACES = 8;
const RULE_COLUMN = Math.max(...RULE_IDS.map((id) => id.length)) + 2;

function statusLines({ facts: { status, generation }, past }: Dossier): string[] {
  const { state, claim, lanes, observedGeneration: observed, contradictions } = status;
  const since =
    past.stateSince === undefined
      ? ''
      : `, since ${past.sinceIsBound ? 'at the latest ' : ''}${formatTime(past.stateSince)}`;
  return [
    `${state}${since}: ${claim.text}${claim.field ? `, decided by ${claim.field}` : ''}`,
    ...lanes.map(
      ({ type, status: value, tone, reason }) =>
        `${type}=${value}${reason ? ` (${reason})` : ''} is read as ${tone}`,
    ),
    ...(observed
      ? [`${observed.field} is ${observed.value}, and the generation ${generation}`]
      : []),
    ...contradictions.map(({ text, field }) => `${text} in ${field} contradicts it`),
  ];
}

function presenceOf(reference: CheckedReference): string {
  if (reference.presence === 'unchecked') return `unchecked, as ${reference.why}`;
  if (reference.presence === 'missing' || reference.missingKeys.length === 0)
    return reference.presence;
  return `present, without the key ${reference.missingKeys.join(', ')}`;
}

function referenceLine(reference: CheckedReference): string {
  const { field, target, role, optional } = reference;
  return `${field} → ${displayName(target)} (${optional ? 'optional ' : ''}${role}): ${presenceOf(reference)}`;
}

function controllerLines({ dossier: { controller }, controllerWhy = '' }: Inspection): string[] {
  if (!controller) return ['None was found. A profile can name it.'];
  const { namespace, name, health } = controller;
  const states = { running: 'is running', unknown: 'may or may not be running' };
  const state = typeof health === 'string' ? states[health] : health.what;
  return [`${namespace ? `${namespace}/` : ''}${name} ${state}`, controllerWhy];
}

function traceLines({ traces }: Dossier): string[] {
  return newestFirst(traces)
    .slice(0, SHOWN_TRACES)
    .map(
      (trace) =>
        `${formatTime(lastTime(trace))} ${trace.source}, ${trace.meaning}, ${trace.count}×: ${excerpt(trace.text)}`,
    );
}

function ruleLines(
  id: RuleId,
  findings: Finding[],
  dossier: Dossier,
  settings: RuleSettings,
): string[] {
  const fired = findings.filter(({ rule }) => rule === id);
  const label = id.padEnd(RULE_COLUMN);
  if (fired.length > 0) {
    const indent = ' '.repeat(RULE_COLUMN);
    return fired.flatMap(({ severity, summary, causedBy, command }) => [
      `${label}FIRES (${severity}${causedBy ? `, caused by ${causedBy}` : ''}): ${summary}`,
      `${indent}Confirm: ${command}`,
      `${indent}Next: ${NEXT_STEPS[id]}`,
    ]);
  }
  const { why, recheckAt } = runRule(id, dossier, settings);
  return [`${label}${why}${recheckAt === undefined ? '' : ` Due at ${formatTime(recheckAt)}.`}`];
}

function section(title: string, lines: string[]): string {
  return [
    title,
    ...(lines.length > 0 ? lines : ['None.']).map((line) => `  ${plainText(line)}`),
  ].join('\n');
}

export function explanationOf(
  { key, cluster, verdict }: JudgedResource,
  inspection: Inspection,
  settings: RuleSettings,
): string {
  const { dossier } = inspection;
  return [
    plainText(`${displayName(key)} in ${cluster}, as of ${formatTime(dossier.now)}`),
    section('Status', statusLines(dossier)),
    section('References', dossier.references.map(referenceLine)),
    section('Controller', controllerLines(inspection)),
    section('Said about it', traceLines(dossier)),
    section(
      'Not checked',
      verdict.unchecked.map(({ what, why }) => `${what}: ${why}`),
    ),
    section(
      'Rules',
      RULE_IDS.flatMap((id) => ruleLines(id, verdict.findings, dossier, settings)),
    ),
  ].join('\n\n');
}
