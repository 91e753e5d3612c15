import type { Trace } from '@/lib/evidence/trace';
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

export function successesOf({ traces }: Dossier): Trace[] {
  return traces.filter((trace) => trace.meaning === 'success' && !trace.speaker?.owned);
}
