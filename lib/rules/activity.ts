import { statusWrittenAt } from '@/lib/evidence/facts';
import { timesOf } from '@/lib/evidence/trace';
import type { Trace } from '@/lib/evidence/trace';
import type { Time } from '@/lib/model/time';
import type { Dossier } from './dossier';

export interface ActivePeriod {
  activeFrom: Time;
  activeTo: Time;
}

export function isReconciling({ meaning, speaker }: Trace): boolean {
  return (meaning === 'work' || meaning === 'success' || meaning === 'error') && !speaker?.owned;
}

/** The stretch in which its controller has been at work on it, since any suspension. */
export function activePeriod({ facts, past, traces }: Dossier): ActivePeriod | undefined {
  if (facts.suspension || facts.deletion || facts.status.disabled) return undefined;
  const written = statusWrittenAt(facts);
  const signs = [...timesOf(traces.filter(isReconciling)), ...(written ? [written] : [])];
  const lastSuspended = timesOf(traces.filter((trace) => trace.meaning === 'suspended')).at(-1);
  const from = Math.max(past.resumption?.at ?? 0, lastSuspended ?? 0);
  const times = signs.filter((time) => time >= from);
  if (times.length === 0) return undefined;
  return { activeFrom: Math.min(...times), activeTo: Math.max(...times) };
}
