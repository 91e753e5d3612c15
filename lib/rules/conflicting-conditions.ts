import { earliest } from '@/lib/model/extremes';
import { MINUTE } from '@/lib/model/time';
import { claimEvidence, reports } from './claim';
import { getSelf } from './kubectl';
import { afterGrace, quiet } from './rule';
import type { Rule } from './rule';

export const conflictingConditions: Rule = {
  id: 'conflicting-conditions',
  severity: 'warning',
  grace: 5 * MINUTE,
  check(dossier, grace) {
    const { facts, past, now } = dossier;
    const { contradictions, state } = facts.status;
    if (contradictions.length === 0) return quiet('Its status agrees with itself.');
    if (state === 'suspended' || state === 'deleting') return quiet(`It is ${state}.`);

    const fallback = past.contradictedSince ?? past.stateSince ?? facts.createdAt;
    const since = earliest(contradictions.map((contradiction) => contradiction.since ?? fallback));
    const texts = contradictions.slice(0, 2).map(({ text }) => text);
    return afterGrace(now, since ?? 0, grace, () => ({
      summary: `${reports(dossier)}, but also ${texts.join(' and ')}`,
      since: since ?? now,
      evidence: [
        claimEvidence(dossier),
        ...contradictions.map(({ field, text, message, since: at }) => ({
          source: 'status' as const,
          at: at ?? since ?? now,
          text: message ? `${text}: ${message}` : text,
          origin: field,
        })),
      ],
      command: getSelf(dossier),
    }));
  },
};
