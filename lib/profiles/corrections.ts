/**
 * Suggests the few lines of profile that would correct a verdict. We cannot know which part of it
 * the reader disagrees with, so there is one suggestion for each thing that they might mean.
 */
import type { GroupKind } from '@/lib/model/kube';
import type { Claim, Evidence, Finding, Link, ReportedState, RuleId } from '@/lib/model/verdict';

export interface Correction {
  /** What the reader believes, as a sentence. */
  belief: string;
  /** The settings that say so, in one line of YAML. */
  setting: string;
}

export interface DoubtedVerdict {
  reported: ReportedState;
  claim: Pick<Claim, 'field' | 'text'>;
  findings: (Pick<Finding, 'rule'> & {
    evidence: Pick<Evidence, 'source' | 'text' | 'origin'>[];
  })[];
  links: Pick<Link, 'field' | 'presence' | 'missingKeys'>[];
}

/** Text from a cluster stays one scalar, whatever is in it. JSON is a subset of YAML. */
const quoted = (text: string): string => JSON.stringify(text);
const inEveryItem = (field: string): string => field.replace(/\[\d+\]/g, '[]');

const CONDITION = /^([^\s=]+)=(True|False|Unknown)\b/;
const IN_CONDITIONS = /^status\.conditions?\b/;

const listing = (list: string, type: string): string =>
  `status: { conditions: { ${list}: [${quoted(type)}] } }`;

const decidesNothing = (type: string): Correction => ({
  belief: `The ${type} condition says nothing about its health.`,
  setting: listing('advisory', type),
});

function ofCondition(reported: ReportedState, type: string, status: string): Correction[] {
  const corrections = reported === 'unknown' ? [] : [decidesNothing(type)];
  if (status === 'True' && reported !== 'ready') {
    corrections.push({
      belief: `${type}=True means that it is ready.`,
      setting: listing('ready', type),
    });
  }
  if (status !== 'Unknown' && reported !== 'failed' && !(type === 'Ready' && status === 'True')) {
    const belief = `${type}=${status} means that it has failed.`;
    corrections.push({ belief, setting: listing(`failsWhen${status}`, type) });
  }
  return corrections;
}

const MEANINGS = { ready: 'is ready', progressing: 'is on its way', failed: 'has failed' };

function ofState({ reported, claim: { field, text } }: DoubtedVerdict): Correction[] {
  if (reported === 'deleting') return [];
  if (field === undefined) {
    return [
      { belief: 'This kind has no status by design.', setting: 'status: { optional: true }' },
    ];
  }
  if (reported === 'suspended' && !field.startsWith('status')) {
    return [{ belief: `${field} does not pause it.`, setting: 'status: { suspend: [] }' }];
  }
  const [, type, status = ''] = CONDITION.exec(text) ?? [];
  if (type && IN_CONDITIONS.test(field)) return ofCondition(reported, type, status);
  const [, key, value] = /^(\S+): (.+)$/s.exec(text) ?? [];
  if (!key || !value || !field.endsWith(key.split('.').at(-1) ?? key)) return [];
  return Object.entries(MEANINGS)
    .filter(([state]) => state !== reported)
    .map(([state, meaning]) => ({
      belief: `"${text}" means that it ${meaning}.`,
      setting: `status: { state: { field: ${quoted(inEveryItem(field))}, ${state}: [${quoted(value)}], partial: true } }`,
    }));
}

/** Rules that fire because something has taken too long. */
const IMPATIENT: RuleId[] = ['stuck-progress', 'stuck-deletion', 'stale-generation'];

/** Rules that take a log line or an Event at its word. */
const QUOTING: RuleId[] = ['error-logs', 'warning-events', 'false-success'];
/**
 * Names, numbers and addresses differ from one message to the next, and the words between them do not.
 * A capital ends the run, because the evidence may have a space there for the log's line break.
 */
const PLAIN_WORDS = /(?<![\w./"'-])[A-Za-z]+(?: (?![A-Z][a-z]+\b)[A-Za-z]+){2,}(?![\w/-])/g;

function ignoring(text: string): Correction[] {
  const [phrase] = text.match(PLAIN_WORDS)?.sort((a, b) => b.length - a.length) ?? [];
  if (!phrase) return [];
  const setting = `phrases: { ignore: [${quoted(phrase)}] }`;
  return [{ belief: `Messages that say "${phrase}" can be ignored.`, setting }];
}

function particularTo(
  finding: DoubtedVerdict['findings'][number],
  verdict: DoubtedVerdict,
): Correction[] {
  const { rule, evidence } = finding;
  if (rule === 'missing-reference') {
    return verdict.links
      .filter(({ presence, missingKeys }) => presence === 'missing' || missingKeys?.length)
      .map(({ field }) => inEveryItem(field))
      .map((field) => ({
        belief: `What ${field} names need not exist.`,
        setting: `references: { ignore: [${quoted(field)}] }`,
      }));
  }
  if (rule === 'conflicting-conditions') {
    return evidence
      .filter(({ origin = '' }) => IN_CONDITIONS.test(origin) && origin !== verdict.claim.field)
      .flatMap(({ text }) => CONDITION.exec(text)?.[1] ?? [])
      .map(decidesNothing);
  }
  if (QUOTING.includes(rule)) {
    return evidence
      .filter(({ source }) => source === 'log' || source === 'event')
      .flatMap(({ text }) => ignoring(text));
  }
  if (!IMPATIENT.includes(rule)) return [];
  return [
    { belief: 'This kind may take up to a day.', setting: `rules: { ${rule}: { grace: 24h } }` },
  ];
}

/** The corrections of its findings come first, and then those of its reported state. */
export function suggestCorrections(verdict: DoubtedVerdict): Correction[] {
  const ofFindings = verdict.findings.flatMap((finding) => {
    const particular = particularTo(finding, verdict);
    const belief = `The rule ${finding.rule} does not suit this kind.`;
    return particular.length > 0
      ? particular
      : [{ belief, setting: `rules: { ${finding.rule}: { enabled: false } }` }];
  });
  const all = [...ofFindings, ...ofState(verdict)];
  return [...new Map(all.map((correction) => [correction.setting, correction])).values()];
}

/** A whole profile file that holds the setting. */
export function profileWith({ group, kind }: GroupKind, setting: string): string {
  return [
    'version: 1',
    'name: corrections',
    'kinds:',
    `  - match: { group: ${quoted(group)}, kinds: [${quoted(kind)}] }`,
    `    ${setting}`,
  ].join('\n');
}
