import type { Trace } from '@/lib/evidence/trace';
import { splitWords } from '@/lib/model/words';
import type { Dossier } from './dossier';

const END_OF_A_PASS = /reconcil|\bsync(ed)?\b|\bprocess(ed|ing)\b|nothing to do/i;

export function matchesProfile({ profile }: Dossier, trace: Trace): boolean {
  const text = trace.text.toLowerCase();
  return profile.phrases?.success?.some((phrase) => text.includes(phrase.toLowerCase())) ?? false;
}

/**
 * "Reconcile succeeded" says only that a pass returned no error. Many controllers log it while
 * they wait, while they honestly report a failure, and while they leave a suspended resource alone.
 */
export function onlyEndsAPass(dossier: Dossier, trace: Trace): boolean {
  return END_OF_A_PASS.test(trace.text) && !matchesProfile(dossier, trace);
}

/** One of several, told from the others by a figure: "shard 3", "pod db-1". */
const NUMBERED_PART =
  /\b(node|host|member|replica|pod|shard|partition|part|step|stage|batch) ["']?([\w./-]*\d[\w-]*)/i;
const MADE_PART =
  /\b(?:creat|updat)ed? (config ?map|secret|service|stateful ?set|daemon ?set|deployment)\b/i;
const REASON_OF_A_PART =
  /^(?:Workflow)?(Pod|Node|Member|Replica|Step|Stage|Validation|PreCheck|Preflight|Dependenc)\w*: /;
const FRACTION = /(?<![\w./:-])(\d+) ?(?:\/|of|out of) ?(\d+)(?![\w/:-])/;

/** The success of a step or a member puts errors behind us, but does not say that all is done. */
export function isOfAPart(dossier: Dossier, trace: Trace): boolean {
  if (matchesProfile(dossier, trace)) return false;
  const { text } = trace;
  const [, done, total] = FRACTION.exec(text) ?? [];
  if (Number(done) < Number(total)) return true;

  const [, noun, partName] =
    NUMBERED_PART.exec(text) ?? MADE_PART.exec(text) ?? REASON_OF_A_PART.exec(text) ?? [];
  if (noun === undefined) return false;
  const { kind, name } = dossier.facts.key;
  const isItself =
    kind.toLowerCase().includes(splitWords(noun).join('')) || partName?.endsWith(name);
  return !isItself;
}

export function successesOf({ traces }: Dossier): Trace[] {
  return traces.filter((trace) => trace.meaning === 'success' && !trace.speaker?.owned);
}
