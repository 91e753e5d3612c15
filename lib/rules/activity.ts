import { statusWrittenAt } from '@/lib/evidence/facts';
import { lastTime, timesOf } from '@/lib/evidence/trace';
import type { Trace } from '@/lib/evidence/trace';
import type { Time } from '@/lib/model/time';
import type { Dossier } from './dossier';
import { ONE_PASS } from './error-run';

export interface ActivePeriod {
  activeFrom: Time;
  activeTo: Time;
}

export function isReconciling({ meaning, speaker }: Trace): boolean {
  return (meaning === 'work' || meaning === 'success' || meaning === 'error') && !speaker?.owned;
}

export const saysSuspended = (trace: Trace): boolean => trace.meaning === 'suspended';

/** Its controller's last word, said at `from` or later, is that it is leaving the resource alone. */
export function isLeftAlone({ traces }: Dossier, from: Time): boolean {
  const saidAt = timesOf(traces.filter(saysSuspended)).at(-1);
  if (saidAt === undefined || saidAt < from - ONE_PASS) return false;
  return !traces.some((trace) => isReconciling(trace) && lastTime(trace) > saidAt + ONE_PASS);
}

/** The stretch in which its controller has been at work on it, since any suspension. */
export function activePeriod({ facts, past, traces }: Dossier): ActivePeriod | undefined {
  if (facts.suspension || facts.deletion || facts.status.disabled) return undefined;
  const written = statusWrittenAt(facts);
  const signs = [...timesOf(traces.filter(isReconciling)), ...(written ? [written] : [])];
  const lastSuspended = timesOf(traces.filter(saysSuspended)).at(-1);
  const from = Math.max(past.resumption?.at ?? 0, lastSuspended ?? 0);
  const times = signs.filter((time) => time >= from);
  if (times.length === 0) return undefined;
  return { activeFrom: Math.min(...times), activeTo: Math.max(...times) };
}
